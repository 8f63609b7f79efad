import type { Json } from "../runtime/values/table.ts";

/** An answer as WikiTableQuestions compares it. */
interface Item {
  readonly text: string;
  readonly number?: number;
  /** Year, month and day, with NaN for a part that is unknown. */
  readonly date?: string;
}

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const DATE = /^(\d+|xx|xxxx)-(0?[1-9]|1[0-2]|xx)-(0?[1-9]|[12]\d|3[01]|xx)$/i;
const TRAILING_NOTE = /(?:(?<!^)\[[^\]]*\]|\[\d+\]|[•♦†‡*#+]|(?<!^) \([^)]*\))$/;

function normalise(original: string): string {
  let text = original
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .replace(/[‘’`]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐‑‒–—−]/g, "-");
  for (let before = ""; text !== before; ) {
    before = text;
    text = text
      .trim()
      .replace(TRAILING_NOTE, "")
      .replace(/^"([^"]*)"$/, "$1");
  }
  return text.replace(/\.$/, "").replace(/\s+/g, " ").toLowerCase().trim();
}

function itemOf(original: string, canon = original): Item {
  const text = normalise(original);
  if (NUMBER.test(canon.trim())) return { text, number: Number(canon) };
  const parts = DATE.exec(canon.trim())?.slice(1).map(Number) ?? [];
  if (parts.every(Number.isNaN)) return { text };
  return parts.slice(1).every(Number.isNaN) ? { text, number: parts[0] } : { text, date: parts.join("/") };
}

function distinct(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [item.number ?? item.date ?? `"${item.text}`, item])).values()];
}

function matches(a: Item, b: Item): boolean {
  if (a.text === b.text || (a.date !== undefined && a.date === b.date)) return true;
  return a.number !== undefined && b.number !== undefined && Math.abs(a.number - b.number) < 1e-6;
}

function spell(cell: Json): string {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return typeof cell === "string" ? cell : JSON.stringify(cell);
}

/** Denotation accuracy: the same items in any order. `canon` gives the gold answers as numbers and dates. */
export function sameDenotation(cells: readonly Json[], answers: readonly string[], canon?: readonly string[]): boolean {
  const wanted = distinct(answers.map((answer, index) => itemOf(answer, canon?.[index])));
  const got = distinct(cells.map((cell) => itemOf(spell(cell))));
  return wanted.length === got.length && wanted.every((item) => got.some((other) => matches(item, other)));
}
