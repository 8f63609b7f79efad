import type { Conclusion } from "../../runtime/results/build-result.ts";
import { inAnswerForm } from "../answer-form.ts";
import type { Planning } from "../planning.ts";
import { suspicionWarning } from "../suspicion/find-suspicion.ts";
import { type Board, emptyBoard, programOf } from "./board.ts";
import { cleaned } from "./executor.ts";
import { ROLES } from "./roles.ts";
import { SCHEDULERS } from "./schedulers.ts";

const MAX_ROUNDS = 20;

/** AutoTQA's User, Planner, Engineer, Executor and Critic, who take turns until the Critic is content. */
export async function planAgents(planning: Planning): Promise<Conclusion> {
  const board = emptyBoard();
  await converse(planning, board, MAX_ROUNDS);
  const conclusion = await concludeBoard(planning, board);
  const { answerForm } = planning.request;
  if (!answerForm || conclusion.error) return conclusion;
  return { ...(await inAnswerForm(planning, conclusion, answerForm)), partial: conclusion.partial };
}

/** A round is one role's turn. The User's, which opens the conversation, is not counted. */
export async function converse(planning: Planning, board: Board, defaultRounds: number): Promise<void> {
  const { run, request } = planning;
  const { scheduler = "finite-state", maxRounds = defaultRounds } = request;
  planning.strategy = "agents";
  run.requireModel();
  await ROLES.user(planning, board);
  board.lastSpeaker ??= "user";
  // Lines that were written in the last round are still run.
  for (let round = 0; !board.isSettled && (round < maxRounds || board.written); round++) {
    const role = await SCHEDULERS[scheduler](board, run);
    await ROLES[role](planning, board);
    board.lastSpeaker = role;
  }
}

/** The one program that the conversation comes to, without its dead ends. */
export async function concludeBoard(planning: Planning, board: Board): Promise<Conclusion> {
  const { warnings } = planning.run;
  const unmet = board.setback?.reason ?? (board.tasks.length > 0 ? `Not done: ${board.tasks.join(" ")}` : "");
  const ranOut = `The agents ran out of rounds (maxRounds) before the Critic accepted an answer. ${unmet}`.trim();
  const best = board.isSettled ? board.lines : board.candidate;
  // Lines that stop short of the last sub-task answer another question.
  if (!best) {
    planning.cancel();
    return planning.conclude("", [], { code: "planning_failed", message: ranOut });
  }
  if (planning.wrote || best.some(({ outcome }) => outcome.end)) {
    return planning.conclude(programOf(best), best);
  }
  const all = best.map(({ line }) => line);
  const { program, lines } = cleaned(planning, all);
  const isListed = (line: string): boolean => planning.attempts.some((attempt) => attempt.program.includes(line));
  const whole = programOf(best);
  if (whole.split("\n").some((line) => !program.includes(line) && !isListed(line))) {
    planning.giveUp({ program: whole, critique: "The answer does not need all of these lines." });
  }
  // What the Critic objected to may be the outcome after all.
  const attempts = planning.attempts.filter((attempt) => attempt.program !== program);
  planning.attempts.splice(0, Infinity, ...attempts);
  const conclusion = planning.conclude(program, await planning.finish(lines));
  warnings.push(...board.suspicions.map((suspicion) => suspicionWarning(suspicion, conclusion)));
  if (board.isSettled) return conclusion;
  warnings.push({ code: "round_limit", message: ranOut });
  return { ...conclusion, partial: true };
}
