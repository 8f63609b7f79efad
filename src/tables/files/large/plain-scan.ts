import { StepError } from "../../../runtime/errors.ts";
import { Table } from "../../../runtime/values/table.ts";
import { quoteText } from "../../../sql/dialects.ts";
import { EMPTY_MARKS, MISSING_MARKS } from "../../cells/column-census.ts";
import { type ColumnPlan, type Conventions, planColumns } from "../../cells/column-plan.ts";
import type { WorkspaceSession } from "../../sql/workspace.ts";
import { mayBeUnlabelledTotal } from "../total-rows.ts";
import { censusOf, mixedWarnings, type TypedTable, unitsOf } from "../typed-table.ts";
import { trialCast, whenPlain } from "./cell-sql.ts";
import { readCsvCall, type Sample } from "./sample.ts";
import { columnAt, isAmong } from "./sql-text.ts";

const MISFIT = "error('A cell needs the full rules.')";

/**
 * Reads a file in one pass, with the types of its first and last rows. Every cell is checked on the way, and the first
 * that could change the outcome gives `undefined`, as does any fault in the file.
 */
export async function scanPlainly(
  sample: Sample,
  conventions: Conventions,
  session: WorkspaceSession,
): Promise<TypedTable | undefined> {
  const { names, body, header } = sample.layout;
  const hasMargin = names.some((name, position) => !name && body.every(({ cells }) => !cells[position]));
  const mayEndInTotal = mayBeUnlabelledTotal((sample.tail.at(-1) ?? body.at(-1))?.cells ?? []);
  if (sample.notes.length > 0 || hasMargin || mayEndInTotal) return undefined;
  const censuses = censusOf(
    [...body, ...sample.tail].map(({ cells }) => cells),
    names.length,
  );
  // Later rows could settle these either way.
  const isOpen = censuses.some(
    ({ orderedCells, markedCells, marks }) => orderedCells.size > 0 || (markedCells.either && marks.size > 1),
  );
  if (isOpen || censuses.some((census) => census.marks.size > 0 && census.hasValues && !census.isNumeric))
    return undefined;
  const { plans, warnings } = planColumns(names, censuses, conventions);
  warnings.push(
    ...mixedWarnings(
      names,
      body.map(({ cells }) => cells),
      censuses,
      plans,
    ),
  );

  const selected = plans.map((plan, position) => {
    const cell = columnAt(position);
    const isEmpty = isAmong(cell, plan.type === "text" ? EMPTY_MARKS : [...EMPTY_MARKS, ...MISSING_MARKS]);
    const plain = censuses[position]?.hasValues ? whenPlain(cell, plan, `${cell}_cast`) : "";
    return `CASE ${plain} WHEN ${cell} IS NULL OR ${isEmpty} THEN NULL ELSE ${MISFIT} END AS ${cell}`;
  });
  // Among columns of text alone, a repeated header would pass every test.
  const repeats = plans.some(({ type }) => type !== "text")
    ? []
    : header.map(({ cells }) => `c0 = ${quoteText(String(cells[0]))}`);
  const checks = [
    `coalesce(${plans.map((_, position) => columnAt(position)).join(", ")}) IS NULL THEN false`,
    ...repeats.map((test) => `${test} THEN ${MISFIT}`),
  ];
  // Within a CASE, DuckDB would cast a cell anew each time that it is named.
  const casts = plans.map(
    (plan, position) => `${trialCast(columnAt(position), plan) ?? "NULL"} AS ${columnAt(position)}_cast`,
  );
  const rows = `SELECT *, ${casts.join(", ")} FROM ${readCsvCall(sample, names.length, "null_padding = false")}
    WHERE CASE WHEN ${checks.join(" WHEN ")} ELSE true END`;
  const query = `SELECT ${selected.join(", ")} FROM (${rows})`;
  try {
    const table = await session.scanFile(sample.path, query);
    const units = unitsOf(plans, sample.layout.units);
    return { table: renamed(table, names, plans), warnings, setAside: [], units };
  } catch (error) {
    if (error instanceof StepError && error.code === "sql_error") return undefined;
    throw error;
  }
}

export function renamed(table: Table, names: readonly string[], plans: readonly ColumnPlan[]): Table {
  const columns = plans.map(({ type }, position) => ({ header: names[position] ?? "", type }));
  return new Table(columns, table.storage ?? table.head);
}
