// npx tsx bench/region.ts EXTRACT.osm.pbf [COPIES]
// Builds regions from an extract laid out COPIES times side by side (100 by default) and from a tenth of that, and
// compares the larger with valhalla_build_tiles alone. Linux only: time and memory are read from /proc.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { boundsOf } from "../src/providers/region/bounds.ts";
import { buildRegion } from "../src/providers/region/build.ts";
import { type Element, elementsOf, inspectExtract } from "../src/providers/region/osm/pbf.ts";
import { buildGraph } from "../src/providers/region/valhalla.ts";
import { osmPbf } from "../test/support/osm-pbf.ts";

const [source = "", count = "100"] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "stepline-bench-"));
process.once("exit", () => rmSync(folder, { recursive: true }));

const elements: Element[] = [];
for await (const batch of elementsOf(await inspectExtract(source))) elements.push(...batch);
const [west, south, east, north] = boundsOf(
  elements.flatMap((one) => (one.type === "node" ? [[one.lon, one.lat]] : [])),
);
const ID_STEP = 2 ** 34;

function* copied(copies: number): Generator<object> {
  const columns = Math.ceil(Math.sqrt(copies));
  for (const type of ["node", "way", "relation"]) {
    for (let copy = 0; copy < copies; copy++) {
      const moved = (id: number): number => id + copy * ID_STEP;
      const [right, up] = [(copy % columns) * (east - west), Math.floor(copy / columns) * (north - south)];
      for (const one of elements.filter((element) => element.type === type)) {
        const id = moved(one.id);
        if (one.type === "node") yield { ...one, id, lon: one.lon + right, lat: one.lat + up };
        else if (one.type === "way") yield { ...one, id, refs: one.refs.map(moved) };
        else yield { ...one, id, members: one.members.map((member) => ({ ...member, ref: moved(member.ref) })) };
      }
    }
  }
}

function extractOf(copies: number): string {
  const path = join(folder, `${copies}.osm.pbf`);
  writeFileSync(path, osmPbf(copied(copies)));
  return path;
}

/** This process's and its finished children's. */
function processorSeconds(): number {
  const fields = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /, "")
    .split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) / 100, 0);
}

/** This process's and its running children's. */
function residentMb(): number {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").filter(Boolean);
  const kilobytes = ["self", ...children].map((id) =>
    Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1] ?? 0),
  );
  return kilobytes.reduce((sum, one) => sum + one) / 1000;
}

async function measure(name: string, work: () => Promise<unknown>): Promise<{ wall: number; processor: number }> {
  let peak = 0;
  const timer = setInterval(() => (peak = Math.max(peak, residentMb())), 50);
  const [started, used] = [performance.now(), processorSeconds()];
  await work();
  clearInterval(timer);
  const [wall, processor] = [(performance.now() - started) / 1000, processorSeconds() - used];
  console.log(
    `${name}: ${wall.toFixed(1)} s, ${processor.toFixed(1)} s of processor time, ${Math.round(peak)} MB at most`,
  );
  return { wall, processor };
}

const [small, large] = [extractOf(Number(count) / 10), extractOf(Number(count))];
const sizeOf = (path: string): string => `${(statSync(path).size / 1e6).toFixed(1)} MB`;
const tenth = await measure(`Region of ${sizeOf(small)}`, () => buildRegion(join(folder, "small"), { osm: small }));
const whole = await measure(`Region of ${sizeOf(large)}`, () => buildRegion(join(folder, "large"), { osm: large }));
const alone = await measure("valhalla_build_tiles alone", () => buildGraph(large, join(folder, "tiles")));
for (const clock of ["wall", "processor"] as const) {
  const [overValhalla, overTenth] = [alone, tenth].map((other) => (whole[clock] / other[clock]).toFixed(2));
  console.log(`By ${clock} time: ${overValhalla} times Valhalla alone, ${overTenth} times a tenth of the input`);
}
