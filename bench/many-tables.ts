// How often the prompt holds every table that a Spider gold query reads, in one database of 500 tables. It needs no model.
// The others are 240 model-written office tables, and WikiTableQuestions' tables, named by their titles.
// Usage: npx tsx bench/many-tables.ts DATA_FOLDER
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createEngine, type Model } from "../src/index.ts";
import { SQLITE } from "../src/sql/dialects.ts";
import { tokenize } from "../src/sql/lexer.ts";
import { tableReferences } from "../src/sql/table-references.ts";
import { officeTables, tableOf } from "./office-tables.ts";
import { readSpider, sqliteSource } from "./spider-data.ts";

const TABLES = 500;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder of spider-dev.jsonl and wikitq-dev.jsonl.");
const { schemas, questions } = readSpider(folder);
const tables = new Map([...Object.values(schemas).flat(), ...officeTables].map((each) => [each.name, each]));
const nameOf = (text: string): string => `_${(text.toLowerCase().match(/[a-z]+/g) ?? []).join("_")}`;
for (const line of readFileSync(join(folder, "wikitq-dev.jsonl"), "utf8").trim().split("\n")) {
  if (tables.size === TABLES) break;
  const { title, table } = JSON.parse(line);
  const columns = [...new Set<string>(table.header.map(nameOf))].join(" ");
  tables.set(
    nameOf(title),
    tableOf(nameOf(title), columns, () => undefined),
  );
}

let prompt = "";
const model: Model = {
  name: "listener",
  async generate({ messages }) {
    prompt = messages.at(-1)?.content.toLowerCase() ?? "";
    return { text: 'A=DECLINE(reason="No.")' };
  },
};
const db = sqliteSource([...tables.values()].reverse(), () => []);
const engine = await createEngine({ model, sources: { db }, env: { STEPLINE_REUSE: "off" } });
let whole = 0;
for (const { id, question, sql } of questions) {
  prompt = "";
  await engine.ask(question);
  const needed = tableReferences(tokenize(sql, SQLITE), SQLITE).flat();
  const missing = [...new Set(needed)].filter((name) => !prompt.includes(`\n${name}(`));
  if (missing.length === 0) whole++;
  else console.log(`Miss ${id}: ${question} (${missing.join(", ")})`);
}
console.log(`Among ${tables.size} tables, ${whole} of ${questions.length} prompts hold every table needed.`);
await engine.close();
