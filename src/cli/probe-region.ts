import type { Configuration } from "../config.ts";
import type { Contents } from "../providers/region/manifest.ts";
import type { Finding } from "./finding.ts";

export function contentsText({ osm, timetable }: Contents): string {
  const counts = (parts: Record<string, number>): string =>
    Object.entries(parts)
      .map(([what, count]) => `${count.toLocaleString("en")} ${what}`)
      .join(", ");
  return [
    osm && counts({ places: osm.places, addresses: osm.addresses, "street segments": osm.streets }),
    timetable &&
      `${counts({ stops: timetable.stops, trips: timetable.trips })} from ${timetable.firstDate} to ${timetable.lastDate}`,
  ]
    .filter(Boolean)
    .join("; ");
}

export function regionFindings({ region }: Configuration): Finding[] {
  const part = "region";
  if (!region) {
    const advice = "For a city's streets, places and timetables with no network: stepline region build, then --region.";
    return [{ part, status: "off", detail: "not set up", advice }];
  }
  const { manifest, routingFault } = region;
  const findings: Finding[] = [{ part, status: "ok", detail: contentsText(manifest) }];
  if (routingFault) findings.push({ part, status: "failed", detail: "no street routes", advice: routingFault });
  const lastDate = manifest.timetable?.lastDate;
  if (lastDate && lastDate < new Date().toISOString().slice(0, 10)) {
    const advice = "Build the region again with a current feed.";
    findings.push({ part, status: "off", detail: `the timetable ended on ${lastDate}`, advice });
  }
  return findings;
}
