import { addTurn, type Result, type RunOptions, type Turn } from "stepline/client";
import { messages } from "../../../src/messages/index.ts";
import { MAX_TURNS } from "../../../src/runtime/history.ts";
import type { Suggestion } from "../../../src/server/page.ts";

export interface Request extends Suggestion {
  readonly variables?: RunOptions["variables"];
  /** It is not sent while the reader is still being asked where they are. */
  readonly needsLocation?: boolean;
}

/** One turn of the thread. */
export interface Entry extends Request {
  /** Sorts by the time of asking. */
  readonly id: string;
  readonly state: "waiting" | "running" | "ended";
  readonly result?: Result;
  /** In place of a `result` that its provider forbids storing. */
  readonly withheld?: Turn;
  /** The entry that this run from the editor takes the place of, once it succeeds. */
  readonly revises?: string;
}

let lastMs = 0;

export function newEntry({ question, program, language, variables, needsLocation }: Request): Entry {
  lastMs = Math.max(Date.now(), lastMs + 1);
  // The random part keeps two tabs apart.
  const id = `${lastMs}${Math.random().toString(36).slice(1, 8)}`;
  return { id, state: "waiting", question, program, language, variables, needsLocation };
}

export function wantsLocation(result: Result | undefined): boolean {
  return ["en", "ja"].some((language) => result?.answer === messages(language).answer.locationNeeded);
}

/** It ended with nothing that a follow-up could build on, so asking the same again replaces it. */
export function isUnanswered({ state, result, withheld }: Entry): boolean {
  return state === "ended" && !withheld && (!result || result.status === "failed" || wantsLocation(result));
}

/** The `history` for an entry: the turns before it, or before the one that it revises. */
export function historyFor(entries: readonly Entry[], { id, revises = id }: Entry): Turn[] {
  let history: Turn[] = [];
  for (const entry of entries) {
    if (entry.id === revises || entry.id === id) break;
    if (entry.withheld) history = [...history, entry.withheld];
    else if (entry.result && !entry.revises) history = addTurn(history, entry.question, entry.result);
  }
  return history.slice(-MAX_TURNS);
}

/** What may be written to a disk. */
export function storable(entry: Entry): Entry {
  const { result, ...rest } = entry;
  const isBarred = result?.attributions.some(({ restrictions }) => restrictions?.includes("no_storage"));
  if (!result || !isBarred) return { ...entry, state: "ended" };
  return { ...rest, state: "ended", withheld: addTurn([], entry.question, result, { stored: true })[0] };
}
