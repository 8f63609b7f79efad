import type { StepContext } from "../../kit/steps.ts";
import { decimalResult } from "../../kit/text.ts";
import { isList, pipeTable, Table, toJson, type Value } from "../../kit/values.ts";

export const MAX_ROWS = 200;
export const MAX_CHARACTERS = 12_000;
const LONGEST_CELL = 2_000;

/** What the model reads, and the figures that follow from it: each table's count, totals and averages. */
export interface Reading {
  readonly text: string;
  readonly totals: readonly number[];
}

/** Several tables share the room, and what a small one leaves goes to the larger. */
export async function readingOf(data: Value, context: StepContext): Promise<Reading> {
  const parts = isList(data) && data.some((item) => item instanceof Table) ? data : [data];
  const sizeOf = (part: Value): number => (part instanceof Table ? part.rowCount * part.columns.length : 0);
  const smallestFirst = [...parts.entries()].sort(([, a], [, b]) => sizeOf(a) - sizeOf(b));
  const readings: Reading[] = [];
  let room = MAX_CHARACTERS;
  for (const [done, [index, part]] of smallestFirst.entries()) {
    const reading = await readingOfOne(part, Math.floor(room / (parts.length - done)), context);
    room = Math.max(0, room - reading.text.length);
    readings[index] = reading;
  }
  return {
    text: readings.map(({ text }, index) => (parts.length > 1 ? `Part ${index + 1}:\n${text}` : text)).join("\n\n"),
    totals: readings.flatMap(({ totals }) => totals),
  };
}

async function readingOfOne(data: Value, room: number, context: StepContext): Promise<Reading> {
  const cut = (what: string): void =>
    context.warn("data_cut", `The model read only ${what}. Filter or group the data first.`, { partial: true });
  if (!(data instanceof Table)) {
    const text = JSON.stringify(await toJson(data, MAX_ROWS));
    if (text.length > room) cut(`the first ${room} characters`);
    return { text: text.slice(0, room).replace(/\p{Cs}$/u, ""), totals: [] };
  }
  const columns = data.columns.flatMap(({ type }, index) => (type === "geometry" ? [] : index));
  const headers = columns.map((index) => {
    const unit = data.columns[index]?.unit;
    return (data.columns[index]?.header || (data.handles[index] ?? "")) + (unit ? ` (${unit})` : "");
  });
  const rows = await data.rows({ limit: MAX_ROWS, columns });
  let size = 0;
  const kept = pipeTable(headers, rows, LONGEST_CELL)
    .split("\n")
    .filter((line, index) => {
      size += line.length;
      return index < 2 || size <= room;
    });
  if (kept.length <= data.rowCount) cut(`the first ${kept.length - 1} of ${data.rowCount} rows`);
  const totals = columns.flatMap((_, at) => {
    const figures = rows.map((row) => row[at]).filter((cell) => typeof cell === "number");
    const sum = figures.reduce((total, figure) => decimalResult("+", total, figure), 0);
    return figures.length > 1 ? [sum, sum / figures.length] : [];
  });
  return { text: kept.join("\n"), totals: [data.rowCount, ...totals] };
}
