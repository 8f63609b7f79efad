import { matchingCells } from "../../prompts/matching-cells.ts";
import { searchTerms } from "../../prompts/words.ts";
import type { Run } from "../../runtime/executing/run.ts";
import { givenTables } from "../../runtime/executing/start-variables.ts";
import type { Template } from "./template.ts";

/** Words that headers share with any question. */
const UNTELLING = /^(?:0|[a-z]{1,2}|the|and|for|per)$/;

export function hasTablesOf({ tables }: Template, run: Run): boolean {
  const given = givenTables(run.input);
  return Object.entries(tables).every(([name, handles]) =>
    handles.every((handle) => given.get(name)?.handles.includes(handle)),
  );
}

/** Whether words name a table at hand, a column or a cell. With a staff list, "Where is Florence?" may be about a row. */
export async function mayMeanTables(words: string, run: Run): Promise<boolean> {
  const asked = new Set(searchTerms(words).filter((term) => !UNTELLING.test(term)));
  for (const [name, table] of givenTables(run.input)) {
    const names = [name, ...table.columns.map(({ header }) => header)].join(" ").replaceAll("_", " ");
    if (searchTerms(names).some((term) => asked.has(term))) return true;
    if ((await matchingCells(table, words, run)).length > 0) return true;
  }
  return false;
}
