import { printProgram } from "../../parser/print.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { FinishedLine } from "../../runtime/executing/outcome.ts";
import { describeDiagnostic } from "../../runtime/executing/run-program.ts";
import type { Attempt } from "../../runtime/results/result.ts";
import { copyDetector } from "../copied-text.ts";
import type { Draft, Planning } from "../planning.ts";
import { findSuspicion, type Suspicion } from "../suspicion/find-suspicion.ts";
import { type Board, briefing, programOf } from "./board.ts";
import { neededLines } from "./needed-lines.ts";

const DIAGNOSTICS_SENT = 3;
const RESPELL = "If that is what the question means, use it. If not, write the same line again.";

/** The Executor: checks and runs the Engineer's lines after those that ran before. It calls no model. */
export async function execute(planning: Planning, board: Board): Promise<void> {
  const { text = "", wasCutOff = false } = board.written ?? {};
  board.written = undefined;
  // Nothing may follow a RESULT, which only passed a value on.
  const kept = board.lines.filter(({ line }) => !line.signature.step.last);
  const added = withoutRepeats(text, programOf(kept));
  const draft = planning.check(`${programOf(kept)}\n${added}`.trim());
  const fault = wasCutOff || text === "" ? unwritten(draft, wasCutOff) : faultBeforeRunning(board, draft, kept.length);
  if (fault) {
    const reason = fault.critique ?? fault.diagnostics?.slice(0, DIAGNOSTICS_SENT).map(describeDiagnostic).join("\n");
    planning.giveUp(fault);
    board.setback = { reason: reason ?? "", dropped: wasCutOff ? undefined : added };
    board.failures++;
    return;
  }

  // A program that has written cannot be run again, so it is cleaned first.
  const { lines } = draft.lines.some(writes) ? cleaned(planning, draft.lines) : draft;
  const finished = await planning.finish(lines);
  if (dropFailure(planning, board, finished)) return;
  const isOver = planning.wrote || finished.some(({ outcome }) => outcome.end);
  const suspicion = isOver ? undefined : await findSuspicion(planning.run, finished, kept.length);
  const isKnown = board.suspicions.some(({ column, text }) => column === suspicion?.column && text === suspicion.text);
  if (suspicion && !isKnown) return dropSuspect(planning, board, finished, suspicion);

  board.lines = finished;
  board.tasks = board.tasks.slice(1);
  if (board.tasks.length === 0) board.candidate = finished;
  board.setback = undefined;
  board.failures = 0;
  // The Engineer saw what the data holds and stood by the filter, so the Critic has nothing to add.
  board.isSettled = isOver || (isKnown && board.tasks.length === 0);
}

export function cleaned(planning: Planning, lines: readonly CheckedLine[]): Draft {
  return planning.check(printProgram(neededLines(lines).map(({ call }) => call)));
}

/** Keeps the lines before one that failed by the program's own fault. Says whether there was one. */
export function dropFailure(planning: Planning, board: Board, finished: readonly FinishedLine[]): boolean {
  const error = planning.repairableError(finished);
  if (!error) return false;
  const position = finished.findIndex(({ outcome }) => outcome.end);
  dropFrom(planning, board, finished, position, error.message);
  return true;
}

export function dropSuspect(
  planning: Planning,
  board: Board,
  finished: readonly FinishedLine[],
  suspicion: Suspicion,
): void {
  board.suspicions.push(suspicion);
  dropFrom(planning, board, finished, suspicion.position, suspicion.report, ` ${RESPELL}`);
}

function dropFrom(
  planning: Planning,
  board: Board,
  finished: readonly FinishedLine[],
  position: number,
  problem: string,
  advice = "",
): void {
  planning.giveUp({ program: programOf(finished), critique: `Line ${position + 1}: ${problem}` });
  board.lines = finished.slice(0, position);
  board.setback = { reason: problem + advice, dropped: programOf(finished.slice(position)) };
  board.failures++;
}

const writes = (line: CheckedLine): boolean => line.signature.step.writes === true;

/** Some models start again from the first line. */
function withoutRepeats(text: string, program: string): string {
  const [lines, earlier] = [text.split("\n"), program.split("\n")];
  const firstNew = lines.findIndex((line, index) => line !== earlier[index]);
  return firstNew < 0 ? (lines.length < earlier.length ? text : "") : lines.slice(firstNew).join("\n");
}

function unwritten({ program }: Draft, wasCutOff: boolean): Attempt {
  return { program, critique: wasCutOff ? "The reply was cut off." : "The reply held no lines." };
}

function faultBeforeRunning(board: Board, { program, lines, diagnostics }: Draft, from: number): Attempt | undefined {
  if (diagnostics.length > 0) return { program, diagnostics };
  if (board.tasks.length > 1 && lines.some(writes)) {
    return { program, critique: "A step that changes something may only be in the last sub-task." };
  }
  const shown = [briefing({ ...board, setback: undefined }), ...board.suspicions.map(({ report }) => report)];
  const copy = copyDetector(board.examples, shown.join("\n"))(lines.slice(from));
  if (!copy) return undefined;
  // With the example out of sight, a model that writes the same again is not copying.
  board.examples = board.examples.filter((example) => example !== copy.example);
  return { program, critique: `"${copy.text}" comes from an example, not from the question.` };
}
