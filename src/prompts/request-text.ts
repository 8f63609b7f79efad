import type { Run } from "../runtime/executing/run.ts";
import { describeValue } from "./describe-value.ts";

/** A short answer, true or false for a statement, or free-form sentences. */
export type AnswerForm = "short" | "boolean" | "sentence";

/** How the `agents` planner decides which role speaks next. */
export type Scheduler = "finite-state" | "round-robin" | "model-chosen";

/** What a planner is asked. */
export interface Request {
  readonly question: string;
  readonly history: readonly { readonly question: string; readonly program?: string }[];
  readonly instructions?: string;
  /** The tag of the language that the caller wants answers in, if it named one. */
  readonly language?: string;
  readonly namespace?: string;
  readonly answerForm?: AnswerForm;
  readonly scheduler?: Scheduler;
  readonly maxRounds?: number;
  /** The entries of the steps that are offered for this question only. */
  readonly moreSteps?: string;
  /** Whether checked lines start while the model is still writing. */
  readonly eager: boolean;
}

const PREVIOUS_ROWS = 5;
const TURNS_SHOWN = 2;
const LONGEST_EARLIER_TEXT = 1_000;

/** The end of a planning prompt: the conversation so far, the caller's instructions and the question. */
export function questionText(request: Request, run: Run): string {
  const parts: string[] = [];
  for (const { question, program } of request.history.slice(-TURNS_SHOWN)) {
    parts.push(`Earlier question: ${question.slice(0, LONGEST_EARLIER_TEXT)}`);
    if (program) parts.push(`Its program, whose variables are gone:\n${program.slice(0, LONGEST_EARLIER_TEXT)}`);
  }
  const previous = run.input.variables.get("PREVIOUS") ?? null;
  if (previous !== null) parts.push(describeValue("PREVIOUS", previous, PREVIOUS_ROWS));
  if (request.instructions) parts.push(`Instructions: ${request.instructions}`);
  const lead = request.answerForm === "boolean" ? "True or false: " : "";
  return [...parts, `Question: ${lead}${request.question}`].join("\n");
}
