import { IANAZone } from "luxon";
import { OptionsError } from "../../../runtime/errors.ts";
import type { Vehicle } from "../../routing/leg-steps.ts";
import { at, type Feed, type Timetable } from "../timetable.ts";
import { Archive, type ReadProgress } from "./archive.ts";
import { datesOf, readCalendars } from "./calendars.ts";
import { readStopsFile, readTransfers } from "./stops.ts";
import { readTickets } from "./tickets.ts";
import { type Namer, readTranslations } from "./translations.ts";
import { readTrips } from "./trips.ts";

const REQUIRED = ["agency", "stops", "routes", "trips", "stop_times"];

/** Each vehicle's basic `route_type` values, and the hundreds of its extended ones. */
const VEHICLES: readonly (readonly [Vehicle, readonly number[]])[] = [
  ["tram", [0, 5, 900]],
  ["subway", [1, 400, 500, 600]],
  ["train", [2, 100, 300]],
  ["bus", [3, 11, 200, 700, 800]],
  ["ferry", [4, 1000, 1200]],
  ["cable_car", [6, 7, 1300, 1400]],
  ["monorail", [12]],
];

function vehicleOf(type: number): Vehicle {
  const family = type < 100 ? type : type - (type % 100);
  return VEHICLES.find(([, types]) => types.includes(family))?.[0] ?? "other";
}

/** Reads GTFS zips into one timetable. Ids need only be unique within a feed. */
export async function readFeeds(
  paths: readonly string[],
  { signal, onProgress }: ReadProgress = {},
): Promise<{ timetable: Timetable; warnings: string[] }> {
  const timetable = { feeds: [], stops: [], routes: [], calendars: [], patterns: [], shapes: [], transfers: [] };
  const warnings: string[] = [];
  for (const [index, path] of paths.entries()) {
    const progress = { signal, onProgress: (share: number) => onProgress?.((index + share) / paths.length) };
    const archive = await Archive.open(path, progress);
    await addFeed(archive, timetable);
    warnings.push(...archive.warnings);
  }
  return { timetable, warnings };
}

async function addFeed(archive: Archive, timetable: Timetable): Promise<void> {
  const missing = [...REQUIRED, archive.has("calendar_dates") ? "calendar_dates" : "calendar"]
    .filter((file) => !archive.has(file))
    .map((file) => `${file}.txt`);
  if (missing.length > 0) throw new OptionsError(`${archive.name} is no GTFS feed: it lacks ${missing.join(", ")}.`);

  const agencies = await readAgencies(archive);
  const nameOf = await readTranslations(archive);
  const indexes = {
    stops: await readStopsFile(archive, nameOf, timetable),
    routes: await readRoutes(archive, nameOf, timetable),
    calendars: await readCalendars(archive, timetable),
  };
  const earlier = timetable.patterns.length;
  await readTrips(archive, nameOf, indexes, timetable);
  await readTransfers(archive, indexes.stops, timetable);

  const used = new Set(
    timetable.patterns.slice(earlier).flatMap(({ trips }) => trips.map(([, , calendar]) => calendar)),
  );
  const dates = datesOf([...used].map((index) => at(timetable.calendars, index)));
  const [firstDate, lastDate] = [dates[0], dates.at(-1)];
  if (!firstDate || !lastDate)
    throw new OptionsError([`${archive.name} has no trip that runs on any day.`, ...archive.warnings].join(" "));
  timetable.feeds.push({ ...agencies, firstDate, lastDate, ...(await readTickets(archive)) });
}

async function readAgencies(archive: Archive): Promise<Pick<Feed, "name" | "url" | "timezone">> {
  const names = new Set<string>();
  let first: Pick<Feed, "url" | "timezone"> | undefined;
  await archive.read("agency", ["agency_name", "agency_timezone"], (row) => {
    const [timezone, url] = [row.text("agency_timezone"), row.text("agency_url")];
    if (!IANAZone.isValidZone(timezone))
      throw row.fault(`agency_timezone is "${timezone}", which is not a time zone such as Asia/Tokyo.`);
    first ??= { timezone, url: /^https?:\/\//.test(url) ? url : undefined };
    if (timezone !== first.timezone)
      archive.note(`all times were read in ${first.timezone}, not in other zones`, timezone);
    names.add(row.text("agency_name"));
  });
  if (!first) throw new OptionsError(`${archive.name}: agency.txt has no rows, so the time zone is unknown.`);
  return { ...first, name: [...names].slice(0, 3).join(", ") + (names.size > 3 ? ", …" : "") };
}

async function readRoutes(archive: Archive, nameOf: Namer, { routes, feeds }: Timetable): Promise<Map<string, number>> {
  const indexes = new Map<string, number>();
  await archive.read("routes", ["route_id", "route_type"], (row) => {
    const id = row.text("route_id");
    if (indexes.has(id)) return;
    const name = nameOf(row, "routes", "route_short_name", id) ?? nameOf(row, "routes", "route_long_name", id);
    const [agency, vehicle] = [row.text("agency_id") || undefined, vehicleOf(row.number("route_type"))];
    indexes.set(id, routes.push({ id, feed: feeds.length, agency, name: name ?? { text: id }, vehicle }) - 1);
  });
  return indexes;
}
