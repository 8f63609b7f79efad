import polyline from "@mapbox/polyline";
import { at, type Call, type Name, type Pattern, type Timetable } from "../timetable.ts";
import type { Archive } from "./archive.ts";
import { type StopTime, timesOf } from "./timing.ts";
import type { Namer } from "./translations.ts";

/** For `pickup_type` and `drop_off_type`. The other values only ask riders to phone or to signal. */
const NOT_AVAILABLE = 1;
/** A call is held as this many numbers, since a city has millions. */
const FIELDS = 7;
const MAX_DEPARTURES = 5_000_000;

interface Indexes {
  readonly stops: ReadonlyMap<string, number>;
  readonly routes: ReadonlyMap<string, number>;
  readonly calendars: ReadonlyMap<string, number>;
}

interface Draft {
  readonly route: number;
  readonly calendar: number;
  readonly headsign: Name | undefined;
  readonly shape: number | undefined;
  readonly numbers: number[];
  /** By the start of each period. */
  periods?: Map<number, { end: number; headway: number; isExact: boolean }>;
}

/** Adds the trips, grouped into patterns. */
export async function readTrips(
  archive: Archive,
  nameOf: Namer,
  indexes: Indexes,
  timetable: Timetable,
): Promise<void> {
  const shapes = await readShapes(archive, timetable);
  const drafts = new Map<string, Draft | undefined>();
  await archive.read("trips", ["route_id", "service_id", "trip_id"], (row) => {
    const id = row.text("trip_id");
    const [route, calendar] = [indexes.routes.get(row.text("route_id")), indexes.calendars.get(row.text("service_id"))];
    const first = drafts.get(id);
    if (first && (first.route !== route || first.calendar !== calendar))
      throw row.fault(`trip_id "${id}" is already that of another trip.`);
    if (route === undefined || calendar === undefined) {
      drafts.set(id, undefined);
      return archive.note(`trips of an unknown ${route === undefined ? "route" : "service"} were left out`, id);
    }
    const headsign = nameOf(row, "trips", "trip_headsign", id);
    drafts.set(id, { route, calendar, headsign, shape: shapes.get(row.text("shape_id")), numbers: [] });
  });
  const headsigns = await readStopTimes(archive, nameOf, indexes, drafts);
  await readFrequencies(archive, drafts);

  const patterns = new Map<string, { pattern: Pattern; timings: Map<string, number> }>();
  for (const [id, draft] of drafts) {
    drafts.delete(id);
    if (!draft) continue;
    const { route, calendar, headsign, shape, periods } = draft;
    const rows = callsOf(draft, headsigns);
    const times = rows.length > 1 ? timesOf(rows) : undefined;
    if (!times) {
      const flaw = rows.length > 1 ? "whose times run backwards or are missing at an end" : "with fewer than two stops";
      archive.note(`trips ${flaw} were left out`, id);
      continue;
    }
    const key = JSON.stringify([route, shape, headsign, rows.map(({ code }) => code)]);
    let group = patterns.get(key);
    if (!group) {
      const calls = rows.map(({ call }) => call);
      group = { pattern: { route, calls, headsign, shape, timings: [], trips: [] }, timings: new Map() };
      patterns.set(key, group);
      timetable.patterns.push(group.pattern);
    }
    const { pattern, timings } = group;
    const start = at(times, 1);
    const offsets = times.map((time) => time - start);
    const timing = timings.get(offsets.join()) ?? pattern.timings.push(offsets) - 1;
    timings.set(offsets.join(), timing);
    if (!periods) pattern.trips.push([start, timing, calendar]);
    for (const [from, { end, headway, isExact }] of periods ?? [])
      for (let time = from; time < end; time += headway)
        pattern.trips.push(isExact ? [time, timing, calendar] : [time, timing, calendar, headway]);
  }
}

