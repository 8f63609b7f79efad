import { encodeString } from "../../parser/strings.ts";
import { checkProgram } from "../../runtime/checking/checker.ts";
import { StepError } from "../../runtime/errors.ts";
import { invoke } from "../../runtime/executing/invoke.ts";
import { createContext } from "../../runtime/executing/line-context.ts";
import { LineNotes } from "../../runtime/executing/outcome.ts";
import type { Run } from "../../runtime/executing/run.ts";
import { type Row, Table } from "../../runtime/values/table.ts";
import type { Value } from "../../runtime/values/value.ts";
import { isSameName, lastPart } from "./comparisons.ts";

const PROBE_MS = 5_000;

/** A table that can be asked what it holds. */
export interface Probe {
  /** As a query names it. */
  readonly from: string;
  /** The columns of text whose values a model may be shown, as a query names them. */
  readonly textColumns: readonly string[];
  /** Gives `undefined` when the query fails, as it does for a column of another table. */
  rows(query: string): Promise<readonly Row[] | undefined>;
}

/** A probe is only a hint, so one that fails or is slow leaves the run as it was. */
function unlessFatal(run: Run, error: unknown): undefined {
  run.input.signal?.throwIfAborted();
  if (!(error instanceof StepError)) throw error;
}

async function rowsOf(run: Run, query: () => Promise<Value>): Promise<readonly Row[] | undefined> {
  try {
    const value = await run.within(query());
    return value instanceof Table ? await value.rows() : undefined;
  } catch (error) {
    return unlessFatal(run, error);
  }
}

export function tableProbe(run: Run, table: Table): Probe {
  const options = { signal: run.signal, timeoutMs: Math.min(PROBE_MS, run.services.limits.queryMs) };
  return {
    from: "data",
    textColumns: table.columns.filter(({ type }) => type === "text").map(({ handle }) => `"${handle}"`),
    rows: (query) => rowsOf(run, () => run.sql.query(query, { data: table }, options)),
  };
}

/**
 * Probes of those of a source's tables that have the column. A probe's findings go to the model, so it looks only at
 * columns that have samples: none when the operator turned those off, and never one that holds passwords.
 */
export async function sourceProbes(run: Run, name: string, named: readonly string[], column: string): Promise<Probe[]> {
  const source = run.services.sources?.find((each) => each.name === name);
  if (!source?.showsSamples) return [];
  const { timezone, now } = run.input;
  const call = { signal: run.signal, timezone, now, limits: run.services.limits, warn: () => {} };
  const probes = async (): Promise<Probe[]> => {
    const tables = await source.tables(call);
    const found: Probe[] = [];
    for (const from of named) {
      const table =
        tables.find((each) => each.name === from) ??
        tables.find((each) => isSameName(lastPart(each.name), lastPart(from)));
      const shown = table && (await source.samples(table, call));
      if (!table || !shown || ![...shown.keys()].some((each) => isSameName(each, column))) continue;
      const texts = table.columns.filter((each) => shown.has(each.name) && /char|text|string/i.test(each.type));
      found.push({ from, textColumns: texts.map((each) => each.name), rows: (query) => askSource(run, name, query) });
    }
    return found;
  };
  return probes().catch((error: unknown) => unlessFatal(run, error) ?? []);
}

/** Asks through an ordinary `SQL` line, so that the source's own guards apply. The line is no part of the program. */
async function askSource(run: Run, source: string, query: string): Promise<readonly Row[] | undefined> {
  const program = `A=SQL(source=${encodeString(source)}, query=${encodeString(query)})`;
  const [line] = checkProgram(program, run.services.registry, new Map()).lines;
  if (!line || line.signature.step.writes || run.signal.aborted) return undefined;
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(new StepError("The probe took too long.")), PROBE_MS);
  const notes = new LineNotes();
  const context = createContext(run, line.signature.step, {}, notes, { abort, onPin: undefined, shareEarly() {} });
  try {
    return await rowsOf(run, () => invoke(line, new Map(), run, context, notes));
  } finally {
    clearTimeout(timer);
    abort.abort();
  }
}
