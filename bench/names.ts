// How many of the names that travellers type are found with no key.
// Usage: npx tsx bench/names.ts NAMES.jsonl [--misses], where each line is {name, kind, lat, lng}
import { readFileSync } from "node:fs";
import { locateAll } from "../src/interpreters/geo/locate.ts";
import { geocoderFromSettings } from "../src/providers/geocoding/from-settings.ts";
import { metresBetween } from "../src/runtime/values/place.ts";
import { callContext } from "../test/support/context.ts";

const [file, flag] = process.argv.slice(2);
if (!file) throw new Error("Name the file of names.");
const labels = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const geocoder = geocoderFromSettings({});
const counts = {
  right: 0,
  "right, with a warning": 0,
  "wrong, with a warning": 0,
  "wrong, silently": 0,
  "not found": 0,
};

for (const label of labels) {
  const context = callContext();
  const place = (await locateAll(geocoder, [label.name], {}, context)).get(label.name);
  if (place instanceof Error) throw place;
  const km = place && metresBetween(place, label) / 1000;
  const warned = context.warnings.length > 0;
  const right = warned ? "right, with a warning" : "right";
  const wrong = warned ? "wrong, with a warning" : "wrong, silently";
  const outcome = !place ? "not found" : km <= (label.kind === "nature" ? 30 : 3) ? right : wrong;
  counts[outcome]++;
  if (flag === "--misses" && outcome !== "right")
    console.log(
      `${label.name}: ${outcome}`,
      place ? `${km.toFixed(1)} km, ${place.address}` : "",
      context.warnings[0]?.choices ?? "",
    );
}

const share = (count) => `${count} of ${labels.length} (${((100 * count) / labels.length).toFixed(1)}%)`;
console.log(`Within 3 km, or 30 km for nature: ${share(counts.right + counts["right, with a warning"])}`);
for (const [outcome, count] of Object.entries(counts)) console.log(`  ${outcome}: ${share(count)}`);
