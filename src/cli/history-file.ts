import { existsSync } from "node:fs";
import { runFields } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import { addTurn, type Turn } from "../runtime/history.ts";
import type { Result } from "../runtime/results/result.ts";
import { readText, replaceFile } from "./files.ts";

/** The file holds the same list of turns that `history` takes in the library and over HTTP. */
export async function readHistory(file: string): Promise<readonly Turn[]> {
  const text = existsSync(file) ? await readText(file) : "";
  try {
    return runFields.history.parse(JSON.parse(text.trim() || "[]")) as Turn[];
  } catch {
    throw new OptionsError(`${file} is not a history file: a JSON list of {question, program, value}.`);
  }
}

/** Adds a turn to the file. Returns a note if a provider forbids keeping its data. */
export async function keepTurn(
  file: string,
  history: readonly Turn[],
  question: string,
  result: Result,
): Promise<string | undefined> {
  await replaceFile(file, `${JSON.stringify(addTurn(history, question, result, { stored: true }))}\n`);
  const strict = result.attributions.find(({ restrictions }) => restrictions?.includes("no_storage"));
  return (
    strict &&
    `The terms of ${strict.provider} forbid storing its results, so ${file} keeps only the question and the program.`
  );
}
