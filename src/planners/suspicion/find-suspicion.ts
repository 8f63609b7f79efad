import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { FinishedLine } from "../../runtime/executing/outcome.ts";
import type { Run } from "../../runtime/executing/run.ts";
import { type Conclusion, isEmpty } from "../../runtime/results/build-result.ts";
import { redact } from "../../runtime/results/redact.ts";
import { quoteCell } from "../../runtime/values/pipe-table.ts";
import { Table } from "../../runtime/values/table.ts";
import type { Value } from "../../runtime/values/value.ts";
import { DIALECTS, quoteText } from "../../sql/dialects.ts";
import { tokenize } from "../../sql/lexer.ts";
import { foldCase } from "../../text/fold.ts";
import {
  type Comparison,
  comparisonsIn,
  isSameName,
  lastPart,
  type NamedTable,
  tablesIn,
  unquoted,
} from "./comparisons.ts";
import { isAlike, isInOtherScript } from "./likeness.ts";
import { type Probe, sourceProbes, tableProbe } from "./probes.ts";

const MAX_COMPARISONS = 6;
const MAX_TABLES = 4;
const MAX_OTHER_COLUMNS = 30;
const CELLS_READ = 200;
const CELLS_SHOWN = 12;
/** Enough for every prefecture or state, among which a translation has to be found. */
const TRANSLATIONS_SHOWN = 50;
const LONGEST_CELL = 40;

/** A line that found nothing because it asks for a text that the data may spell another way. */
export interface Suspicion {
  /** The line's position, from 0. */
  readonly position: number;
  readonly column: string;
  readonly text: string;
  /** What the data really holds. */
  readonly report: string;
}

/** No rows, or the one row of zeros and blanks that totals over no rows give. */
function foundNothing(value: Value): boolean {
  if (isEmpty(value)) return true;
  return value instanceof Table && value.rowCount === 1 && (value.head[0] ?? []).every((cell) => !cell);
}

/**
 * Looks into the lines that found nothing. That a text is absent is no ground for suspicion, or no filter could come up
 * empty: the data must also hold something like it, hold it in another column, or be written in other letters.
 */
export async function findSuspicion(
  run: Run,
  lines: readonly FinishedLine[],
  from = 0,
): Promise<Suspicion | undefined> {
  const variables = new Map(run.input.variables);
  for (const [position, { line, outcome }] of lines.entries()) {
    if (position >= from && outcome.status === "ok" && !outcome.end && foundNothing(outcome.value)) {
      const dialect = run.services.sources?.find(({ name }) => name === sourceOf(line))?.dialect;
      const tokens = tokenize(
        sqlOf(line),
        DIALECTS.find(({ name }) => name === dialect),
      );
      const namesAreText = outcome.notes?.warnings.some(({ code }) => code === "quoted_text") ?? false;
      for (const comparison of comparisonsIn(tokens, namesAreText).slice(0, MAX_COMPARISONS)) {
        const report = await examine(comparison, await probesOf(run, line, tablesIn(tokens), comparison, variables));
        if (!report) continue;
        const { column, text } = comparison;
        return { position, column: unquoted(column), text, report: redact(report, run.services.secrets) };
      }
    }
    variables.set(line.call.variable, outcome.value);
  }
  return undefined;
}

/** Tells the user of a text that the data lacks, whether the program still asks for it or the model chose another. */
export function suspicionWarning(suspicion: Suspicion, { lines }: Conclusion): { code: string; message: string } {
  const isStillAsked = lines
    .flatMap(({ line }) => comparisonsIn(tokenize(sqlOf(line)), true))
    .some(({ column, text }) => unquoted(column) === suspicion.column && text === suspicion.text);
  if (isStillAsked) return { code: "no_such_value", message: suspicion.report };
  const message = `No row has ${quoteCell(suspicion.text)} in ${suspicion.column}, so the model changed that condition.`;
  return { code: "condition_changed", message };
}

function sqlOf(line: CheckedLine): string {
  return line.arguments
    .flatMap(({ parameter, expression }) =>
      parameter?.kind === "sql" && expression.kind === "text" ? expression.value : [],
    )
    .join("\n");
}

