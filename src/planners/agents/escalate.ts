import { StepError } from "../../runtime/errors.ts";
import type { Conclusion } from "../../runtime/results/build-result.ts";
import type { Planning } from "../planning.ts";
import { findSuspicion, suspicionWarning } from "../suspicion/find-suspicion.ts";
import { type Board, emptyBoard } from "./board.ts";
import { dropFailure, dropSuspect } from "./executor.ts";
import { concludeBoard, converse } from "./plan-agents.ts";
import { WHOLE_QUESTION } from "./roles.ts";
import { TRIES_A_TASK } from "./schedulers.ts";

const MAX_ROUNDS = 8;

/** Hands a failed or suspicious run to the agents, with its good lines. It stands unless they finish another. */
export async function escalate(planning: Planning, first: Conclusion): Promise<Conclusion> {
  const position = planning.attempts.length;
  const board = await boardAfter(planning, first);
  if (!board) return first;
  try {
    await converse(planning, board, MAX_ROUNDS);
    if (board.isSettled || board.candidate) return await concludeBoard(planning, board);
  } catch (error) {
    planning.run.input.signal?.throwIfAborted();
    if (!(error instanceof StepError)) throw error;
    planning.run.warnings.push({ code: "not_escalated", message: `The agents could not go on. ${error.message}` });
  }
  planning.cancel();
  // The first program is the outcome after all, and so no dead end.
  planning.attempts.splice(position, 1);
  planning.strategy = first.strategy ?? planning.strategy;
  const [suspicion] = board.suspicions;
  if (suspicion && !first.error && !planning.repairableError(first.lines)) {
    planning.run.warnings.push(suspicionWarning(suspicion, first));
  }
  return first;
}

/** The conversation as if the Executor had just run the program, or nothing if the agents could not do better. */
async function boardAfter(planning: Planning, { program, lines, error }: Conclusion): Promise<Board | undefined> {
  if (planning.wrote) return undefined;
  const board: Board = { ...emptyBoard(), tasks: [WHOLE_QUESTION], lastSpeaker: "executor" };
  if (error?.code === "planning_failed") {
    const { diagnostics, message } = error;
    planning.giveUp(diagnostics ? { program, diagnostics } : { program, critique: message });
    board.setback = { reason: message, dropped: diagnostics && program };
  }
  // Rewriting the lines has been tried already, so this goes to the Planner.
  if (board.setback || dropFailure(planning, board, lines)) return { ...board, failures: TRIES_A_TASK };
  const suspicion = lines.some(({ outcome }) => outcome.end) ? undefined : await findSuspicion(planning.run, lines);
  if (!suspicion) return undefined;
  dropSuspect(planning, board, lines, suspicion);
  return board;
}
