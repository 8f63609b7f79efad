// Writes an invented chain's data: shops.csv, the SQLite database sales.db, and places.csv with a station for each shop.
// With a set of questions, it splits them into table-questions.jsonl, which need this data, and place-questions.jsonl.
// Usage: npx tsx bench/shop-data.ts FOLDER [QUESTIONS.jsonl]
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import Papa from "papaparse";
import { createEngine, type TableJson } from "../src/index.ts";
import { PRESENT } from "./bench-model.ts";
import { seeded } from "./seeded.ts";
import { TOWNS } from "./shop-chain.ts";

const CATEGORIES = ["food", "drinks", "clothing", "household"];
const DAY_MS = 86_400_000;
const DAYS = 3 * 365;
const METRES_A_DEGREE = 111_195;

const [folder, questions] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder to write to.");
mkdirSync(folder, { recursive: true });

const upTo = seeded(7);
const daysAgo = (days: number): string => new Date(Date.parse(PRESENT.now) - days * DAY_MS).toISOString().slice(0, 10);

const shops = Object.entries(TOWNS)
  .flatMap(([prefecture, towns]) => towns.map((town) => ({ prefecture, town })))
  .map(({ prefecture, town }, index) => ({
    code: `S${String(index + 1).padStart(3, "0")}`,
    name: `${town.slice(0, -1)}店`,
    address: prefecture + town,
    prefecture,
    "floor area": 60 + upTo(400),
    "opening date": daysAgo(60 + upTo(12 * 365)),
    status: index % 9 === 4 ? "closed" : "open",
  }));
writeFileSync(join(folder, "shops.csv"), Papa.unparse(shops));

rmSync(join(folder, "sales.db"), { force: true });
const database = new Database(join(folder, "sales.db"));
database.exec("BEGIN; CREATE TABLE sales (shop_code TEXT, date DATE, category TEXT, amount INTEGER)");
const insert = database.prepare("INSERT INTO sales VALUES (?, ?, ?, ?)");
// The last shop has sold nothing, which an inner join would hide.
for (const shop of shops.slice(0, -1)) {
  const size = 5_000 + upTo(50_000);
  for (let day = shop.status === "closed" ? 200 : 0; day < DAYS && daysAgo(day) >= shop["opening date"]; day++)
    insert.run(shop.code, daysAgo(day), CATEGORIES[upTo(CATEGORIES.length)], size + upTo(size));
}
database.exec("COMMIT");
database.close();

// Each station is 100 to 1,000 m north of where the built-in gazetteer puts its shop.
const engine = await createEngine({ env: {}, tables: { SHOPS: { path: join(folder, "shops.csv") } } });
const located = await engine.run('A=GEOCODE(query=SHOPS)\nB=SELECT_COLUMN(table=A, columns=["lat", "lng"])');
await engine.close();
if (located.status !== "ok") throw new Error(located.answer);
const stations = (located.value as TableJson).rows.map(([lat, lng], index) => ({
  name: `${shops[index]?.name.slice(0, -1)}駅`,
  category: "station",
  lat: (Number(lat) + (100 + upTo(900)) / METRES_A_DEGREE).toFixed(6),
  lng,
}));
writeFileSync(join(folder, "places.csv"), Papa.unparse(stations));

if (questions) {
  const lines = readFileSync(questions, "utf8").trim().split("\n");
  const needsData = (line: string): boolean => /^table(_map)?$/.test(JSON.parse(line).category);
  writeFileSync(join(folder, "table-questions.jsonl"), `${lines.filter(needsData).join("\n")}\n`);
  writeFileSync(join(folder, "place-questions.jsonl"), `${lines.filter((line) => !needsData(line)).join("\n")}\n`);
}
