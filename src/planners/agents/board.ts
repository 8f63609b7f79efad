import { printProgram } from "../../parser/print.ts";
import { describeValue } from "../../prompts/describe-value.ts";
import type { FinishedLine } from "../../runtime/executing/outcome.ts";
import type { Example } from "../../runtime/steps/step.ts";
import type { Suspicion } from "../suspicion/find-suspicion.ts";

export type Role = "user" | "planner" | "engineer" | "executor" | "critic";

/** Why lines were dropped, or why the result does not answer the question. */
interface Setback {
  readonly reason: string;
  readonly dropped?: string;
}

/** What the five roles share. Each reads the present state rather than a transcript, which keeps prompts short. */
export interface Board {
  /** The data, any standard procedure and the question. */
  asked: string;
  examples: readonly Example[];
  lastSpeaker?: Role;
  /** The sub-tasks that are left, the current one first. */
  tasks: readonly string[];
  /** The Engineer's lines, until the Executor has run them. */
  written?: { readonly text: string; readonly wasCutOff: boolean };
  /** The lines that ran well. */
  lines: readonly FinishedLine[];
  /** The lines as they were when a plan was last carried out to its end. */
  candidate?: readonly FinishedLine[];
  setback?: Setback;
  /** Failed tries at the current sub-task. */
  failures: number;
  readonly suspicions: Suspicion[];
  isSettled: boolean;
}

const VALUES_SHOWN = 4;
const ROWS_SHOWN = 5;

export function emptyBoard(): Board {
  return { asked: "", examples: [], tasks: [], lines: [], failures: 0, suspicions: [], isSettled: false };
}

export function programOf(lines: readonly Pick<FinishedLine, "line">[]): string {
  return printProgram(lines.map(({ line }) => line.call));
}

/** The request and the work so far, as every role is told them. */
export function briefing({ asked, lines, setback }: Board): string {
  const values = lines
    .slice(-VALUES_SHOWN)
    .map(({ line, outcome }) => describeValue(line.call.variable, outcome.value, ROWS_SHOWN));
  return [
    asked,
    ...(lines.length > 0 ? [`Lines that have run:\n${programOf(lines)}`, ...values] : []),
    ...(setback?.dropped ? [`These lines were wrong, and were dropped:\n${setback.dropped}`] : []),
    ...(setback ? [`Problem: ${setback.reason}`] : []),
  ].join("\n");
}
