import { messages } from "../../messages/index.ts";
import { timeText } from "../../text/time-text.ts";
import { RunStopped } from "../errors.ts";
import { errorOf, type FinishedLine, reportOf } from "../executing/outcome.ts";
import type { Run } from "../executing/run.ts";
import type { Wording } from "../steps/step.ts";
import { toJson } from "../values/json.ts";
import { Table } from "../values/table.ts";
import { isList, typeOfValue, type Value } from "../values/value.ts";
import { answerText } from "./answer-text.ts";
import { isMappable, rowsLeftOff, toGeoJson } from "./geojson.ts";
import { meaningOf } from "./meaning.ts";
import { redact } from "./redact.ts";
import type { Attempt, Result, RunError, Status, Warning } from "./result.ts";
import { Writer } from "./writer.ts";

/** What came of a run: the program that counts, and how it went. */
export interface Conclusion {
  readonly program: string;
  readonly strategy: string | null;
  readonly lines: readonly FinishedLine[];
  readonly attempts: readonly Attempt[];
  /** Takes the place of the failing line's error, and is the only one when nothing ran. */
  readonly error?: RunError;
  /** The planner knows the program to be incomplete. */
  readonly partial?: boolean;
}

export function isEmpty(value: Value): boolean {
  return value === null || (value instanceof Table ? value.rowCount === 0 : isList(value) && value.length === 0);
}

export async function buildResult(run: Run, conclusion: Conclusion): Promise<Result> {
  const { program, strategy, lines, attempts } = conclusion;
  const { secrets, limits } = run.services;
  const ending = lines.find(({ outcome }) => outcome.end);
  const error = conclusion.error ?? (ending && errorOf(ending, secrets));
  const stop = ending?.outcome.end instanceof RunStopped ? ending.outcome.end : undefined;

  let source = error || stop ? undefined : lines.at(-1);
  while (source?.outcome.passedOn) source = source.outcome.passedOn;
  const value = error || stop ? null : (lines.at(-1)?.outcome.value ?? null);

  let status: Status = isEmpty(value) ? "empty" : "ok";
  if (conclusion.partial || lines.some(({ outcome }) => outcome.notes?.partial)) status = "partial";
  status = error ? "failed" : (stop?.status ?? status);

  const lineWarnings = lines.flatMap(({ line, outcome }) =>
    (outcome.notes?.warnings ?? []).map(({ partial: _partial, about = [], text, ...warning }) => ({
      ...warning,
      ...(text && { text: typeof text === "string" ? text : text(about) }),
      line: line.call.at.line,
    })),
  );
  const attributions = lines.flatMap(({ outcome }) => outcome.notes?.attributions ?? []);
  const mapped = isMappable(value) ? [value] : isEmpty(value) ? [] : (source?.outcome.notes?.consumed ?? []);
  // MAP gives this warning itself.
  const isTold = lineWarnings.some(({ code }) => code === "map_truncated");
  const mapWarnings = isTold ? [] : cutMapWarnings(mapped, limits.resultRows, run.input.language);
  const failure = error && messages(run.input.language).answer.failed(error.message);
  return {
    status,
    answer: failure ?? stop?.message ?? wording(value, source, status, run),
    value: await toJson(value, limits.resultRows),
    valueType: typeOfValue(value),
    program,
    strategy,
    steps: lines.map((line) => reportOf(line, secrets)),
    attempts,
    geojson: await toGeoJson(mapped, limits.resultRows),
    warnings: [...run.warnings, ...lineWarnings, ...mapWarnings].map((warning) => ({
      ...warning,
      message: redact(warning.message, secrets),
    })),
    attributions: [...new Map(attributions.map((attribution) => [attribution.text, attribution])).values()],
    usage: run.budget.usage,
    ...(error && { error }),
  };
}

function cutMapWarnings(mapped: readonly Value[], maxRows: number, language: string): Warning[] {
  const left = rowsLeftOff(mapped, maxRows);
  if (left === 0) return [];
  const message = messages(language).map.rowsLeftOff(maxRows, left);
  return [{ code: "map_truncated", message }];
}

function wording(value: Value, source: FinishedLine | undefined, status: Status, run: Run): string {
  const { language, timezone, now, variables } = run.input;
  const writer = new Writer(run.input, variables.get("GPS") ?? null);
  const tools: Wording = {
    timezone,
    now,
    cell: (handle, cell, row) => writer.cell(meaningOf(handle), cell ?? null, row),
    name: (place) => writer.name(place),
    list: (items) => writer.list(items),
    time: (iso, only) => timeText(iso, run.input, only) ?? iso,
    argument: (name) => source?.line.arguments.find(({ parameter }) => parameter?.name === name)?.literal,
    builtIn: () => answerText(value, language),
  };
  const { signature } = source?.line ?? {};
  // A step that ran for each row returned a table, which is not what its `describe` expects.
  const isOwnValue =
    !isEmpty(value) && source?.outcome.value === value && !(signature?.perRow && value instanceof Table);
  const text =
    (isOwnValue ? signature?.step.describe?.(value, language, tools) : undefined) ?? answerText(value, language);
  if (status !== "partial") return text;
  const caveat = messages(language).answer.incomplete;
  return `${text}\n${caveat}`;
}
