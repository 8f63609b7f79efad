// NEAREST for 10,000 rows against 100,000 local places, beside brute force: npx tsx bench/nearest.ts
import { nearest } from "../src/interpreters/geo/nearest.ts";
import { LocalPlaces } from "../src/providers/places/local-places.ts";
import { DEFAULT_LIMITS } from "../src/runtime/limits.ts";
import { metresBetween } from "../src/runtime/values/place.ts";
import { Table } from "../src/runtime/values/table.ts";
import { recordsOf, run } from "../test/support/run.ts";

const [ROWS, PLACES, RADIUS_M] = [10_000, 100_000, 500];

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** Most points crowd into 40 towns, as shops do. */
const towns = Array.from({ length: 40 }, () => ({ lat: 31 + 12 * random(), lng: 130 + 14 * random() }));
function scatter(prefix, count) {
  return Array.from({ length: count }, (_, index) => {
    const town = towns[Math.floor(random() ** 2 * towns.length)];
    const offset = () => (random() + random() - 1) * (index % 10 === 0 ? 2 : 0.15);
    return { name: prefix + index, category: "station", lat: town.lat + offset(), lng: town.lng + offset() };
  });
}

const [rows, places] = [scatter("row ", ROWS), scatter("place ", PLACES)];
const variables = { ROWS: Table.fromRecords(rows), PLACES: Table.fromRecords(places) };
const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

async function measure(label, work) {
  const [wall, cpu] = [performance.now(), cpuMs()];
  const value = await work();
  const peakMb = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(
    `${label}: ${Math.round(performance.now() - wall)} ms, ${Math.round(cpuMs() - cpu)} ms of CPU, peak ${peakMb} MB`,
  );
  return value;
}

const local = new LocalPlaces(async () => [{ name: "places", table: variables.PLACES }]);
const options = {
  steps: [nearest],
  variables,
  providers: { places: local },
  limits: { ...DEFAULT_LIMITS, resultRows: ROWS },
};
const results = [];
for (const [label, source] of [
  ["query, with reading and indexing the places", 'query="station"'],
  ["query again", 'query="station"'],
  ["among", "among=PLACES"],
]) {
  results.push(await measure(label, () => run(`NEAR=NEAREST(table=ROWS, ${source}, radius_m=${RADIUS_M})`, options)));
}

// Chord length orders points as great-circle distance does, and makes a billion pairs bearable.
const vectorOf = ({ lat, lng }) => {
  const [north, east] = [(lat * Math.PI) / 180, (lng * Math.PI) / 180];
  return [Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)];
};
const vectors = Float64Array.from(places.flatMap(vectorOf));
const surelyOutside = ((2 * RADIUS_M) / 6_371_000) ** 2;
function bruteForce(row) {
  const [x, y, z] = vectorOf(row);
  let [best, least, count] = [0, Infinity, 0];
  for (let index = 0; index < PLACES; index++) {
    const [dx, dy, dz] = [vectors[3 * index] - x, vectors[3 * index + 1] - y, vectors[3 * index + 2] - z];
    const chord = dx * dx + dy * dy + dz * dz;
    if (chord < least) [best, least] = [index, chord];
    if (chord < surelyOutside && metresBetween(row, places[index]) <= RADIUS_M) count++;
  }
  return [places[best].name, Math.round(metresBetween(row, places[best])), count].join();
}
const expected = await measure("brute force", () => rows.map(bruteForce));

for (const result of results) {
  const found = recordsOf(result).map((row) => [row.nearest_name, row.nearest_m, row.nearby_count].join());
  const equal = expected.filter((answer, index) => answer === found[index]).length;
  console.log(`equal to brute force: ${equal} of ${ROWS}`);
  if (equal < ROWS) process.exitCode = 1;
}
