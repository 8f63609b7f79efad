import type { Position } from "geojson";
import { cellText } from "./cell-text.ts";
import { creditsOf, type Exportable, featuresOf, namesOf } from "./exportable.ts";
import { degrees, partsOf } from "./geometry.ts";
import { textElement, XML_DECLARATION } from "./xml.ts";

function at([lng = 0, lat]: Position): string {
  // An area drawn across the date line runs past 180°, which GPX does not allow.
  return `lat="${degrees(lat)}" lon="${degrees(lng - 360 * Math.floor((lng + 180) / 360))}"`;
}

export function writeGpx(result: Exportable, notes: Set<string>): string {
  const waypoints: string[] = [];
  const tracks: string[] = [];
  const features = featuresOf(result, notes);
  const names = namesOf(features, result);
  for (const [index, { geometry, properties }] of features.entries()) {
    const details = Object.entries(properties ?? {})
      .filter(([key, cell]) => cell !== null && !["name", "lat", "lng"].includes(key))
      .map(([key, cell]) => `${key}: ${cellText(cell)}`);
    const about = textElement("name", names[index] ?? "") + textElement("desc", details.join("\n"));
    const segments: string[] = [];
    for (const part of partsOf(geometry)) {
      if (part.type === "Point") {
        waypoints.push(`<wpt ${at(part.coordinates)}>${about}</wpt>`);
        continue;
      }
      if (part.type === "Polygon") notes.add("GPX has no areas, so their outlines were written as tracks.");
      for (const line of part.type === "Polygon" ? part.coordinates : [part.coordinates]) {
        segments.push(`<trkseg>${line.map((position) => `<trkpt ${at(position)}/>`).join("")}</trkseg>`);
      }
    }
    if (segments.length > 0) tracks.push(`<trk>${about}${segments.join("")}</trk>`);
  }
  // The schema wants every waypoint before the first track.
  return [
    XML_DECLARATION,
    '<gpx version="1.1" creator="Stepline" xmlns="http://www.topografix.com/GPX/1/1">',
    `<metadata>${textElement("desc", creditsOf(result).join("\n"))}</metadata>`,
    ...waypoints,
    ...tracks,
    "</gpx>\n",
  ].join("\n");
}
