import { z } from "zod";
import { askFields, describeIssues, MAX_QUESTION_CHARACTERS, questionSchema } from "../options.ts";
import { checkExample } from "../runtime/checking/check-example.ts";
import { OptionsError } from "../runtime/errors.ts";
import { describeDiagnostic } from "../runtime/executing/run-program.ts";
import type { Registry } from "../runtime/steps/registry.ts";
import type { Example, Step, StoredExample } from "../runtime/steps/step.ts";
import type { Table } from "../runtime/values/table.ts";

/** An example to add. Without an `id`, its question is its id. */
export interface NewExample extends Example {
  readonly id?: string;
  readonly namespace?: string;
}

const plainLineEnds = (text: string): string => text.replace(/\r\n?/g, "\n");

export const exampleSchema = z.strictObject({
  question: questionSchema.overwrite(plainLineEnds),
  program: z.string().trim().overwrite(plainLineEnds),
  tables: z.record(z.string(), z.array(z.string())).optional(),
  sources: z.record(z.string(), z.record(z.string(), z.array(z.string()))).optional(),
  variables: z.array(z.string()).optional(),
  id: z.string().trim().min(1).max(MAX_QUESTION_CHARACTERS).overwrite(plainLineEnds).optional(),
  namespace: askFields.namespace,
});

/** Checks an example. Of the tables `atHand` and the `variablesAtHand`, it takes on those that its program uses. */
export function storable(
  example: NewExample,
  registry: Registry,
  atHand: ReadonlyMap<string, Table> = new Map(),
  variablesAtHand: readonly string[] = [],
): StoredExample {
  const { data, error } = exampleSchema.safeParse(example);
  if (!data) throw new OptionsError(describeIssues(error, "example"));
  const { question, program, id = question, namespace, tables: declared = {}, sources, variables: named = [] } = data;
  const given = [...new Set([...named, ...variablesAtHand])];
  const known = {
    ...Object.fromEntries([...atHand].map(([name, table]) => [name, table.columns.map(({ header }) => header)])),
    ...declared,
  };
  const { lines, diagnostics } = checkExample({ question, program, tables: known, variables: given }, registry);
  const [fault] = diagnostics;
  if (fault) throw new OptionsError(`The example "${question}" does not check. ${describeDiagnostic(fault)}`);
  const used = new Set(lines.flatMap((line) => [...line.uses, ...line.conditionUses, ...line.reads]));
  const tables = Object.entries(known).filter(([name]) => used.has(name) || Object.hasOwn(declared, name));
  const variables = given.filter((name) => used.has(name) || named.includes(name));
  return {
    id,
    question,
    program,
    ...(tables.length > 0 && { tables: Object.fromEntries(tables) }),
    ...(sources && { sources }),
    ...(variables.length > 0 && { variables }),
    ...(namespace !== undefined && { namespace }),
  };
}

const declaredBy = new WeakMap<Example, Step>();

/** The steps' own examples. */
export function declaredExamples(registry: Registry): StoredExample[] {
  return [...registry.values()].flatMap(({ step }) =>
    (step.examples ?? []).map((example, index) => {
      const declared = { ...example, id: `${step.name}/${index + 1}` };
      declaredBy.set(declared, step);
      return declared;
    }),
  );
}

/** Whether an example is a step's own, and if `registry` is given, that of one of its steps. */
export function isDeclared(example: Example, registry?: Registry): boolean {
  const step = declaredBy.get(example);
  return step !== undefined && (!registry || registry.get(step.name)?.step === step);
}
