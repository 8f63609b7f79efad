import { existsSync } from "node:fs";
import { readText, replaceFile } from "./files.ts";
import { type Flags, runOptionsOf } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { printResult } from "./report.ts";
import { EXIT, interruption, print, printError, printJson } from "./terminal.ts";

export async function suggest(flags: Flags & { readonly state?: string }): Promise<void> {
  const file = flags.state;
  const state = file && existsSync(file) ? (await readText(file)).trim() : undefined;
  const { location, language, timezone, now } = runOptionsOf(flags);
  await withEngine({ ...flags, isShortLived: true }, async (engine) => {
    const reply = await engine.suggest({ location, language, timezone, now, state, signal: interruption() });
    if (file) await replaceFile(file, `${reply.state}\n`);
    if (reply.suggestions.some(({ result }) => result.status === "failed")) process.exitCode = EXIT.failed;
    if (flags.json) return printJson(reply);
    for (const { message } of reply.warnings ?? []) printError(message);
    if (reply.suggestions.length === 0) printError("There is nothing to suggest.");
    for (const { name, summary, result } of reply.suggestions) {
      print(`# ${summary || name}`);
      printResult(result, { source: name });
    }
  });
}
