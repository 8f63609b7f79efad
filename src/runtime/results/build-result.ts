import { messages } from "../../messages/index.ts";
import { escapeMarkdown } from "../../text/markdown.ts";
import { RunStopped } from "../errors.ts";
import {
  errorOf,
  type FinishedLine,
  type LineWarning,
  reportOf,
  runErrorOf,
  stepErrorOf,
} from "../executing/outcome.ts";
import type { Run } from "../executing/run.ts";
import { toJson } from "../values/json.ts";
import { isOnePiece } from "../values/json-pieces.ts";
import { isEmpty, typeOfValue, type Value } from "../values/value.ts";
import { failureText, warningText } from "./caveats.ts";
import { isMappable, rowsLeftOff, toGeoJson } from "./geojson.ts";
import { lineageOf } from "./lineage.ts";
import { redact } from "./redact.ts";
import type { Attempt, Display, Result, RunError, RunWarning, Status, Warning } from "./result.ts";
import { resultChart } from "./result-chart.ts";
import { builtInWriter, wordAnswer } from "./word-answer.ts";

export { isEmpty };

const NO_DISPLAY: Display = { columns: [], links: [] };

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
  /** The warnings that the model had read when it worded the answer. */
  readonly seen?: ReadonlySet<LineWarning>;
}

/** A value that is too large to carry, or cannot be read, fails the run. */
export function buildResult(run: Run, conclusion: Conclusion): Promise<Result> {
  return resultOf(run, conclusion).catch((reason: unknown) => {
    const error = stepErrorOf(reason);
    if (!error) throw reason;
    return resultOf(run, { ...conclusion, error: runErrorOf(error, run.services.secrets) });
  });
}

async function resultOf(run: Run, conclusion: Conclusion): Promise<Result> {
  const { program, strategy, lines, attempts } = conclusion;
  const { secrets, limits } = run.services;
  const maxRows = Math.max(limits.resultRows, run.input.allRows ? limits.exportRows : 0);
  const ending = lines.find(({ outcome }) => outcome.end);
  const error = conclusion.error ?? (ending && errorOf(ending, secrets));
  const stop = ending?.outcome.end instanceof RunStopped ? ending.outcome.end : undefined;

  let source = error || stop ? undefined : lines.at(-1);
  while (source?.outcome.passedOn) source = source.outcome.passedOn;
  const value = error || stop ? null : (lines.at(-1)?.outcome.value ?? null);

  // Making a large value was one long turn, and wording it is another.
  if (!isOnePiece(value)) await new Promise((resolve) => setTimeout(resolve));

  let status: Status = isEmpty(value) ? "empty" : "ok";
  if (conclusion.partial || lines.some(({ outcome }) => outcome.notes?.partial)) status = "partial";
  status = error ? "failed" : (stop?.status ?? status);

  const lineWarnings = lines.flatMap(({ line, outcome }) =>
    (outcome.notes?.warnings ?? []).map((warning) => ({ ...published(warning, run), line: line.call.at.line })),
  );
  const runWarnings = run.warnings
    .filter((warning) => bearsOn(warning, lines))
    .map((warning) => published(warning, run));
  const attributions = lines.flatMap(({ outcome }) => outcome.notes?.attributions ?? []);
  const mapped = isMappable(value) ? [value] : isEmpty(value) ? [] : (source?.outcome.notes?.consumed ?? []);
  // MAP gives this warning itself.
  const isTold = lineWarnings.some(({ code }) => code === "map_truncated");
  const mapWarnings = isTold ? [] : cutMapWarnings(mapped, maxRows, run.input.language);
  const worded =
    error || stop
      ? {
          answer: error ? failureText(error, lineWarnings, builtInWriter(run.input)) : (stop?.message ?? ""),
          display: NO_DISPLAY,
        }
      : wordAnswer(lines.at(-1), run.input, runWarnings, conclusion);
  const chart = error || stop ? undefined : await resultChart(value, lines, run.input);
  return {
    status,
    answer: redact(worded.answer, secrets),
    ...(stop?.choices.length && { choices: stop.choices }),
    value: await toJson(value, maxRows),
    valueType: typeOfValue(value),
    display: redactedDisplay(worded.display, secrets),
    program,
    strategy,
    steps: lines.map((line) => reportOf(line, secrets)),
    attempts,
    ...(chart && { chart }),
    geojson: await toGeoJson(mapped, maxRows),
    warnings: [...runWarnings, ...lineWarnings, ...mapWarnings],
    attributions: [...new Map(attributions.map((attribution) => [attribution.text, attribution])).values()],
    usage: run.budget.usage,
    ...(error && { error }),
  };
}

/** A secret may have characters that Markdown escapes. */
function redactedDisplay(display: Display, secrets: readonly string[]): Display {
  const { markdown } = display;
  return markdown ? { ...display, markdown: redact(markdown, [...secrets, ...secrets.map(escapeMarkdown)]) } : display;
}

function published(warning: LineWarning, { input, services: { secrets } }: Run): Warning {
  const { code, message, choices, subject, line } = warning as LineWarning & Warning;
  const text = warningText(warning, input.language);
  return {
    code,
    message: redact(message, secrets),
    ...(text && { text: redact(text, secrets) }),
    ...(choices && { choices }),
    ...(subject !== undefined && { subject }),
    ...(line !== undefined && { line }),
  };
}

function cutMapWarnings(mapped: readonly Value[], maxRows: number, language: string): Warning[] {
  const left = rowsLeftOff(mapped, maxRows);
  if (left === 0) return [];
  const message = messages(language).map.rowsLeftOff(maxRows, left);
  return [{ code: "map_truncated", message }];
}

/** A warning about a table or a source of places is repeated only to those who use it. */
function bearsOn({ concerns }: Pick<RunWarning, "concerns">, lines: readonly FinishedLine[]): boolean {
  if (!concerns) return true;
  return lines.some(({ line: { uses, conditionUses, reads, signature }, outcome: { notes } }) => {
    const { needs = [], uses: providers = [] } = signature.step;
    const takesPlaces = [...signature.parameters.values()].some(({ kind }) => kind === "place" || kind === "places");
    const used = [...uses, ...conditionUses, ...reads, ...needs, ...providers, ...(takesPlaces ? ["geocoding"] : [])];
    return used.some((name) => concerns.includes(name)) || bearsOn({ concerns }, lineageOf(notes?.inner));
  });
}
