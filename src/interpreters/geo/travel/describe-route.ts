import type { TravelMode } from "../../../kit/geo.ts";
import type { Wording } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { isRecord, type RowRecord, type Table } from "../../../kit/values.ts";
import { headRecords } from "./wording.ts";

const totalOf = (legs: readonly RowRecord[], handle: string): number =>
  legs.reduce((sum, leg) => sum + Number(leg[handle] ?? NaN), 0);

function figures(legs: readonly RowRecord[], language: string, wording: Wording): string {
  const [time = "", distance = "", fare = ""] = ["minutes", "distance_m", "fare"].map((handle) => {
    const total = totalOf(legs, handle);
    return Number.isNaN(total) ? "" : wording.cell(handle, total, legs[0]);
  });
  // On a ride, the fare matters and the distance does not. A destination's own fare is no part of it.
  return messages(language).route.figures(time, legs[0]?.line && fare ? fare : distance);
}

/** When to leave and what to ride. */
function details(legs: readonly RowRecord[], language: string, wording: Wording): string[] {
  const [depart, arrive] = [legs[0]?.depart, legs.at(-1)?.arrive].map((time) => String(time ?? ""));
  const sameDay = depart?.slice(0, 10) === arrive?.slice(0, 10);
  const times =
    depart &&
    arrive &&
    messages(language).route.times(wording.time(depart), wording.time(arrive, sameDay ? "clock" : undefined));
  return [times, ...legs.map(({ instruction, mode }) => (mode === "transit" ? instruction : ""))]
    .filter(Boolean)
    .map(String);
}

/** A leg carries the other names of its end. */
function endOf({ destination = null, name_en = null, category = null }: RowRecord, wording: Wording): string {
  return wording.name({ name: destination, name_en, category });
}

export function describeRoute(table: Table, language: string, wording: Wording): string | undefined {
  const say = messages(language).route;
  const rows = headRecords(table);
  const options = [...new Set(rows.map(({ option }) => option))].map((option) =>
    rows.filter((row) => row.option === option),
  );
  const [legs = []] = options;
  const [first, last] = [legs[0], legs.at(-1)];
  if (!first || !last) return undefined;
  const given = wording.argument("from") ?? null;
  const from =
    isRecord(given) && given.name === first.origin ? wording.name(given) : wording.cell("origin", first.origin);
  const to = endOf(last, wording);
  if (first.minutes === null) return say.roughly(from, to, wording.cell("minutes", totalOf(legs, "rough_minutes")));

  const mode = say.mode[first.mode as TravelMode];
  if (options.length > 1) {
    const lines = options.flatMap((way, index) => [
      `${index + 1}. ${say.option(figures(way, language, wording), String(way[0]?.via ?? ""))}`,
      ...details(way, language, wording).map((line) => `   ${line}`),
    ]);
    return [say.options(options.length, from, to, mode), ...lines].join("\n");
  }
  const stages = legs.map((leg, at) => {
    const before = legs[at - 1];
    const start = before ? endOf(before, wording) : from;
    return `${at + 1}. ${start} → ${endOf(leg, wording)}: ${figures([leg], language, wording)}`;
  });
  return [
    say.summary(
      from,
      to,
      figures(legs, language, wording),
      mode,
      legs.some(({ estimated }) => estimated),
    ),
    ...details(legs, language, wording),
    ...(legs.length > 1 ? stages : []),
  ].join("\n");
}
