import type { SourceCall, SourceCatalogue, SourceColumn, SourceTable } from "../runtime/catalogue.ts";
import { StepError } from "../runtime/errors.ts";
import type { Run } from "../runtime/executing/run.ts";
import { quoteCell } from "../runtime/values/pipe-table.ts";
import { type Cell, Table } from "../runtime/values/table.ts";
import { foldCase } from "../text/fold.ts";
import { chooseTables } from "./choose-tables.ts";
import { tokensIn } from "./tokens.ts";
import { wordsOf } from "./words.ts";

export const TABLES_SHOWN = 10;
const COLUMNS_SHOWN = 40;
const SAMPLES_SHOWN = 2;
/** A column with no more values than this is shown with all of them. */
const FEW_VALUES = 4;
const LONGEST_SAMPLE = 30;
const LONGEST_COMMENT = 100;

export function sourceHeading(name: string, dialect?: string): string {
  return `Source "${name}"${dialect ? ` (${dialect})` : ""} has these tables, for SQL(source="${name}"):`;
}

/** The tables of each source that bear on the question, in `tokens` each. One that is down is named, and the others can still answer. */
export async function sourcesText(question: string, run: Run, tokens: number): Promise<string[]> {
  const { signal, input, services } = run;
  const call: SourceCall = {
    signal,
    timezone: input.timezone,
    now: input.now,
    limits: services.limits,
    warn: () => {},
  };
  const texts = (services.sources ?? []).map((source) =>
    sourceText(source, question, call, tokens).catch((error: unknown) => {
      signal.throwIfAborted();
      if (!(error instanceof StepError)) throw error;
      const { message } = error;
      if (!run.warnings.some((each) => each.message === message)) run.warnings.push({ code: error.code, message });
      return error;
    }),
  );
  const described = await Promise.all(texts);
  const [first] = described;
  const hasTables = [...input.variables.values()].some((value) => value instanceof Table);
  // With no data at all in sight, a model could only make up a query or decline, and either would hide the failure.
  if (first instanceof StepError && !hasTables && described.every((each) => each instanceof StepError)) throw first;
  return described.map((each, index) =>
    typeof each === "string" ? each : `Source "${services.sources?.[index]?.name}" cannot be reached now.`,
  );
}

async function sourceText(
  source: SourceCatalogue,
  question: string,
  call: SourceCall,
  tokens: number,
): Promise<string> {
  const all = await source.tables(call);
  const chosen = chooseTables(all, question, TABLES_SHOWN);
  const lines = await Promise.all(
    chosen.map(async (table) => tableLine(table, await source.samples(table, call), question)),
  );
  while (lines.length > 1 && tokensIn(lines.join("\n")) > tokens) lines.pop();
  const rest = all.length > lines.length ? [`(${all.length - lines.length} more tables)`] : [];
  return [sourceHeading(source.name, source.dialect), ...lines, ...rest].join("\n");
}

const oneLine = (name: string): string => name.replace(/\s/g, " ");
const remark = (comment: string | undefined): string =>
  comment ? ` /* ${quoteCell(comment, LONGEST_COMMENT)} */` : "";

function tableLine(table: SourceTable, samples: ReadonlyMap<string, readonly Cell[]>, question: string): string {
  const asked = new Set(wordsOf(question));
  const matters = ({ name, comment = "", isKey, references }: SourceColumn): number =>
    Number(Boolean(isKey || references) || wordsOf(`${name} ${comment}`).some((word) => asked.has(word)));
  const shown = new Set(table.columns.toSorted((a, b) => matters(b) - matters(a)).slice(0, COLUMNS_SHOWN));
  const columns = table.columns
    .filter((column) => shown.has(column))
    .map(({ name, type, comment, isKey, references }) => {
      const link = references ? ` references ${references.table}(${references.column})` : "";
      const values = references ? [] : examplesOf(samples.get(name) ?? [], question);
      const examples =
        values.length > 0 ? ` [${values.map((cell) => quoteCell(cell, LONGEST_SAMPLE)).join(", ")}]` : "";
      return oneLine(`${name} ${type}${isKey ? " key" : ""}${link}`) + examples + remark(comment);
    });
  const hidden = table.columns.length - shown.size;
  return `${oneLine(table.name)}(${columns.join(", ")}${hidden > 0 ? `, and ${hidden} more` : ""})${remark(table.comment)}`;
}

/** Values that the question mentions come first, so that the model spells them as the data does. Numbers say little. */
function examplesOf(values: readonly Cell[], question: string): readonly Cell[] {
  const texts = values.filter((cell) => typeof cell === "string");
  if (texts.length <= FEW_VALUES) return texts;
  const asked = new Set(wordsOf(question));
  const share = (text: string): number => {
    const words = wordsOf(text.slice(0, 4 * LONGEST_SAMPLE));
    return text.length > 1 && foldCase(question).includes(foldCase(text))
      ? 1
      : words.filter((word) => asked.has(word)).length / (words.length + 1);
  };
  const ranked = texts.map((text) => ({ text, share: share(text) })).sort((a, b) => b.share - a.share);
  return ranked.slice(0, SAMPLES_SHOWN).map(({ text }) => text);
}
