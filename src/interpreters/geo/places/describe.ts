import type { Wording } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { isRecord, type Table } from "../../../kit/values.ts";
import { headRecords } from "../travel/wording.ts";

const LISTED = 10;

/** What is worth saying of a place that a search found. */
export const PLACE_DETAILS = ["distance_m", "along_m", "open"] as const;
export const OFFER_DETAILS = [...PLACE_DETAILS, "price", "rating"] as const;

export function describePlaces(value: Table, language: string, wording: Wording): string | undefined {
  const { places, answer } = messages(language);
  const rows = headRecords(value);
  const isAlong = value.indexOf("along_m") >= 0;
  if (isAlong && rows.length > 0) return describeAlong(value, language, wording);
  const near = wording.argument("near") ?? null;
  // A leg of a route has no name of its own, and stands for its end.
  const centre = wording.name(
    isRecord(near) && near.destination && "geometry" in near ? { ...near, name: near.destination } : near,
  );
  const [first] = rows;
  if (value.rowCount === 1 && first) {
    if (!centre || !wording.name(first)) return undefined;
    const distance = wording.cell("distance_m", first.distance_m);
    return places.nearest(wording.name(first), centre, distance, wording.details({ ...first, distance_m: null }));
  }
  const heading = places.nearestFirst(value.rowCount, centre);
  const [open, unknown] = [true, null].map((verdict) => rows.filter((row) => row.open === verdict).length);
  return wording.builtIn(unknown ? answer.sentences([heading, places.openAndUnknown(open ?? 0, unknown)]) : heading);
}

function describeAlong(value: Table, language: string, wording: Wording): string {
  const { places, answer } = messages(language);
  const lines = headRecords(value, LISTED).map((row) => {
    const where = places.beside(wording.cell("along_m", row.along_m), wording.cell("distance_m", row.distance_m));
    const details = wording.details({ ...row, distance_m: null, along_m: null });
    return wording.name(row) + places.aside([where, ...[details].flat()].filter(Boolean));
  });
  const rest = value.rowCount - lines.length;
  if (value.rowCount === 1) return places.oneOnTheWay(lines[0] ?? "");
  return [
    places.onTheWay(value.rowCount),
    ...lines.map((text, index) => `${index + 1}. ${text}`),
    ...(rest > 0 ? [answer.more(rest)] : []),
  ].join("\n");
}

export function describeNearest(value: Table, language: string, wording: Wording): string | undefined {
  const { places, answer } = messages(language);
  const lines = headRecords(value, LISTED).map((row, index) => {
    const name = wording.name(row) || `#${index + 1}`;
    if ((row.nearest_m ?? null) === null) return `${name} → ${places.unknown}`;
    const count = wording.cell("nearby_count", row.nearby_count);
    const details = [
      wording.cell("nearest_m", row.nearest_m),
      wording.cell("nearest_minutes", row.nearest_minutes),
      count && places.withinRadius(count),
    ];
    return `${name} → ${wording.name({ name: row.nearest_name ?? null, name_en: row.nearest_name_en ?? null })}${places.aside(details.filter(Boolean))}`;
  });
  if (value.rowCount <= 1) return lines[0];
  const rest = value.rowCount - lines.length;
  return [
    places.nearestToEach(value.rowCount),
    ...lines.map((text, index) => `${index + 1}. ${text}`),
    ...(rest > 0 ? [answer.more(rest)] : []),
  ].join("\n");
}
