// Grows 40 WikiTableQuestions tables past 2,000 rows, and writes a set with one question on each.
// Each cell is drawn from its own column. The questions follow templates, and plain JavaScript computes the answers.
// Usage: npx tsx bench/grow-tables.ts DATA_FOLDER OUT.jsonl
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "./seeded.ts";

const TABLES = 40;

/** A row as the questions see it: its entry number, one column of names and one of whole numbers. */
interface Fact {
  readonly entry: string;
  readonly name: string;
  readonly amount: number;
}

interface Asked {
  readonly facts: readonly Fact[];
  readonly names: string;
  readonly amounts: string;
  /** A row drawn at random, and the rows that share its name. */
  readonly one: Fact;
  readonly alike: readonly Fact[];
}

const total = (facts: readonly Fact[]): number => facts.reduce((sum, { amount }) => sum + amount, 0);

/** Nothing when two names tie. */
function best(facts: readonly Fact[], measure: (group: readonly Fact[]) => number): string | undefined {
  const [first, second] = [...new Set(facts.map(({ name }) => name))]
    .map((name) => ({ name, size: measure(facts.filter((fact) => fact.name === name)) }))
    .sort((a, b) => b.size - a.size);
  return first?.size === second?.size ? undefined : first?.name;
}

const TEMPLATES: readonly ((asked: Asked) => [string, string | number | undefined])[] = [
  ({ names, one, alike }) => [`how many entries have exactly "${one.name}" as their ${names}?`, alike.length],
  ({ names, amounts, one, alike }) => [`what is the total ${amounts} where ${names} is "${one.name}"?`, total(alike)],
  ({ names, amounts, facts }) => [`which ${names} has the highest total ${amounts}?`, best(facts, total)],
  ({ names, one }) => [`what is the ${names} of entry ${one.entry}?`, one.name],
  ({ names, facts }) => [`which ${names} appears most often?`, best(facts, ({ length }) => length)],
  ({ amounts, one, facts }) => [
    `how many entries have ${amounts} of at least ${one.amount}?`,
    facts.filter(({ amount }) => amount >= one.amount).length,
  ],
  ({ names, one, alike }) => [`which entry is the last one listed with ${names} "${one.name}"?`, alike.at(-1)?.entry],
  ({ names, amounts, one, alike }) => [
    `how many entries with ${names} "${one.name}" have ${amounts} below ${one.amount + 1}?`,
    alike.filter(({ amount }) => amount <= one.amount).length,
  ],
];

const [folder, out] = process.argv.slice(2);
if (!folder || !out) throw new Error("Name the folder of wikitq-dev.jsonl, then the file to write.");
const upTo = seeded(11);
const cases: string[] = [];
const used = new Set<string>();
for (const line of readFileSync(join(folder, "wikitq-dev.jsonl"), "utf8").trim().split("\n")) {
  const { table_id: id, title, table } = JSON.parse(line);
  const header: string[] = table.header;
  const rows: string[][] = table.rows.filter((row: string[]) => !row.some((cell) => /total/i.test(cell)));
  if (cases.length === TABLES || used.has(id) || new Set([...header, "Entry"]).size <= header.length) continue;
  const columnOf = (shape: RegExp, unwanted: RegExp): number =>
    header.findIndex((name, at) => {
      const cells = rows.map((row) => row[at] ?? "");
      const fits = /^[a-z][a-z ]+$/i.test(name) && !unwanted.test(name) && cells.every((cell) => shape.test(cell));
      return fits && new Set(cells).size >= 4;
    });
  const nameAt = columnOf(/^\p{L}[\p{L} .'-]+$/u, /note/i);
  const amountAt = columnOf(
    /^(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)$/,
    /year|season|rank|pos|place|week|round|^no|pick|game$/i,
  );
  if (nameAt < 0 || amountAt < 0) continue;
  const grown = Array.from({ length: 2_001 + upTo(1_000) }, (_, index) => [
    `E${10_001 + index}`,
    ...header.map((_, at) => rows[upTo(rows.length)]?.[at] ?? ""),
  ]);
  const facts = grown.map(([entry = "", ...cells]) => ({
    entry,
    name: cells[nameAt] ?? "",
    amount: Number(cells[amountAt]?.replaceAll(",", "")),
  }));
  const one = facts[upTo(facts.length)] as Fact;
  const alike = facts.filter(({ name }) => name === one.name);
  const [names, amounts] = [nameAt, amountAt].map((at) => `"${header[at]}"`) as [string, string];
  const [question, answer] = TEMPLATES[cases.length % TEMPLATES.length]?.({ facts, names, amounts, one, alike }) ?? [];
  if (answer === undefined) continue;
  used.add(id);
  const grownTable = { header: ["Entry", ...header], rows: grown };
  cases.push(JSON.stringify({ id, question, title, answers: [String(answer)], table: grownTable }));
}
if (cases.length < TABLES) throw new Error(`Only ${cases.length} tables have a column of names and one of numbers.`);
writeFileSync(out, `${cases.join("\n")}\n`);
