import type { FinishedLine } from "../executing/outcome.ts";
import type { RunInput } from "../executing/run.ts";
import { type Column, Table } from "../values/table.ts";
import type { Value } from "../values/value.ts";
import { chartOf, isFigure, timeKindOf } from "./chart.ts";
import { type ChartOptions, type ChartSpec, MOST_POINTS } from "./chart-spec.ts";
import { meaningOf } from "./meaning.ts";

const FEWEST_TIMES = 3;
const MOST_MEASURES = 4;
const MOST_LINES = 10;
/** Figures further apart than this do not share an axis. */
const WIDEST_RATIO = 10;

/** The last chart that a line asked for, also inside a saved program. */
export function chartAskedFor(lines: readonly FinishedLine[]): ChartSpec | undefined {
  return lines.findLast(({ outcome }) => outcome.notes?.chart)?.outcome.notes?.chart;
}

/** The chart that the program asked for, or else a line when its value is a time series. */
export async function resultChart(
  value: Value,
  lines: readonly FinishedLine[],
  { language, timezone }: RunInput,
): Promise<ChartSpec | undefined> {
  const asked = chartAskedFor(lines);
  if (asked || !(value instanceof Table)) return asked;
  const options = await timeSeriesIn(value);
  let isWhole = true;
  const warn = (): void => {
    isWhole = false;
  };
  const chart = options && (await chartOf(value, options, { language, timezone, warn }));
  return isWhole ? chart : undefined;
}

/** A time series has a column of times, a few of figures, and at most one that names its lines. */
async function timeSeriesIn(table: Table): Promise<ChartOptions | undefined> {
  const { columns, rowCount, head } = table;
  if (rowCount < FEWEST_TIMES || rowCount > MOST_POINTS || columns.length > MOST_MEASURES + 2) return undefined;
  const isTime = (column: Column, index: number): boolean => {
    const cells = head.map((row) => row[index] ?? null);
    return cells.some((cell) => cell !== null) && timeKindOf(column, cells) !== undefined;
  };
  const [x, secondTime] = columns.filter(isTime);
  const others = columns.filter((column) => column !== x);
  const measures = others.filter((column) => isFigure(column) && meaningOf(column.handle).kind !== "label");
  const [color, secondLabel] = others.filter((column) => !measures.includes(column));
  const isPlace = others.some(({ handle, type }) => type === "geometry" || meaningOf(handle).kind === "coordinate");
  if (!x || secondTime || secondLabel || isPlace || measures.length === 0) return undefined;

  const times = await table.column(x.handle);
  const lineCount = color ? new Set(await table.column(color.handle)).size : 1;
  const timeCount = new Set(times).size;
  if (lineCount > MOST_LINES || timeCount < FEWEST_TIMES || rowCount <= (lineCount * timeCount) / 2) return undefined;
  const figures = await Promise.all(measures.map(async ({ handle }) => (await table.column(handle)).map(Number)));
  // The best three months are a ranking, and a line through them would pass for a trend.
  const order = times.map((time) => (isFigure(x) ? Number(time) : String(time)));
  if (!isSorted(order) && figures.some(isSorted)) return undefined;
  const [first = 0, ...sizes] = figures.map((each) => Math.max(...each.map(Math.abs)));
  const shareAxis = !color && sizes.every((size) => size < first * WIDEST_RATIO && first < size * WIDEST_RATIO);
  const y = measures.slice(0, shareAxis ? undefined : 1).map(({ handle }) => handle);
  return { x: x.handle, y, kind: "line", color: color?.handle };
}

function isSorted(items: readonly (number | string)[]): boolean {
  const pairs = items.slice(1).map((item, index) => [items[index] ?? item, item] as const);
  return pairs.every(([a, b]) => a <= b) || pairs.every(([a, b]) => a >= b);
}
