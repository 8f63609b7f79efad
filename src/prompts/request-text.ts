import type { Run } from "../runtime/executing/run.ts";
import { START_VARIABLES } from "../runtime/executing/start-variables.ts";
import type { Example } from "../runtime/steps/step.ts";
import { handlesOf } from "../runtime/values/handles.ts";
import { Table } from "../runtime/values/table.ts";
import { describeValue } from "./describe-value.ts";
import { matchingCells } from "./matching-cells.ts";
import { sourceHeading, sourcesText } from "./source-text.ts";

/** A short answer, true or false for a statement, or free-form sentences. */
export type AnswerForm = "short" | "boolean" | "sentence";

/** How the `agents` planner decides which role speaks next. */
export type Scheduler = "finite-state" | "round-robin" | "model-chosen";

/** What a planner is asked. */
export interface Request {
  readonly question: string;
  readonly history: readonly { readonly question: string; readonly program?: string }[];
  readonly instructions?: string;
  readonly namespace?: string;
  readonly answerForm?: AnswerForm;
  readonly scheduler?: Scheduler;
  readonly maxRounds?: number;
  /** The entries of the steps that are offered for this question only. */
  readonly moreSteps?: string;
  /** Whether checked lines start while the model is still writing. */
  readonly eager: boolean;
}

const SAMPLE_ROWS = 3;
const PREVIOUS_ROWS = 5;
const TURNS_SHOWN = 2;
const LONGEST_EARLIER_TEXT = 1_000;

export function exampleText({ question, tables = {}, sources = {} }: Example): string {
  const schemas = Object.entries(tables).map(([name, headers]) => `Table ${name}: ${handlesOf(headers).join(" | ")}`);
  for (const [source, own] of Object.entries(sources)) {
    schemas.push(
      sourceHeading(source),
      ...Object.entries(own).map(([name, columns]) => `${name}(${columns.join(", ")})`),
    );
  }
  return [...schemas, `Question: ${question}`].join("\n");
}

/** The last part of a planning prompt: the data, the conversation so far and the question. */
export async function requestText(request: Request, run: Run): Promise<string> {
  const { variables } = run.input;
  const parts = request.moreSteps ? [request.moreSteps] : [];
  for (const [name, value] of variables) {
    if (START_VARIABLES.has(name)) continue;
    parts.push(describeValue(name, value, SAMPLE_ROWS));
    const matches =
      value instanceof Table && value.rowCount > SAMPLE_ROWS ? await matchingCells(value, request.question, run) : [];
    if (matches.length > 0) parts.push(`Cells like the question: ${matches.join("; ")}`);
  }
  // A follow-up, or the instructions, may hold the words that find the tables.
  const topic = [request.question, request.history.at(-1)?.question, request.instructions].join(" ");
  parts.push(...(await sourcesText(topic, run)));
  for (const { question, program } of request.history.slice(-TURNS_SHOWN)) {
    parts.push(`Earlier question: ${question.slice(0, LONGEST_EARLIER_TEXT)}`);
    if (program) parts.push(`Its program, whose variables are gone:\n${program.slice(0, LONGEST_EARLIER_TEXT)}`);
  }
  const previous = variables.get("PREVIOUS") ?? null;
  if (previous !== null) parts.push(describeValue("PREVIOUS", previous, PREVIOUS_ROWS));
  if (request.instructions) parts.push(`Instructions: ${request.instructions}`);
  const lead = request.answerForm === "boolean" ? "True or false: " : "";
  return [...parts, `Question: ${lead}${request.question}`].join("\n");
}
