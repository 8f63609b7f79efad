import type { Configuration } from "../config.ts";
import { assembleEngine } from "../engine/index.ts";
import type { AskOptions } from "../options.ts";
import { OptionsError, StepError } from "../runtime/errors.ts";
import type { Model, ModelRequest } from "../runtime/model/model.ts";
import type { ScoredExample } from "../runtime/steps/step.ts";
import { type Flags, planningOptionsOf, runOptionsOf } from "./flags.ts";
import { readHistory } from "./history-file.ts";
import { withEngine } from "./open-engine.ts";
import { print, printJson } from "./terminal.ts";

interface Explanation extends Pick<ModelRequest, "messages" | "grammar"> {
  readonly examples: readonly ScoredExample[];
  /** `ask` would try an example's program first, and send this prompt only if that failed. */
  readonly reused: boolean;
  /** The word rules write the first line for a small model, so there is no prompt yet. */
  readonly byRules?: boolean;
}

/** Asks the question of a model that only records its request, so that what is shown cannot differ from what is sent. */
async function capturePrompt(
  configuration: Configuration,
  question: string,
  options: AskOptions,
): Promise<Explanation> {
  let examples: readonly ScoredExample[] = [];
  let captured: Omit<Explanation, "reused"> | undefined;
  const model: Model = {
    name: "explain",
    contextTokens: configuration.model?.contextTokens,
    continuesReplies: configuration.model?.continuesReplies,
    async generate({ messages, grammar }) {
      // For a small model the planner searches widely, and shows only a few.
      const shown = examples.filter(({ example }) =>
        messages.some(({ content }) => content.includes(example.question)),
      );
      captured ??= {
        examples: model.continuesReplies ? shown : examples,
        messages: messages.map(({ endsPrefix: _, ...message }) => message),
        grammar,
      };
      throw new StepError("The prompt has been captured.");
    },
  };
  const { services, published, exampleCache } = configuration;
  const library = await exampleCache.library();
  const search = library.search.bind(library);
  library.search = async (...args) => {
    const found = await search(...args);
    examples = found;
    return found;
  };
  // A limit of no lines keeps even a reused program from running.
  const recording = await published.withServices({ model, limits: { ...services.limits, lines: 0 } });
  const parts = { ...configuration, published: recording, warm: undefined };
  const first = await assembleEngine(parts).ask(question, options);
  const reused = first.strategy === "reuse";
  const { error, answer } = reused
    ? await assembleEngine({ ...parts, reuse: undefined }).ask(question, options)
    : first;
  if (!captured && model.continuesReplies && error?.code === "budget_exceeded")
    return { examples: [], messages: [], reused, byRules: true };
  if (!captured) throw new OptionsError(`No prompt was made. ${error?.message ?? answer}`);
  return { ...captured, reused };
}

const REUSED =
  "This question has an example's shape, so `ask` reuses that program and sends the prompt only if it fails.\n";

const BY_RULES = "The word rules write the first line, so there is no prompt for it. `ask --trace` shows the program.";

function explanationText({ examples, messages, reused, byRules }: Explanation): string {
  if (byRules) return BY_RULES;
  const characters = messages.reduce((sum, { content }) => sum + content.length, 0);
  return [
    ...(reused ? [REUSED] : []),
    "Examples, nearest first:",
    ...examples.map(({ example, score }) => `${score.toFixed(2).padStart(8)}  ${example.id}  ${example.question}`),
    `\nThe prompt, in ${messages.length} messages and ${characters} characters:`,
    ...messages.map(({ role, content }) => `\n--- ${role}\n${content}`),
  ].join("\n");
}

export async function explain(question: string, flags: Flags): Promise<void> {
  const history = flags.history === undefined ? [] : await readHistory(flags.history);
  await withEngine(flags, async (_, configuration) => {
    const options = { ...runOptionsOf(flags), ...planningOptionsOf(flags), history };
    const explanation = await capturePrompt(configuration, question, options);
    if (flags.json) printJson(explanation);
    else print(explanationText(explanation));
  });
}
