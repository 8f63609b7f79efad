import { type CallContext, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { type Cell, type Column, numberOf, type RowRecord, type Table } from "../../../kit/values.ts";

/** Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. */
const CLASS_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000"];
const RANGE_COLOURS = ["#d6e6f4", "#9cc3e4", "#5b9bd0", "#2a6cb0", "#0b3c7a"];
const UNCLASSED = "#999999";
const RADIUS_PX = { min: 4, max: 24 };

const NAMED_COLOURS = [
  ["#d7301f", "red", "赤"],
  ["#0072b2", "blue", "青"],
  ["#009e73", "green", "緑"],
  ["#f0e442", "yellow", "黄"],
  ["#e69f00", "orange", "オレンジ"],
  ["#7b3294", "purple", "紫"],
  ["#cc79a7", "pink", "ピンク"],
  ["#000000", "black", "黒"],
  [UNCLASSED, "grey", "gray", "灰"],
] as const;

/** The colour that some text names, if it is one. */
export function fixedColour(text: string): string | undefined {
  const word = text.trim().toLowerCase().replace(/色$/, "");
  return /^#[0-9a-f]{6}$/.test(word) ? word : NAMED_COLOURS.find((names) => names.some((name) => name === word))?.[0];
}

/** The name of a column among a feature's properties. */
export function propertyOf(table: Table, name: string): string {
  const index = table.require(name);
  const { header, handle } = table.columns[index] as Column;
  return header && table.columns.findIndex((column) => column.header === header) === index ? header : handle;
}

/** A legend describes the rows that a result's map carries, so a stored table is never read whole. */
async function drawnCells(table: Table, name: string, context: CallContext): Promise<NonNullable<Cell>[]> {
  const rows = await table.rows({ columns: [table.require(name)], limit: context.limits.resultRows });
  return rows.map(([cell]) => cell ?? null).filter((cell) => cell !== null);
}

function isNumeric(table: Table, name: string): boolean {
  return ["integer", "number"].includes(table.columns[table.require(name)]?.type ?? "");
}

function sortedNumbers(cells: readonly Cell[]): number[] {
  return cells
    .flatMap((cell) => numberOf(cell) ?? [])
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
}

/** Quantiles of the distinct values, so that neither one outlier nor many ties wash the map out. */
function rangesOf(sorted: readonly number[]): RowRecord[] {
  const values = [...new Set(sorted)];
  const count = Math.min(values.length, RANGE_COLOURS.length);
  const start = (range: number): number => Math.floor((range * values.length) / count);
  return Array.from({ length: count }, (_, range) => ({
    min: values[start(range)] ?? null,
    max: values[start(range + 1) - 1] ?? null,
    color: RANGE_COLOURS[Math.round((count > 1 ? range / (count - 1) : 0.5) * (RANGE_COLOURS.length - 1))] ?? UNCLASSED,
  }));
}

export async function colourStyle(table: Table, name: string, context: CallContext): Promise<RowRecord> {
  const fixed = table.indexOf(name) < 0 ? fixedColour(name) : undefined;
  if (fixed) return { default: fixed };
  const [column, cells] = [propertyOf(table, name), await drawnCells(table, name, context)];
  if (isNumeric(table, name)) return { column, ranges: rangesOf(sortedNumbers(cells)), default: UNCLASSED };

  const counts = new Map<string, number>();
  for (const cell of cells) {
    const text = typeof cell === "object" ? JSON.stringify(cell) : String(cell);
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  if (counts.size > CLASS_COLOURS.length) {
    const crowded = messages(context.language).map.manyClasses(column, counts.size, CLASS_COLOURS.length);
    context.warn("many_classes", crowded);
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, CLASS_COLOURS.length);
  const classes = commonest.map(([value], index) => ({ value, color: CLASS_COLOURS[index] ?? UNCLASSED }));
  return { column, classes, default: UNCLASSED };
}

export async function sizeStyle(table: Table, name: string, context: CallContext): Promise<RowRecord> {
  const cells = await drawnCells(table, name, context);
  const numbers = sortedNumbers(cells);
  if (numbers.length < cells.length) {
    throw new StepError(`\`size\` needs a column of numbers, and \`${name}\` holds other values.`, {
      code: "invalid_argument",
    });
  }
  return { column: propertyOf(table, name), min: numbers[0] ?? null, max: numbers.at(-1) ?? null, radius: RADIUS_PX };
}
