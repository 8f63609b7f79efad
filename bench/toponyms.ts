// The gazetteer's accuracy, size and cold start. Build first.
// Usage: npx tsx bench/toponyms.ts DATA_FOLDER [DIST], where the data folder holds toponyms.jsonl
import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { locateAll } from "../src/interpreters/geo/locate.ts";
import { geocoderFromSettings } from "../src/providers/geocoding/from-settings.ts";
import { lineage, loadGazetteer } from "../src/providers/geocoding/gazetteer/gazetteer.ts";
import { isSettlement } from "../src/providers/geocoding/gazetteer/read-name.ts";
import { metresBetween } from "../src/runtime/values/place.ts";
import { callContext } from "../test/support/context.ts";

const [folder, dist = "dist"] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds toponyms.jsonl.");
const RIGHT_M = 161_000;
const articles = readFileSync(join(folder, "toponyms.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const geocoder = geocoderFromSettings({});
const gazetteer = await loadGazetteer();
const share = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;

/** A large area has no one right point. The label counts as inside it when the town nearest the label is. */
function holdsLabel({ name, precision, label }) {
  const around = precision === "town" ? [] : lineage(gazetteer.nearestTown(label, 500_000));
  return around.some((area) => area.name === name && !isSettlement(area));
}

async function measure(label, chosen, groupsOf) {
  const placed = [];
  for (const mentions of chosen.flatMap(groupsOf)) {
    const names = mentions.map(({ text }) => text);
    const found = await locateAll(geocoder, names, {}, callContext());
    for (const { text, lat, lon } of mentions) {
      const place = found.get(text);
      const label = { lat, lng: lon };
      if (place) placed.push({ ...place, label, right: metresBetween(place, label) <= RIGHT_M });
    }
  }
  const right = (places) => share(places.filter((place) => place.right).length, places.length);
  console.log(`${label}: covered ${share(placed.length, chosen.flatMap(({ mentions }) => mentions).length)}`);
  console.log(`  within 161 km: ${right(placed)}`);
  for (const kind of ["town", "region", "country"])
    console.log(`    placed as a ${kind}: ${right(placed.filter(({ precision }) => precision === kind))}`);
  const rightOrInside = placed.filter((place) => place.right || holdsLabel(place));
  console.log(`  within 161 km, or inside the chosen region or country: ${share(rightOrInside.length, placed.length)}`);
}

await measure("An article's names together", articles, ({ mentions }) => [mentions]);
await measure("Each name alone", articles, ({ mentions }) => mentions.map((mention) => [mention]));
console.log(`Packed: ${statSync("data/gazetteer.tsv.br").size} bytes`);

const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

/** The medians of five fresh processes. */
function cold(label, args, input = "") {
  const usages = Array.from({ length: 5 }, () => {
    const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...args], {
      input,
      env: {},
      encoding: "utf8",
    });
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stderr.trim().split("\n").at(-1));
  });
  const median = (read) => usages.map(read).sort((a, b) => a - b)[2];
  const ms = median(({ userCPUTime, systemCPUTime }) => userCPUTime + systemCPUTime) / 1000;
  console.log(`${label}: ${ms.toFixed(0)} ms of CPU, ${(median(({ maxRSS }) => maxRSS) / 1024).toFixed(0)} MB at peak`);
}

const run = [join(dist, "cli.js"), "run", "-"];
cold("node -e 0", ["-e", "0"]);
cold("stepline run, no lookup", run, "A=EVAL(expr=1)");
cold("stepline run, GEOCODE", run, 'A=GEOCODE(query="仙台")');
cold("stepline run, REVERSE_GEOCODE", run, 'A=REVERSE_GEOCODE(at="38.26,140.88")');
