// Rebuilds the landmark files of data/. Needs pip: npx tsx scripts/build-landmarks.ts FOLDER
// The folder holds the source tables that data/README.md lists.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { isInJapan, loadGazetteer } from "../src/providers/geocoding/gazetteer/gazetteer.ts";
import { OPEN_FILE, SHARE_ALIKE_FILE } from "../src/providers/geocoding/landmarks/format.ts";
import { isJapanese } from "../src/providers/geocoding/name-key.ts";
import { groupBy } from "./gazetteer/draft.ts";
import { Sources } from "./gazetteer/sources.ts";
import { type Cluster, Clusters } from "./landmarks/clusters.ts";
import { addListedNames } from "./landmarks/listed-names.ts";
import { Municipalities } from "./landmarks/municipalities.ts";
import { type Landmark, pack } from "./landmarks/pack.ts";
import { parentFinder } from "./landmarks/parents.ts";
import { readProvinces } from "./landmarks/provinces.ts";
import { readRows, readTable } from "./landmarks/read-rows.ts";
import { isShareAlike } from "./landmarks/row.ts";

const LARGE_TOWN = 5;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds the source tables.");
const inRepository = (path: string): URL => new URL(`../${path}`, import.meta.url);

const gazetteer = await loadGazetteer();
const towns = Array.from({ length: gazetteer.size }, (_, id) => id)
  .filter((id) => gazetteer.isPlace(id))
  .map((id) => gazetteer.entry(id));
const japan = new Municipalities(new Sources(fileURLToPath(inRepository(".cache/gazetteer"))), gazetteer);

const clusters = new Clusters(gazetteer);
// Filed here as well, towns are found by their sound, by a variant spelling and despite a typo.
for (const town of towns.filter((entry) => isInJapan(entry) || entry.prominence >= LARGE_TOWN)) {
  const { name, ja, lat, lng } = town;
  clusters.add({
    names: ja ? [name, ja] : [name],
    type: "town",
    parent: town,
    lat,
    lng,
    prominence: 0,
    source: "geonames",
  });
}
for (const row of readRows(folder, japan)) clusters.add(row);
const unplaced = ["japan", "world"].flatMap((list) =>
  addListedNames(inRepository(`scripts/landmarks/${list}.txt`), clusters, japan, gazetteer),
);
if (unplaced.length > 0) console.warn(`Left out, since no source has the place:\n${unplaced.join("\n")}`);

// The dictionary gives a place that has a name in only one script its name in the other.
const pairs = readTable(folder, "aliases");
const [byJapanese, byEnglish] = [groupBy(pairs, ({ ja = "" }) => ja), groupBy(pairs, ({ en = "" }) => en)];
for (const cluster of clusters.all) {
  const [first] = cluster;
  const names = cluster.flatMap((row) => row.names);
  if (["town", "district", "station"].includes(first.type) || new Set(names.map(isJapanese)).size > 1) continue;
  const guesses = names.flatMap((name) =>
    isJapanese(name)
      ? (byJapanese.get(name) ?? []).map(({ en = "" }) => en)
      : (byEnglish.get(name) ?? []).map(({ ja = "" }) => ja),
  );
  if (guesses.length > 0) cluster.push({ ...first, names: [], hidden: [], guesses, source: "dictionary" });
}

const parentAt = parentFinder(gazetteer, towns, japan, readProvinces(folder));
const open: Landmark[] = [];
const shareAlike: Landmark[] = [];
// Neighbours compress well together.
const cellOf = ([{ type, lat, lng }]: Cluster): number =>
  (type === "town" ? 1e6 : 0) + Math.floor(lat / 2) * 1000 + lng;
for (const rows of clusters.all.toSorted((a, b) => cellOf(a) - cellOf(b))) {
  const parent = rows[0].parent ?? parentAt(rows[0]);
  const [first, ...others] = rows.filter((row) => !isShareAlike(row));
  const twin = first && open.push({ rows: [first, ...others], parent }) - 1;
  if (rows.some(isShareAlike)) shareAlike.push({ rows, parent, twin });
}

for (const [name, landmarks] of [
  [OPEN_FILE, open],
  [SHARE_ALIKE_FILE, shareAlike],
] as const) {
  const packed = pack(landmarks, gazetteer.size);
  writeFileSync(inRepository(`data/${name}`), packed);
  console.log(`${name}: ${landmarks.length} places, ${packed.length} bytes`);
}
