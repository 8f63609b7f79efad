import type { Turn } from "../runtime/history.ts";

/** A short answer, true or false for a statement, or free-form sentences. */
export type AnswerForm = "short" | "boolean" | "sentence";

/** How the `agents` planner decides which role speaks next. */
export type Scheduler = "finite-state" | "round-robin" | "model-chosen";

/** What a planner is asked. */
export interface Request {
  readonly question: string;
  readonly history: readonly Turn[];
  readonly instructions?: string;
  /** The tag of the language that the caller wants answers in, if it named one. */
  readonly language?: string;
  readonly namespace?: string;
  readonly answerForm?: AnswerForm;
  readonly scheduler?: Scheduler;
  readonly maxRounds?: number;
  /** The entries of the steps that are offered for this question only. */
  readonly moreSteps?: string;
  /** Whether the planner will show the model its results if it asks. */
  readonly mayLook?: boolean;
  /** Whether checked lines start while the model is still writing. */
  readonly eager: boolean;
}

/** The end of a planning prompt: the caller's instructions and the question. */
export function questionText({ instructions, answerForm, question }: Request): string {
  const lead = answerForm === "boolean" ? "True or false: " : "";
  return `${instructions ? `Instructions: ${instructions}\n` : ""}Question: ${lead}${question}`;
}
