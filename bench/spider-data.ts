// Spider's databases as SQLite files, and its execution accuracy.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "libsql";
import Papa from "papaparse";
import { encodeString } from "../src/parser/strings.ts";
import type { Result, TableJson } from "../src/runtime/results/result.ts";
import type { Json } from "../src/runtime/values/table.ts";

type Rows = readonly (readonly Json[])[];

export interface SpiderTable {
  readonly name: string;
  readonly file?: string;
  readonly columns: readonly { readonly name: string; readonly type: string }[];
  readonly primary_key: readonly string[];
  readonly foreign_keys: readonly { readonly column: string; readonly table: string; readonly references: string }[];
}

export interface SpiderQuestion {
  readonly id: string;
  readonly db: string;
  readonly question: string;
  readonly sql: string;
  readonly rows: Rows;
  readonly ordered: boolean;
}

/** The folder holds `spider-dev.jsonl`, `spider/schema.json` and `spider/DATABASE/TABLE.csv`. */
export function readSpider(folder: string): { schemas: Record<string, SpiderTable[]>; questions: SpiderQuestion[] } {
  const lines = readFileSync(join(folder, "spider-dev.jsonl"), "utf8").trim().split("\n");
  return {
    schemas: JSON.parse(readFileSync(join(folder, "spider/schema.json"), "utf8")),
    questions: lines.map((line) => JSON.parse(line)),
  };
}

const quoted = (name: string): string => (/^[a-z_]\w*$/i.test(name) ? name : `"${name}"`);

export function createStatement({ name, columns, primary_key, foreign_keys }: SpiderTable): string {
  const parts = [
    ...columns.map((column) => `${quoted(column.name)} ${column.type}`),
    ...(primary_key.length > 0 ? [`PRIMARY KEY (${primary_key.map(quoted).join(", ")})`] : []),
    ...foreign_keys.map((key) => `FOREIGN KEY (${key.column}) REFERENCES ${key.table}(${key.references})`),
  ];
  return `CREATE TABLE ${quoted(name)} (${parts.join(", ")});`;
}

/** A new SQLite file, deleted at exit, as a source's URL. */
export function sqliteSource(tables: readonly SpiderTable[], rowsOf: (table: SpiderTable) => Rows): string {
  const folder = mkdtempSync(join(tmpdir(), "stepline-spider-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const database = new Database(join(folder, "data.db"));
  database.exec("PRAGMA foreign_keys = OFF; BEGIN");
  for (const table of tables) {
    database.exec(createStatement(table));
    const insert = database.prepare(`INSERT INTO ${quoted(table.name)} VALUES (${table.columns.map(() => "?")})`);
    for (const row of rowsOf(table)) insert.run(row);
  }
  database.exec("COMMIT");
  database.close();
  return `sqlite:${join(folder, "data.db")}`;
}

export function csvRows(folder: string, db: string, { name }: SpiderTable): Rows {
  const text = readFileSync(join(folder, "spider", db, `${name}.csv`), "utf8");
  const { data } = Papa.parse<string[]>(text, { delimiter: ",", skipEmptyLines: true });
  return data.slice(1).map((row) => row.map((cell) => (cell === "" ? null : cell)));
}

export function queryProgram(source: string, sql: string): string {
  return `A=SQL(source=${encodeString(source)}, query=${encodeString(sql.replaceAll("{", "{{"))})`;
}

function rowsOf({ value, valueType }: Result): Rows {
  if (valueType === "table") return (value as TableJson).rows;
  return (Array.isArray(value) ? value : [value]).map((item) => [item]);
}

/** The same rows, in order where the gold query has one, under some order of the columns. */
export function givesGoldRows(result: Result, { rows: gold, ordered }: SpiderQuestion): boolean {
  if (result.status !== "ok" && result.status !== "empty") return false;
  const rows = rowsOf(result);
  if (rows.length !== gold.length || rows[0]?.length !== gold[0]?.length) return false;
  const plain = (cell: Json = null): Json => (typeof cell === "number" ? Number(cell.toPrecision(10)) : cell);
  const spelt = (table: Rows, columns: readonly number[]): string => {
    const lines = table.map((row) => JSON.stringify(columns.map((column) => plain(row[column]))));
    return (ordered ? lines : lines.sort()).join("\n");
  };
  const all = [...(gold[0] ?? []).keys()];
  const extend = (chosen: readonly number[]): boolean =>
    spelt(rows, chosen) === spelt(gold, all.slice(0, chosen.length)) &&
    (chosen.length === all.length || all.some((column) => !chosen.includes(column) && extend([...chosen, column])));
  return extend([]);
}
