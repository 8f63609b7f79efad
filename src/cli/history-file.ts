import { existsSync } from "node:fs";
import { runFields, type Turn } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import { readText, replaceFile } from "./files.ts";

const TURNS_KEPT = 20;

/** The file holds the same list of turns that `history` takes in the library and over HTTP. */
export async function readHistory(file: string): Promise<readonly Turn[]> {
  const text = existsSync(file) ? await readText(file) : "";
  try {
    return runFields.history.parse(JSON.parse(text.trim() || "[]")) as Turn[];
  } catch {
    throw new OptionsError(`${file} is not a history file: a JSON list of {question, program, value}.`);
  }
}

/** Adds a turn, unless there is nothing to follow up or a provider forbids keeping its data. Returns why not, if so. */
export async function keepTurn(
  file: string,
  history: readonly Turn[],
  question: string,
  result: Result,
): Promise<string | undefined> {
  if (result.status === "failed" || result.status === "unsupported") return undefined;
  const strict = result.attributions.find(({ restrictions }) => restrictions?.includes("no_storage"));
  // A turn that only asked a clarifying question leaves the last answer in place as PREVIOUS.
  const value = result.status === "needs_input" ? history.at(-1)?.value : strict ? null : result.value;
  const turns = [...history, { question, program: result.program, value }].slice(-TURNS_KEPT);
  await replaceFile(file, `${JSON.stringify(turns)}\n`);
  return (
    strict &&
    `The terms of ${strict.provider} forbid storing its results, so ${file} keeps only the question and the program.`
  );
}
