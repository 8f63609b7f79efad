// The timetable search against expected answers, and its speed: npx tsx bench/transit.ts REGIONS_FOLDER
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DateTime } from "luxon";
import Papa from "papaparse";
import { ValhallaRouter } from "../src/providers/routing/valhalla-router.ts";
import { REFUSALS } from "../src/providers/routing/valhalla-transport.ts";
import { readFeeds } from "../src/providers/transit/gtfs/feed.ts";
import { networksOf } from "../src/providers/transit/network.ts";
import { raptor } from "../src/providers/transit/raptor.ts";
import { TimetableRouter } from "../src/providers/transit/timetable-router.ts";
import { startValhalla } from "../test/integration/routing/valhalla.ts";
import { callContext } from "../test/support/context.ts";
import { median } from "./timing.ts";

const TOLERANCE_MINUTES = 5;

const [data] = process.argv.slice(2);
if (!data) throw new Error("Give the folder of regions, each with its GTFS zips and expected answers.");

async function rowsOf(path: string): Promise<Record<string, string>[]> {
  return Papa.parse(await readFile(path, "utf8"), { header: true, skipEmptyLines: true }).data;
}

/** Milliseconds of processor time, on all threads, so that Valhalla's counts and other work on the machine does not. */
async function timed(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function spread(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const figures = [median(times), sorted[Math.floor(sorted.length * 0.95)], sorted.at(-1)].map((ms) => ms.toFixed(1));
  return `median ${figures[0]} ms, 95th percentile ${figures[1]}, longest ${figures[2]}`;
}

/** The file's rules: changes only at the same stop and in no time, and the trips of the date and the day before. */
async function stopToStop(timetable, file: string): Promise<boolean> {
  const indexes = new Map(timetable.stops.map(({ id }, index) => [id, index]));
  const rows = await rowsOf(file);
  const [times, networks] = [[], new Map()];
  let right = 0;
  for (const { kind, date, time, from_stop_id, to_stop_id, answer } of rows) {
    const noon = DateTime.fromISO(`${date}T12:00`, { zone: timetable.feeds[0].timezone });
    const instant = (clock: string): number =>
      noon.toSeconds() - 12 * 3600 + clock.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
    const days = [{ date }, { date: noon.minus({ days: 1 }).toISODate() }];
    if (!networks.has(date)) networks.set(date, networksOf(timetable, days));
    const network = networks.get(date)[kind === "depart" ? "forward" : "backward"];
    const ends = [from_stop_id, to_stop_id].map((id) => [{ stop: indexes.get(id), seconds: 0 }]);
    const [sources, targets] = network.isBackward ? ends.reverse() : ends;
    const search = { network, time: instant(time), sources, targets, changes: (stop) => [{ stop, seconds: 0 }] };
    // An answer is a time on the date, so a journey that would leave the evening before counts as none.
    if (network.isBackward) search.maxSeconds = instant(time) - instant("00:00:00");
    let found: number | undefined;
    times.push(await timed(() => (found = raptor(search).best.at(-1)?.time)));
    if ((found && Math.abs(found)) === (answer ? instant(answer) : undefined)) right++;
    else console.log("  wrong:", kind, date, time, from_stop_id, to_stop_id, answer, found);
  }
  console.log(`  stop to stop: ${right} of ${rows.length} match; ${spread(times)}`);
  return right === rows.length;
}

/** Whole journeys as ROUTE gets them, with walks from Valhalla in this process, beside its own walk between the ends. */
async function doorToDoor(timetable, folder: string, extract: string): Promise<boolean> {
  const scratch = await mkdtemp(join(tmpdir(), "transit-"));
  const { actor, close } = await startValhalla(extract, scratch);
  const streets = new ValhallaRouter(async (action, request, shape) => {
    const reply = actor[action === "sources_to_targets" ? "matrix" : action](JSON.stringify(request));
    return reply.then(
      (json) => shape.parse(typeof json === "string" ? JSON.parse(json) : json),
      (error) => REFUSALS[error.code] ?? Promise.reject(error),
    );
  });
  const router = new TimetableRouter(timetable, streets);
  const places = await rowsOf(join(folder, "points.csv"));
  const pointOf = new Map(places.map(({ id, lat, lon }) => [id, { lat: Number(lat), lng: Number(lon) }]));
  const rows = await rowsOf(join(folder, "expected-door-to-door.csv"));
  const [times, floors, errors, rides] = [[], [], [], [0, 0]];
  for (const row of rows) {
    const departAt = DateTime.fromISO(row.depart, { zone: timetable.feeds[0].timezone }).toJSDate();
    // A hair's shift keeps a journey from reusing the walks of an earlier one.
    const points = [row.from, row.to].map((id) => ({
      ...pointOf.get(id),
      lat: pointOf.get(id).lat + times.length * 1e-9,
    }));
    floors.push(await timed(() => streets.route({ points, mode: "walk" }, callContext())));
    let legs: Awaited<ReturnType<typeof router.route>>;
    times.push(
      await timed(async () => (legs = await router.route({ points, mode: "transit", departAt }, callContext()))),
    );
    errors.push(legs ? (legs[0].arrive - departAt) / 60_000 - Number(row.minutes) : Infinity);
    rides[0] += legs?.[0].steps.filter(({ kind }) => kind === "ride").length ?? 0;
    rides[1] += Number(row.rides);
  }
  close();
  await rm(scratch, { recursive: true });
  const within = errors.filter((error) => Math.abs(error) <= TOLERANCE_MINUTES).length;
  console.log(`  door to door: ${within} of ${rows.length} within ${TOLERANCE_MINUTES} min`);
  console.log(`  median ${median(errors).toFixed(1)} min later, with ${rides[0]} rides against ${rides[1]}`);
  console.log(`  a journey: ${spread(times)}\n  Valhalla's walk alone: ${spread(floors)}`);
  return within >= rows.length * 0.9;
}

for (const region of await readdir(data)) {
  const folder = join(data, region);
  const files = await readdir(folder).catch(() => []);
  const ending = (suffix: string): string[] =>
    files.filter((file) => file.endsWith(suffix)).map((file) => join(folder, file));
  if (ending(".zip").length === 0) continue;
  const start = performance.now();
  const { timetable, warnings } = await readFeeds(ending(".zip"));
  console.log([`${region}: read in ${Math.round(performance.now() - start)} ms`, ...warnings].join("\n  "));
  const passed = files.includes("expected.csv")
    ? await stopToStop(timetable, join(folder, "expected.csv"))
    : await doorToDoor(timetable, folder, ending(".osm.pbf")[0]);
  if (!passed) process.exitCode = 1;
}