/** Fills each draft's `numbers`, and gives the headsigns that they name. */
async function readStopTimes(
  archive: Archive,
  nameOf: Namer,
  { stops }: Indexes,
  drafts: ReadonlyMap<string, Draft | undefined>,
): Promise<Name[]> {
  const [headsigns, known] = [[] as Name[], new Map<string, number>()];
  await archive.read("stop_times", ["trip_id", "stop_id", "stop_sequence", "arrival_time", "departure_time"], (row) => {
    const id = row.text("trip_id");
    const [draft, stop] = [drafts.get(id), stops.get(row.text("stop_id"))];
    if (!draft) return drafts.has(id) ? undefined : archive.note("calls of unknown trips were left out", id);
    if (stop === undefined) return archive.note("calls at unknown stops were left out", row.text("stop_id") || id);
    const sequence = row.number("stop_sequence");
    const name = nameOf(row, "stop_times", "stop_headsign", `${id}\t${sequence}`);
    const key = name ? JSON.stringify(name) : "";
    if (name && !known.has(key)) known.set(key, headsigns.push(name) - 1);
    const [boards, alights] = [row.choice("pickup_type", 3), row.choice("drop_off_type", 3)];
    draft.numbers.push(
      sequence,
      stop,
      Number(boards !== NOT_AVAILABLE) + 2 * Number(alights !== NOT_AVAILABLE),
      known.get(key) ?? -1,
      row.optionalTime("arrival_time") ?? -1,
      row.optionalTime("departure_time") ?? -1,
      row.optionalNumber("shape_dist_traveled") ?? -1,
    );
  });
  return headsigns;
}

/** A trip's calls in order, without repeated rows. Calls that are alike but for their times have the same `code`. */
function callsOf({ numbers }: Draft, headsigns: readonly Name[]): (StopTime & { call: Call; code: string })[] {
  const starts = new Map<number, number>();
  for (let start = 0; start < numbers.length; start += FIELDS) starts.set(at(numbers, start), start);
  return [...starts]
    .sort(([one], [other]) => one - other)
    .map(([, start]) => {
      const [stop = 0, access = 0, headsign = -1, ...rest] = numbers.slice(start + 1, start + FIELDS);
      const [arrival, departure, travelled] = rest.map((value) => (value < 0 ? undefined : value));
      const call = { stop, boards: access % 2 === 1, alights: access >= 2, headsign: headsigns[headsign] };
      return { call, code: `${stop} ${access} ${headsign}`, arrival, departure, travelled };
    });
}

async function readFrequencies(archive: Archive, drafts: ReadonlyMap<string, Draft | undefined>): Promise<void> {
  let departures = 0;
  await archive.read("frequencies", ["trip_id", "start_time", "end_time", "headway_secs"], (row) => {
    const draft = drafts.get(row.text("trip_id"));
    if (!draft) return archive.note("frequencies of unknown trips were left out", row.text("trip_id"));
    const [start, until, headway] = [row.time("start_time"), row.time("end_time"), row.number("headway_secs")];
    if (headway < 1) throw row.fault("headway_secs must be at least 1.");
    const end = until < start ? until + 86_400 : until;
    departures += (end - start) / headway;
    if (departures > MAX_DEPARTURES) throw row.fault(`a feed's frequencies may make at most ${MAX_DEPARTURES} trips.`);
    draft.periods ??= new Map();
    draft.periods.set(start, { end, headway, isExact: row.choice("exact_times", 1) === 1 });
  });
}

async function readShapes(archive: Archive, { shapes }: Timetable): Promise<Map<string, number>> {
  const points = new Map<string, [sequence: number, lat: number, lng: number][]>();
  await archive.read("shapes", ["shape_id", "shape_pt_lat", "shape_pt_lon", "shape_pt_sequence"], (row) => {
    const { lat, lng } = row.point("shape_pt_lat", "shape_pt_lon");
    const shape = points.get(row.text("shape_id")) ?? [];
    shape.push([row.number("shape_pt_sequence"), lat, lng]);
    points.set(row.text("shape_id"), shape);
  });
  return new Map(
    [...points].map(([id, shape]) => {
      const encoded = polyline.encode(shape.sort(([one], [other]) => one - other).map(([, lat, lng]) => [lat, lng]));
      return [id, shapes.push(encoded) - 1];
    }),
  );
}
