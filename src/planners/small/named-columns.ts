import type { Table } from "../../runtime/values/table.ts";
import { repeatedIn } from "./columns.ts";
import { textsOf } from "./mentions.ts";
import type { Reading } from "./reading.ts";

/** Those of the handles that the question names, the nearest to a position first. */
export function mentioned(handles: readonly string[], { columns }: Reading, at = 0): string[] {
  const gap = ({ start, end }: { start: number; end: number }): number => Math.max(start - at, at - end);
  const found = columns.filter(({ value }) => handles.includes(value)).sort((a, b) => gap(a) - gap(b));
  return [...new Set(found.map(({ value }) => value))];
}

/** The named columns that no bound has a claim on. A cue's own comes first: after it in English, and before it in Japanese. */
export function unbounded(handles: readonly string[], reading: Reading, at = 0): string[] {
  const bounded = reading.bounds.flatMap((bound) =>
    bound.axis || (bound.metres && reading.measures) ? [] : mentioned(handles, reading, bound.at).slice(0, 1),
  );
  const columns = reading.columns.filter(({ start }) => start < at === reading.isJapanese);
  const named = [...mentioned(handles, { ...reading, columns }, at), ...mentioned(handles, reading, at)];
  return [...new Set(named)].filter((handle) => !bounded.includes(handle));
}

/** The columns to group by. One that was filtered on has a single value left. */
export function groupsOf(table: Table, { cells }: Reading): string[] {
  return repeatedIn(table).filter(
    (handle) =>
      cells.filter(({ column }) => column === handle).length !== 1 &&
      textsOf(table, table.indexOf(handle)).length !== 1,
  );
}
