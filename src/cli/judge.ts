import { judgeJournals, judgementText } from "../evaluation/index.ts";
import { OptionsError } from "../runtime/errors.ts";
import { modelSetup } from "./eval.ts";
import { readText } from "./files.ts";
import type { Flags } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { EXIT, interruption, ProgressBar, print, printJson } from "./terminal.ts";

interface JudgeFlags extends Flags {
  readonly rubric?: string;
  readonly seed?: number;
  readonly verdicts?: string;
  readonly concurrency?: number;
}

export async function judge(file: string, other: string | undefined, flags: JudgeFlags): Promise<void> {
  const rubric = flags.rubric === undefined ? undefined : await readText(flags.rubric);
  await withEngine(flags, async (_engine, configuration) => {
    const { model, setup } = configuration.services;
    if (!model) throw new OptionsError(`The judge needs a model. ${setup.model}`);
    const { model: name, server } = modelSetup(configuration);
    const signal = interruption();
    const bar = new ProgressBar();
    const judgement = await judgeJournals([file, other], {
      model,
      rubric,
      seed: flags.seed,
      concurrency: flags.concurrency,
      journal: flags.verdicts === undefined ? undefined : { file: flags.verdicts, setup: { judge: name, server } },
      signal,
      onProgress: ({ done, total }) => bar.update(done, total, `${done} of ${total}`),
    });
    if (judgement.judged < judgement.conversations) {
      if (process.stderr.isTTY) bar.update(1, 1, "");
      process.exitCode = signal.aborted ? EXIT.interrupted : EXIT.failed;
    }
    if (flags.json) printJson(judgement);
    else print(judgementText(judgement));
  });
}