function sourceOf(line: CheckedLine): unknown {
  return line.arguments.find(({ parameter }) => parameter?.name === "source")?.literal;
}

/** The tables that the column may belong to. */
async function probesOf(
  run: Run,
  line: CheckedLine,
  named: readonly NamedTable[],
  { qualifier, column }: Comparison,
  variables: ReadonlyMap<string, Value>,
): Promise<Probe[]> {
  const meant = named.filter(
    ({ name, alias }) => isSameName(alias, qualifier) || isSameName(lastPart(name), qualifier),
  );
  const source = sourceOf(line);
  if (typeof source === "string") {
    const names = new Set((meant.length > 0 ? meant : named).map(({ name }) => name));
    return sourceProbes(run, source, [...names].slice(0, MAX_TABLES), column);
  }
  return [...new Set([...line.uses, ...line.reads])].flatMap((variable) => {
    const table = variables.get(variable);
    if (!(table instanceof Table) || table.indexOf(unquoted(column)) < 0) return [];
    const isMeant = meant.length === 0 || meant.some(({ name }) => isSameName(name, variable));
    return isMeant ? tableProbe(run, table) : [];
  });
}

async function examine(comparison: Comparison, probes: readonly Probe[]): Promise<string | undefined> {
  const { column, condition, text } = comparison;
  const lacking: Probe[] = [];
  for (const probe of probes) {
    const found = await probe.rows(`SELECT 1 AS found FROM ${probe.from} WHERE ${condition} LIMIT 1`);
    if (found?.length) return undefined;
    if (found) lacking.push(probe);
  }
  for (const probe of lacking) {
    const evidence = (await otherSpellings(comparison, probe)) ?? (await otherColumn(comparison, probe));
    if (evidence) return `No row has ${quoteCell(text)} in ${unquoted(column)}. ${evidence}`;
  }
  return undefined;
}

async function otherSpellings({ column, text, isPattern }: Comparison, probe: Probe): Promise<string | undefined> {
  const cellsWhere = async (condition: string): Promise<string[]> => {
    const rows = await probe.rows(
      `SELECT DISTINCT ${column} FROM ${probe.from} WHERE ${condition} LIMIT ${CELLS_READ}`,
    );
    return (rows ?? []).flatMap(([cell]) => (typeof cell === "string" || typeof cell === "number" ? String(cell) : []));
  };
  const some = await cellsWhere(`${column} IS NOT NULL`);
  // Only letters and digits go into the pattern, so it needs no escaping in any dialect.
  const pattern = (foldCase(text).match(/[\p{L}\p{N}]+/gu) ?? []).join("%");
  const isWhole = some.length < CELLS_READ;
  const containing = isWhole ? [] : await cellsWhere(`lower(${column}) LIKE '%${pattern}%'`);
  const wanted = isPattern ? text.replaceAll("%", "") : text;
  const alike = [...new Set([...containing, ...some])].filter((cell) => isAlike(wanted, cell));
  if (alike.length > 0) return `The nearest values there: ${listOf(alike, CELLS_SHOWN)}.`;
  return isInOtherScript(wanted, some) ? `It holds: ${listOf(some, TRANSLATIONS_SHOWN)}.` : undefined;
}

async function otherColumn({ text, isPattern }: Comparison, probe: Probe): Promise<string | undefined> {
  const columns = probe.textColumns.slice(0, MAX_OTHER_COLUMNS);
  if (columns.length < 2 || /^[\d\s.,%-]*$/.test(text)) return undefined;
  const test = `${isPattern ? "LIKE" : "="} ${quoteText(text)}`;
  const counts = columns.map((column) => `count(CASE WHEN ${column} ${test} THEN 1 END)`);
  const [found = []] = (await probe.rows(`SELECT ${counts.join(", ")} FROM ${probe.from}`)) ?? [];
  const holder = columns[found.findIndex(Boolean)];
  return holder && `The column ${unquoted(holder)} has it.`;
}

function listOf(cells: readonly string[], most: number): string {
  const shown = cells.toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1)).slice(0, most);
  return `${shown.map((cell) => quoteCell(cell, LONGEST_CELL)).join(", ")}${cells.length > most ? " and more" : ""}`;
}
