import { z } from "zod";
import { promptMessages } from "../../prompts/prompt.ts";
import { redact } from "../../runtime/results/redact.ts";
import { cleanReply } from "../clean-reply.ts";
import type { Planning } from "../planning.ts";
import { type Board, briefing, programOf, type Role } from "./board.ts";
import { consult } from "./consult.ts";
import { execute } from "./executor.ts";

const MAX_TASKS = 4;
const LONGEST_NOTE = 200;
const ENGINEER_TOKENS = 600;
export const WHOLE_QUESTION = "Answer the question.";

const PLANNER = `Split the work that is left into as few sub-tasks as you can, each one short sentence. Follow any instructions.
One query can filter, join, group and sort the tables of one database, so most questions are one sub-task.
Another database, a web search or a map is another sub-task. Reply with JSON: {"tasks": ["..."]}.`;

const CRITIC = `Judge whether the last line's value answers the question, following any instructions. No rows can be the right answer.
Reply with JSON: {"answered": true, "gap": ""}, or {"answered": false, "gap": "what is missing or wrong"}.`;

async function user({ request, run, prompter }: Planning, board: Board): Promise<void> {
  const { data, asked, examples } = await prompter.prompt(request, run);
  board.asked = `${data}\n${asked}`.trim();
  board.examples = examples;
}

async function planner({ run }: Planning, board: Board): Promise<void> {
  const reply = await consult(run, {
    role: PLANNER,
    text: briefing(board),
    schema: z.object({ tasks: z.array(z.string()) }),
    decodeAs: z.object({ tasks: z.array(z.string().max(LONGEST_NOTE)).min(1).max(MAX_TASKS) }),
    maxTokens: 400,
  });
  const tasks = [...new Set(reply?.tasks.map((task) => task.trim()).filter(Boolean))];
  // A plan that is too long is folded, since cutting it would lose its end.
  const rest = tasks.splice(MAX_TASKS - 1).join(" ");
  board.tasks = tasks.length > 0 ? [...tasks, ...(rest ? [rest] : [])] : [WHOLE_QUESTION];
  board.failures = 0;
}

async function engineer({ run, prompter }: Planning, board: Board): Promise<void> {
  if (board.tasks.length === 0) board.tasks = [WHOLE_QUESTION];
  const variables = new Map(run.input.variables);
  for (const { line, outcome } of board.lines) variables.set(line.call.variable, outcome.value);
  const order = [
    `Sub-task: ${board.tasks[0]}`,
    board.tasks.length > 1 ? "Write the lines for this sub-task only." : "Write the lines that finish the answer.",
  ];
  const reply = await run.generate({
    messages: promptMessages({
      prefix: prompter.prefix,
      data: "",
      examples: board.examples,
      asked: [briefing(board), ...order].join("\n"),
    }),
    grammar: prompter.programGrammar(variables),
    maxTokens: ENGINEER_TOKENS,
  });
  board.written = { text: cleanReply(reply.text), wasCutOff: reply.truncated === true };
}

async function critic(planning: Planning, board: Board): Promise<void> {
  // After a fault the gap is known, and goes to the Planner as the Executor reported it.
  if (board.setback || board.lines.length === 0) return;
  const { run } = planning;
  const left = board.tasks.length > 0 ? `\nNot done yet: ${board.tasks.join(" ")}` : "";
  const verdict = await consult(run, {
    role: CRITIC,
    text: briefing(board) + left,
    schema: z.object({ answered: z.boolean(), gap: z.string().nullish() }),
    decodeAs: z.object({ answered: z.boolean(), gap: z.string().max(LONGEST_NOTE) }),
    maxTokens: 200,
  });
  if (verdict?.answered) {
    board.isSettled = true;
  } else if (board.tasks.length > 0) {
    // Work that is only unfinished is no dead end.
  } else if (verdict) {
    const gap = verdict.gap?.trim().slice(0, LONGEST_NOTE) || "The result does not answer the question.";
    board.setback = { reason: redact(gap, run.services.secrets) };
    planning.giveUp({ program: programOf(board.lines), critique: board.setback.reason });
  } else {
    run.warnings.push({ code: "not_reviewed", message: "The model gave no verdict on whether this is the answer." });
    board.isSettled = true;
  }
}

export const ROLES: Readonly<Record<Role, (planning: Planning, board: Board) => Promise<void>>> = {
  user,
  planner,
  engineer,
  executor: execute,
  critic,
};
