import type { Result, TableJson } from "../runtime/results/result.ts";
import type { Json, Row } from "../runtime/values/table.ts";

const MOST_ROWS = 100;
const MOST_CHARACTERS = 20_000;

/** What another model needs of a Result. It leaves out the trace and the map, and says where it cut the value. */
export function digest(result: Result): Record<string, unknown> {
  const { status, program, attributions, error } = result;
  const { value, cut } = shortened(result);
  const warnings = [...result.warnings, ...(cut ? [{ code: "value_truncated", message: cut }] : [])];
  return {
    status,
    answer: result.answer.length > MOST_CHARACTERS ? `${beginning(result.answer)}…` : result.answer,
    ...(result.choices && { choices: result.choices }),
    value,
    ...(result.display?.links.length ? { links: result.display.links } : {}),
    program,
    ...(warnings.length > 0 && { warnings }),
    ...(attributions.length > 0 && { attributions }),
    ...(error && { error }),
  };
}

const beginning = (text: string): string => text.slice(0, MOST_CHARACTERS).replace(/\p{Cs}$/u, "");

function shortened({ value, valueType }: Result): { value: Json; cut?: string } {
  if (valueType === "table") return shortTable(value as TableJson);
  if (Array.isArray(value)) {
    const items = thoseThatFit(value);
    return {
      value: items,
      cut: items.length < value.length ? firstOf(items.length, value.length, "items") : undefined,
    };
  }
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (text.length <= MOST_CHARACTERS) return { value };
  return { value: beginning(text), cut: firstOf(MOST_CHARACTERS, text.length, "characters") };
}

function shortTable({ header, columns, rows, rowCount }: TableJson): { value: Json; cut?: string } {
  // One route's line can be longer than all the other cells together.
  const withoutShapes = (row: Row): Row =>
    row.map((cell, index) => (cell && columns[index]?.type === "geometry" ? "(geometry)" : cell));
  const kept = thoseThatFit(rows.slice(0, MOST_ROWS).map(withoutShapes));
  const truncated = kept.length < rowCount;
  return {
    value: { header, columns, rows: kept, rowCount, truncated },
    cut: truncated ? firstOf(kept.length, rowCount, "rows") : undefined,
  };
}

function thoseThatFit<Item extends Json>(items: readonly Item[]): Item[] {
  let room = MOST_CHARACTERS;
  return items.slice(0, MOST_ROWS).filter((item) => {
    room -= JSON.stringify(item).length;
    return room >= 0;
  });
}

const firstOf = (shown: number, all: number, what: string): string =>
  `The value shows the first ${shown} of ${all} ${what}. Ask for a total, or for fewer.`;
