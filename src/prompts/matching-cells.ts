import { StepError } from "../runtime/errors.ts";
import type { Run } from "../runtime/executing/run.ts";
import { SqlText } from "../runtime/sql.ts";
import { quoteCell } from "../runtime/values/pipe-table.ts";
import type { Table } from "../runtime/values/table.ts";
import { foldCase } from "../text/fold.ts";
import { wordsOf } from "./words.ts";

const MAX_MATCHES = 5;
const MAX_COLUMNS = 30;
const CANDIDATES_A_COLUMN = 50;
/** Longer cells are prose, which shares a word with any question. */
const LONGEST_CELL = 80;
const SEARCH_MS = 3_000;
const COMMON = new Set(
  "the and for that this with from what which who how many much was were did does are has have had than more most not".split(
    " ",
  ),
);

const isTelling = (word: string): boolean =>
  /^[a-z]/.test(word) ? word.length > 2 && !COMMON.has(word) : word.length > 1;

/** The cells that the question seems to mention, so that a model spells them as the table does, whatever its size. */
export async function matchingCells(table: Table, question: string, run: Run): Promise<string[]> {
  return (await cellsLike(table, question, run)).map(({ handle, cell }) => `${handle} = ${quoteCell(cell)}`);
}

export async function cellsLike(table: Table, question: string, run: Run): Promise<{ handle: string; cell: string }[]> {
  const asked = foldCase(question);
  const words = new Set(wordsOf(question).filter(isTelling));
  const columns = [...table.columns.entries()].filter(([, { type }]) => type === "text").slice(0, MAX_COLUMNS);
  if (columns.length === 0 || words.size === 0) return [];
  const candidates = table.storage
    ? await searchStored(
        table,
        columns.map(([, { handle }]) => handle),
        [...words],
        run,
      )
    : columns.flatMap(([index, { handle }]) =>
        [...new Set(table.head.map((row) => row[index]))].map((cell) => [handle, cell] as const),
      );

  return candidates
    .flatMap(([handle, cell]) => {
      if (typeof cell !== "string" || cell.length > LONGEST_CELL) return [];
      const own = wordsOf(cell).filter(isTelling);
      const shared = own.filter((word) => words.has(word)).length;
      const score = shared === 0 ? 0 : shared / own.length + (asked.includes(foldCase(cell)) ? 1 : 0);
      return score >= 0.3 ? { handle: String(handle), cell, score } : [];
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_MATCHES);
}

async function searchStored(
  table: Table,
  handles: readonly string[],
  words: readonly string[],
  run: Run,
): Promise<readonly (readonly unknown[])[]> {
  // Words and handles hold only letters, digits and `_`, so they are safe in a pattern and in quotes.
  const pattern = { name: "WORDS", value: words.join("|") };
  const parts = handles.flatMap((handle, index) => [
    `${index > 0 ? " UNION ALL " : ""}(SELECT '${handle}' AS handle, cell FROM (SELECT DISTINCT "${handle}" AS cell FROM data `,
    `WHERE length("${handle}") <= ${LONGEST_CELL} AND regexp_matches("${handle}", `,
    pattern,
    ", 'i')) ORDER BY length(regexp_extract_all(lower(cell), ",
    pattern,
    `)) DESC, length(cell), cell LIMIT ${CANDIDATES_A_COLUMN})`,
  ]);
  try {
    const found = await run.sql.query(
      new SqlText(parts),
      { data: table },
      { signal: run.signal, timeoutMs: SEARCH_MS },
    );
    return await found.rows();
  } catch (error) {
    run.signal.throwIfAborted();
    // The matches are only a hint, so a table too large to search in time is described without them.
    if (error instanceof StepError && error.code === "budget_exceeded") return [];
    throw error;
  }
}
