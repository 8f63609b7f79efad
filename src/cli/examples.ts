import { OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import type { OnConflict } from "../saved/conflict.ts";
import type { Proposal } from "../saved/propose-programs.ts";
import { readText } from "./files.ts";
import type { Flags } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { parameterText } from "./programs.ts";
import { counted } from "./store.ts";
import { print, printable, printError, printJson } from "./terminal.ts";

export const list = (flags: Flags): Promise<void> =>
  withEngine(flags, async (engine) => {
    const examples = await engine.examples.list({ namespace: flags.namespace });
    const namespaces = await engine.examples.namespaces();
    if (flags.json) return printJson({ examples, total: examples.length, namespaces });
    const lines = examples.map(({ id, question }) => (id === question ? question : `${id}: ${question}`));
    print(lines.join("\n") || "There are no stored examples here.");
    if (namespaces.length > 0) printError(`Namespaces: ${namespaces.join(", ")}`);
  });

export const search = (question: string, flags: Flags & { readonly limit?: number }): Promise<void> =>
  withEngine(flags, async ({ examples }) => {
    const matches = await examples.search(question, { namespace: flags.namespace, limit: flags.limit });
    const shown = matches.map(({ example, score }) => `# ${score.toFixed(2)} ${example.question}\n${example.program}`);
    if (flags.json) printJson({ matches });
    else print(shown.join("\n\n"));
  });

export async function upsert(question: string, file: string, flags: Flags & { readonly id?: string }): Promise<void> {
  const program = await readText(file);
  await withEngine(flags, async ({ examples }) => {
    const { id } = await examples.upsert({ question, program, id: flags.id, namespace: flags.namespace });
    print(`Stored: ${id}`);
  });
}

export async function keep(question: string, file: string, flags: Flags): Promise<void> {
  const text = await readText(file);
  let result: Result;
  try {
    result = JSON.parse(text);
  } catch {
    throw new OptionsError(`${file} is not a Result. Make one with: stepline ask --json`);
  }
  await withEngine(flags, async ({ examples }) => {
    print(`Stored: ${(await examples.keep(question, result, { namespace: flags.namespace })).id}`);
  });
}

export const remove = (id: string, flags: Flags): Promise<void> =>
  withEngine(flags, async ({ examples }) => {
    const deleted = await examples.delete(id, { namespace: flags.namespace });
    if (!deleted) throw new OptionsError(`There is no stored example "${id}" in that namespace.`);
    print(`Deleted: ${id}`);
  });

export async function importText(file: string, flags: Flags & OnConflict): Promise<void> {
  const text = await readText(file);
  if (text.includes("\ufffd")) throw new OptionsError(`${file} is not UTF-8 text. Nothing was imported.`);
  await withEngine(flags, async ({ examples }) => {
    const count = await examples.import(text, { namespace: flags.namespace, onConflict: flags.onConflict });
    print(`Imported ${counted(count, "example")}.`);
  });
}

export const exportText = (flags: Flags): Promise<void> =>
  withEngine(flags, async ({ examples }) => {
    const text = await examples.export({ namespace: flags.namespace });
    process.stdout.write(process.stdout.isTTY ? printable(text) : text);
  });

function proposalText({ name, parameters, program, count, questions }: Proposal): string {
  const flags = parameters.map((parameter) => ` --param '${parameterText(parameter).replaceAll("'", "'\\''")}'`);
  const heading = `# In ${count} examples, such as: ${questions[0]?.replace(/\s+/g, " ")}`;
  return `${heading}\nstepline programs save ${name} -${flags.join("")} <<'END'\n${program}\nEND`;
}

export const mine = (flags: Flags & { readonly minCount?: number }): Promise<void> =>
  withEngine(flags, async ({ examples }) => {
    const proposals = await examples.mine({ namespace: flags.namespace, minCount: flags.minCount });
    if (flags.json) printJson({ proposals });
    else print(proposals.map(proposalText).join("\n\n") || "No sequence of lines recurs among the stored examples.");
  });
