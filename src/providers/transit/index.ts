import type { Router } from "../routing/router.ts";
import type { ReadProgress } from "./gtfs/archive.ts";
import { type NamedStop, namedStops } from "./named-stops.ts";
import { loadTimetable, saveTimetable } from "./store.ts";

interface TimetableSummary {
  /** West, south, east and north of the stops. */
  readonly bounds: [number, number, number, number];
  readonly stops: number;
  readonly trips: number;
  /** `YYYY-MM-DD`. */
  readonly firstDate: string;
  readonly lastDate: string;
  readonly warnings: string[];
}

/** Reads GTFS zips, and stores them as one timetable in a folder that exists. A bad zip is an `OptionsError`. */
export async function buildTimetable(
  zips: readonly string[],
  folder: string,
  progress: ReadProgress = {},
): Promise<TimetableSummary> {
  const { readFeeds } = await import("./gtfs/feed.ts");
  const { timetable, warnings } = await readFeeds(zips, progress);
  await saveTimetable(timetable, folder);
  progress.onProgress?.(1);
  const served = new Set(timetable.patterns.flatMap(({ calls }) => calls.map(({ stop }) => stop)));
  const stops = timetable.stops.filter((_, stop) => served.has(stop));
  const extreme = (key: "lat" | "lng", pick: (one: number, other: number) => number): number =>
    stops.map((stop) => stop[key]).reduce((one, other) => pick(one, other));
  const dates = timetable.feeds.flatMap(({ firstDate, lastDate }) => [firstDate, lastDate]).sort();
  return {
    bounds: [extreme("lng", Math.min), extreme("lat", Math.min), extreme("lng", Math.max), extreme("lat", Math.max)],
    stops: stops.length,
    trips: timetable.patterns.reduce((sum, { trips }) => sum + trips.length, 0),
    firstDate: dates[0] ?? "",
    lastDate: dates.at(-1) ?? "",
    warnings,
  };
}

/** A router for the mode `transit`. It asks `streets` for its walks. */
export async function openTimetable(folder: string, streets: Router): Promise<Router> {
  const { TimetableRouter } = await import("./timetable-router.ts");
  return new TimetableRouter(await loadTimetable(folder), streets);
}

export async function readStops(folder: string): Promise<NamedStop[]> {
  return namedStops(await loadTimetable(folder));
}
