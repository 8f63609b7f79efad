import { z } from "zod";
import { childrenOf, type Expression } from "../parser/syntax-tree.ts";
import type { CheckedLine } from "../runtime/checking/checker.ts";
import { StepError } from "../runtime/errors.ts";
import { Execution } from "../runtime/executing/execution.ts";
import { notesOf, runOf } from "../runtime/executing/line-context.ts";
import { urlsIn } from "../runtime/executing/links.ts";
import { invalid } from "../runtime/executing/operators.ts";
import { Run } from "../runtime/executing/run.ts";
import { CONTEXT_VARIABLES, OWN_PLACES, SLOTS } from "../runtime/executing/start-variables.ts";
import { chartAskedFor } from "../runtime/results/result-chart.ts";
import { anyValue, table } from "../runtime/steps/arguments.ts";
import type { StepContext } from "../runtime/steps/context.ts";
import type { Step } from "../runtime/steps/step.ts";
import { Table } from "../runtime/values/table.ts";
import type { Value } from "../runtime/values/value.ts";
import type { SavedProgram } from "./definition.ts";
import { missingColumn, schemaOf } from "./parameters.ts";

/** The variables of the request that a saved program sees. Its caller's other variables stay out of reach. */

/** A program's variables at its start. `given` has each parameter under its name in lower case. */
export function variablesOf(
  { parameters }: SavedProgram,
  given: ReadonlyMap<string, Value>,
  outer: ReadonlyMap<string, Value>,
  tables: ReadonlyMap<string, Table>,
): Map<string, Value> {
  return new Map<string, Value>([
    ...SLOTS.map((name) => [name, null] as const),
    ...CONTEXT_VARIABLES.map((name) => [name, outer.get(name) ?? null] as const),
    [OWN_PLACES, null],
    ...tables,
    ...parameters.map(
      ({ name, default: fallback }) => [name, given.get(name.toLowerCase()) ?? fallback ?? null] as const,
    ),
  ]);
}

/** The name under which a program that cannot run here counts as a provider that is not set up. */
export const setupKeyOf = (name: string): string => `program ${name}`;

/** Without `lines`, the program does not check here. It stays a step, so that a call to it can say why. */
export function asStep(
  saved: SavedProgram,
  lines: readonly CheckedLine[] | undefined,
  tables: ReadonlyMap<string, Table>,
): Step {
  const { name, summary, parameters } = saved;
  const steps = lines?.map(({ signature }) => signature.step) ?? [];
  const last = lines?.at(-1)?.signature;
  return {
    name,
    summary: summary || "A saved program.",
    input: z.object(Object.fromEntries(parameters.map((each) => [each.name.toLowerCase(), schemaOf(each)]))),
    output: last?.returns === "table" ? table().nullable() : anyValue(),
    columns: typeof last?.step.columns === "object" ? last.step.columns : undefined,
    needs: lines ? [...new Set(steps.flatMap((step) => step.needs ?? []))] : [setupKeyOf(name)],
    writes: steps.some((step) => step.writes),
    stops: steps.some((step) => step.stops),
    check: (known) =>
      parameters.flatMap((parameter) => {
        const argument = parameter.name.toLowerCase();
        const handles = known.columns(argument);
        const message = handles && missingColumn(parameter, handles);
        return message ? { code: "unknown_column" as const, argument, message } : [];
      }),
    run(input, context) {
      const given = new Map(Object.entries(input) as [string, Value][]);
      for (const parameter of parameters) {
        const value = given.get(parameter.name.toLowerCase());
        const fault = value instanceof Table && missingColumn(parameter, value.handles);
        if (fault) throw invalid(fault);
      }
      return runWithin(context, name, lines ?? [], variablesOf(saved, given, runOf(context).input.variables, tables));
    },
  };
}

function urlsWrittenIn(node: Expression): string[] {
  return node.kind === "text" ? urlsIn(node.value) : childrenOf(node).flatMap(urlsWrittenIn);
}

/** Runs a program as one line of another, on the same budget and deadline. */
async function runWithin(
  context: StepContext,
  name: string,
  lines: readonly CheckedLine[],
  variables: ReadonlyMap<string, Value>,
): Promise<Value> {
  const outer = runOf(context);
  const { language, timezone, now, signal } = context;
  signal.throwIfAborted();
  // The operator wrote these URLs. One that arrives as an argument is no more trusted than its caller.
  const written = lines.flatMap(({ call }) => call.arguments.flatMap(({ value }) => urlsWrittenIn(value)));
  for (const url of written) context.links.allow(url);

  const run = new Run(outer.services, { variables, language, timezone, now, signal }, outer);
  try {
    const execution = new Execution(run);
    for (const line of lines) execution.add(line);
    const finished = await execution.finish();
    for (const { line, outcome } of finished) {
      const { notes, end } = outcome;
      for (const { code, message, ...options } of notes?.warnings ?? [])
        context.warn(code, message, { ...options, partial: notes?.partial });
      for (const attribution of notes?.attributions ?? []) context.attribute(attribution);
      if (end instanceof StepError) {
        const { code, text, choices } = end;
        throw new StepError(`${name}, line ${line.call.at.line}: ${end.message}`, { code, text, choices, cause: end });
      }
      if (end) throw end;
    }
    notesOf(context).inner = finished.at(-1);
    notesOf(context).chart = chartAskedFor(finished);
    return finished.at(-1)?.outcome.value ?? null;
  } finally {
    await run.close();
  }
}
