import { configure, type EngineOptions } from "../config.ts";
import { assembleEngine } from "../engine/index.ts";
import type { RunOptions } from "../options.ts";
import { printExpression } from "../parser/print.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import type { Step } from "../runtime/steps/step.ts";
import type { CustomValue } from "../runtime/values/custom-value.ts";
import type { Json } from "../runtime/values/table.ts";

export interface RunStepOptions
  extends RunOptions,
    Pick<EngineOptions, "steps" | "model" | "providers" | "places" | "limits" | "env"> {
  /** Answers the step's `context.fetch`. */
  readonly fetch?: (url: URL, init: RequestInit) => Response | Promise<Response>;
}

type Argument = Json | CustomValue | undefined;

/**
 * Runs one step as a program would: its examples and arguments are checked, its places are looked up, and a list of
 * rows makes it run for each. No settings are read from the machine.
 *
 * @example
 * const { value } = await runStep(step, { place: "59.9,10.7" }, { fetch: () => Response.json({ high: "12:00" }) });
 */
export async function runStep(
  step: Step,
  args: Readonly<Record<string, Argument>>,
  options: RunStepOptions = {},
): Promise<Result> {
  const { steps = [], model, providers, places, limits, env = {}, fetch: answer, ...runOptions } = options;
  const parts = await configure(
    { steps: [...steps, step], model, providers, places, limits, env },
    { embedded: false },
  );
  const send: typeof fetch | undefined = answer && (async (url, init = {}) => answer(new URL(String(url)), init));
  const engine = assembleEngine({ ...parts, published: await parts.published.withServices({ fetch: send }) });
  try {
    const variables = { ...runOptions.variables };
    const written = Object.entries(args).flatMap(([name, value]) => {
      if (value === undefined) return [];
      const kind = parts.services.registry.get(step.name)?.parameters.get(name)?.kind;
      if (kind === "sql" || kind === "sql_list") return `${name}=${sqlLiteral(name, value)}`;
      // As a variable, text stays as it is, whatever braces and quotes it holds.
      variables[`GIVEN_${name}`] = value;
      return `${name}=GIVEN_${name}`;
    });
    return await engine.run(`A=${step.name}(${written.join(", ")})`, {
      traceArguments: true,
      ...runOptions,
      variables,
    });
  } finally {
    await engine.close();
  }
}

function sqlLiteral(name: string, value: Argument): string {
  if (Array.isArray(value)) return `[${value.map((piece) => sqlLiteral(name, piece)).join(", ")}]`;
  if (typeof value !== "string") throw new OptionsError(`\`${name}\` must be SQL, as text.`);
  return printExpression({ kind: "text", value, at: { line: 1, column: 1 } });
}
