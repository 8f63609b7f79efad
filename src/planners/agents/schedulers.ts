import { z } from "zod";
import type { Scheduler } from "../../prompts/request-text.ts";
import type { Run } from "../../runtime/executing/run.ts";
import { type Board, briefing, type Role } from "./board.ts";
import { consult } from "./consult.ts";

/** After this many failed tries at a sub-task, the plan is in doubt rather than the lines. */
export const TRIES_A_TASK = 2;

const NEXT_IN_RING: Readonly<Record<Role, Role>> = {
  user: "planner",
  planner: "engineer",
  engineer: "executor",
  executor: "critic",
  critic: "planner",
};

const CHAIR = `Choose who speaks next. planner splits the work into sub-tasks. engineer writes or corrects the lines for one.
critic judges whether the result answers the question.`;

function roundRobin({ lastSpeaker = "user" }: Board): Role {
  return NEXT_IN_RING[lastSpeaker];
}

function finiteState(board: Board): Role {
  const hasWork = board.lastSpeaker === "executor" && board.tasks.length > 0 && board.failures < TRIES_A_TASK;
  return hasWork ? "engineer" : roundRobin(board);
}

/** The model chooses among the roles that have something to do. */
async function modelChosen(board: Board, run: Run): Promise<Role> {
  if (board.written) return "executor";
  const canJudge = board.lines.length > 0 && !board.setback;
  const able = (["planner", "engineer", "critic"] as const).filter(
    (role) => role !== board.lastSpeaker && (role !== "critic" || canJudge),
  );
  if (able.length === 1 && able[0]) return able[0];
  const reply = await consult(run, {
    role: `${CHAIR} Reply with JSON: {"next": "${able.join('" or "')}"}.`,
    text: `${briefing(board)}\nSub-tasks left: ${board.tasks.join(" ") || "none"}\nLast to speak: ${board.lastSpeaker}`,
    schema: z.object({ next: z.enum(able) }),
    maxTokens: 20,
  });
  return reply?.next ?? finiteState(board);
}

export const SCHEDULERS: Readonly<Record<Scheduler, (board: Board, run: Run) => Role | Promise<Role>>> = {
  "finite-state": finiteState,
  "round-robin": roundRobin,
  "model-chosen": modelChosen,
};
