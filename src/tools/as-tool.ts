import { z } from "zod";
import type { Engine } from "../engine/index.ts";
import { type AskOptions, askOptionsSchema, questionSchema, validate } from "../options.ts";
import type { Result } from "../runtime/results/result.ts";
import { digest } from "./digest.ts";

export const ASK_DESCRIPTION =
  "Answers one whole question about places, routes, trips or the user's tables, by running a checked program. " +
  "Coordinates and totals are looked up or computed.";

export const questionField = questionSchema.describe("In plain words, in any language.");

export interface ToolOptions extends AskOptions {
  /** What the calling model is told of the tool. Name your tables here. */
  readonly description?: string;
}

/** A tool as the Vercel AI SDK takes it. */
export interface EngineTool {
  readonly description: string;
  readonly inputSchema: z.ZodType<{ question: string }>;
  execute(input: { question: string }, call?: { readonly abortSignal?: AbortSignal }): Promise<Result>;
  toModelOutput(given: Result | { readonly output: Result }): { type: "text"; value: string };
}

/**
 * The engine as one tool of the Vercel AI SDK. The calling model gives only the question, and reads a short form of the
 * Result. Your code gets the whole Result as the tool's output.
 *
 * @example
 * import { asTool, createEngine } from "stepline";
 *
 * const engine = await createEngine({ tables: { SHOPS: { path: "shops.csv" } } });
 * // Pass these as the `tools` of `generateText` or `streamText`.
 * const tools = { shops: asTool(engine, { description: "Answers questions about our shops." }) };
 */
export function asTool(engine: Engine, options: ToolOptions = {}): EngineTool {
  const { description = `${ASK_DESCRIPTION} It remembers nothing, so make each question complete.`, ...askOptions } =
    options;
  validate(askOptionsSchema, askOptions, "options");
  return {
    description,
    inputSchema: z.object({ question: questionField }),
    execute({ question }, call) {
      const signals = [askOptions.signal, call?.abortSignal].filter((signal) => signal !== undefined);
      return engine.ask(question, { ...askOptions, signal: AbortSignal.any(signals) });
    },
    // AI SDK 5 passes the output itself, and later versions wrap it.
    toModelOutput: (given) => ({
      type: "text",
      value: JSON.stringify(digest("output" in given ? given.output : given)),
    }),
  };
}
