import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { onTestFinished } from "vitest";
import { estimateRouter } from "../../../src/providers/routing/estimate-router.ts";
import { buildTimetable, openTimetable } from "../../../src/providers/transit/index.ts";
import { callContext } from "../../support/context.ts";

/** Stops 5.6 km apart, so that nobody walks between them. `B2` is 222 m from `B`. */
export const AT = { A: 35, B: 35.05, B2: 35.052, C: 35.1, D: 35.15 };
export const point = (id) => ({ lat: AT[id], lng: 135 });
export const jst = (time, date = "2026-04-01") => new Date(`${date}T${time}+09:00`);

/** A feed's files from trips written as `ROUTE STOP@TIME STOP@TIME…`, which are numbered from `t0`. */
export function feed(trips, files = {}) {
  const parsed = trips.map((trip) => trip.split(" "));
  const calls = parsed.flatMap(([, ...calls], trip) =>
    calls.map((call, sequence) => {
      const [stop, time = "", pickup = "", dropOff = ""] = call.split("@");
      return `t${trip},${time},${time},${stop},${sequence},${pickup},${dropOff}`;
    }),
  );
  const lines = {
    agency: ["agency_name,agency_timezone", "Town Bus,Asia/Tokyo"],
    stops: [
      "stop_id,stop_name,stop_lat,stop_lon,zone_id",
      ...Object.keys(AT).map((id) => `${id},${id},${AT[id]},135,${id}`),
    ],
    routes: ["route_id,route_short_name,route_type", ...parsed.map(([route]) => `${route},${route},3`)],
    calendar: [
      "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date",
      "all,1,1,1,1,1,1,1,20260301,20260430",
    ],
    trips: ["route_id,service_id,trip_id,shape_id", ...parsed.map(([route], trip) => `${route},all,t${trip},${route}`)],
    stop_times: ["trip_id,arrival_time,departure_time,stop_id,stop_sequence,pickup_type,drop_off_type", ...calls],
    ...files,
  };
  return Object.fromEntries(
    Object.entries(lines).flatMap(([name, text]) =>
      text ? [[`${name}.txt`, Array.isArray(text) ? text.join("\n") : text]] : [],
    ),
  );
}

export function zipOf(files) {
  const bytes = (text) => (typeof text === "string" ? strToU8(text) : text);
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, bytes(text)])));
}

/** Builds a timetable from feeds, each given as its files or as a zip. */
export async function build(...feeds) {
  const folder = await mkdtemp(join(tmpdir(), "timetable-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const zips = feeds.map((_, index) => join(folder, `feed${index}.zip`));
  for (const [index, files] of feeds.entries())
    await writeFile(zips[index], files instanceof Uint8Array ? files : zipOf(files));
  return { folder, ...(await buildTimetable(zips, folder)) };
}

export async function routerOf(files, streets = estimateRouter) {
  return openTimetable((await build(...[files].flat())).folder, streets);
}

export const ridesIn = (legs) => legs?.flatMap(({ steps }) => steps.filter(({ kind }) => kind === "ride"));

/** The rides as `LINE FROM 08:00 TO 08:10`, by Japan's clocks. */
export function summary(legs) {
  const clock = (date) => new Date(date.getTime() + 9 * 3_600_000).toISOString().slice(11, 16);
  return ridesIn(legs)?.map(
    ({ line, from, to, depart, arrive }) => `${line} ${from.name} ${clock(depart)} ${to.name} ${clock(arrive)}`,
  );
}

export function travel(router, stops, request, context = callContext()) {
  return router.route({ points: stops.split(" ").map(point), mode: "transit", ...request }, context);
}
