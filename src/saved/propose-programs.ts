import { printExpression, printProgram } from "../parser/print.ts";
import { splitPlaceholders } from "../parser/strings.ts";
import { type Call, childrenOf, type Expression } from "../parser/syntax-tree.ts";
import type { CheckedArgument } from "../runtime/checking/check-argument.ts";
import { checkExample } from "../runtime/checking/check-example.ts";
import { type CheckedLine, checkProgram } from "../runtime/checking/checker.ts";
import { CONTEXT_VARIABLES, START_VARIABLES } from "../runtime/executing/start-variables.ts";
import type { Registry } from "../runtime/steps/registry.ts";
import type { Parameter } from "../runtime/steps/signature.ts";
import type { StoredExample } from "../runtime/steps/step.ts";
import type { ValueType } from "../runtime/values/value.ts";
import { type ProgramParameter, parameterSchema } from "./definition.ts";
import { standIn } from "./parameters.ts";

/** A program worth saving. `name`, `parameters` and `program` are what `programs.save` takes. */
export interface Proposal {
  readonly name: string;
  readonly parameters: readonly ProgramParameter[];
  readonly program: string;
  /** How many examples it would shorten. */
  readonly count: number;
  /** The first few of their questions. */
  readonly questions: readonly string[];
}

const MAX_LINES = 6;
const MAX_PROPOSALS = 20;
/** A saved program sees these as its caller does. */
/** An argument of another kind, such as SQL, must be written in the program itself. */
const TYPES: Readonly<Partial<Record<Parameter["kind"] | ValueType, ProgramParameter["type"]>>> = {
  text: "text",
  choice: "text",
  number: "number",
  boolean: "boolean",
  list: "list",
  place: "place",
  places: "place",
  table: "table",
};

/** An argument that takes nothing from the sequence's own lines, and so could be a parameter. */
interface FreeArgument {
  readonly line: number;
  readonly parameter: Parameter;
  readonly type: ProgramParameter["type"];
  readonly text: string;
  readonly isConstant: boolean;
}

interface Occurrence {
  /** Equal for sequences that differ only in their variables' names and their free arguments. */
  readonly shape: string;
  readonly calls: readonly Call[];
  readonly freeArguments: readonly FreeArgument[];
}

function namesIn(node: Expression): string[] {
  if (node.kind === "name") return [node.name];
  if (node.kind !== "text") return childrenOf(node).flatMap(namesIn);
  return splitPlaceholders(node.value, () => true).flatMap((part) => (typeof part === "string" ? [] : part.name));
}

const inputsOf = (line: CheckedLine): string[] => [...line.uses, ...line.conditionUses];

/** Whether every line but the last feeds a later one of the sequence, and nothing after it. */
function yieldsOneValue(lines: readonly CheckedLine[], after: readonly CheckedLine[]): boolean {
  const names = lines.map(({ call }) => call.variable);
  return names.slice(0, -1).every((name, index) => {
    const uses = (line: CheckedLine): boolean => inputsOf(line).includes(name);
    return lines.slice(index + 1).some(uses) && (name === names.at(-1) || !after.some(uses));
  });
}

function occurrenceOf(lines: readonly CheckedLine[]): Occurrence | undefined {
  const own = new Map<string, number>();
  const freeArguments: FreeArgument[] = [];
  const shapes: string[] = [];
  for (const [index, line] of lines.entries()) {
    const { step } = line.signature;
    if (line.condition || step.binds || step.last) return undefined;
    // SQL may name a table that the sequence does not make, and a saved program would not see it.
    const tables = step.reads === "tables" ? line.reads.filter((name) => !START_VARIABLES.has(name)) : [];
    if (tables.some((name) => !own.has(name))) return undefined;
    const isInput = (name: string): boolean =>
      line.uses.includes(name) && !CONTEXT_VARIABLES.some((each) => each === name);
    const byName = (a: CheckedArgument, b: CheckedArgument): number =>
      (a.parameter?.name ?? "").localeCompare(b.parameter?.name ?? "");
    for (const { parameter, expression, known } of [...line.arguments].sort(byName)) {
      if (!parameter) continue;
      const names = namesIn(expression).filter(isInput);
      const text = printExpression(expression);
      const kind = parameter.kind === "any" ? known.type : parameter.kind;
      const type = kind && !names.some((name) => own.has(name)) ? TYPES[kind] : undefined;
      if (type) freeArguments.push({ line: index, parameter, type, text, isConstant: names.length === 0 });
      else if (names.some((name) => !own.has(name))) return undefined;
      const renamed = text.replace(/[\p{L}\p{N}\p{M}_]+/gu, (word) =>
        names.includes(word) || tables.includes(word) ? `#${own.get(word)}` : word,
      );
      shapes.push(parameter.name, type ? `?${type}` : renamed);
    }
    shapes.push(step.name);
    own.set(line.call.variable, index);
  }
  return { shape: JSON.stringify(shapes), calls: lines.map(({ call }) => call), freeArguments };
}

function unused(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}_${count}`;
  return name;
}

/** Free arguments that vary become parameters. Those that always vary together become one. */
function generalise(all: readonly Occurrence[]): Pick<Proposal, "parameters" | "program"> {
  const { calls = [], freeArguments = [] } = all[0] ?? {};
  const parameters = new Map<string, ProgramParameter>();
  const replaced = new Map<string, string>();
  const isTaken = (name: string): boolean =>
    calls.some(({ variable }) => variable === name) ||
    [...parameters.values()].some((parameter) => parameter.name === name) ||
    !parameterSchema.shape.name.safeParse(name).success;
  for (const [index, { line, parameter, type, text, isConstant }] of freeArguments.entries()) {
    const texts = all.map((occurrence) => occurrence.freeArguments[index]?.text);
    if (isConstant && texts.every((other) => other === text)) continue;
    const key = JSON.stringify([type, texts]);
    const name =
      parameters.get(key)?.name ?? unused(parameter.name.replace(/^_+/, "P").toUpperCase().slice(0, 60), isTaken);
    parameters.set(key, { name, type, ...(parameter.choices && { choices: parameter.choices }) });
    replaced.set(`${line} ${parameter.name}`, name);
  }
  const rewritten = calls.map((call, line) => ({
    ...call,
    arguments: call.arguments.map((argument) => {
      const name = replaced.get(`${line} ${argument.name}`);
      return name ? { ...argument, value: { kind: "name" as const, name, at: argument.at } } : argument;
    }),
  }));
  return { parameters: [...parameters.values()], program: printProgram(rewritten) };
}

/** Each shape of sequence, with one occurrence from each example that has it. */
function sequencesIn(examples: readonly StoredExample[], registry: Registry): Map<StoredExample, Occurrence>[] {
  const found = new Map<string, Map<StoredExample, Occurrence>>();
  for (const example of examples) {
    const { lines, diagnostics } = checkExample(example, registry);
    for (let start = 0; start < lines.length && diagnostics.length === 0; start++) {
      for (let end = start + 2; end <= Math.min(lines.length, start + MAX_LINES); end++) {
        const sequence = lines.slice(start, end);
        const occurrence = yieldsOneValue(sequence, lines.slice(end)) && occurrenceOf(sequence);
        if (occurrence)
          found.set(occurrence.shape, (found.get(occurrence.shape) ?? new Map()).set(example, occurrence));
      }
    }
  }
  return [...found.values()];
}

/** Those that would save the most lines come first. */
export function proposePrograms(examples: readonly StoredExample[], registry: Registry, minCount: number): Proposal[] {
  const stepsOf = (group: Map<StoredExample, Occurrence>): string[] =>
    [...group.values()][0]?.calls.map(({ step }) => step) ?? [];
  const groups = sequencesIn(examples, registry)
    .filter((group) => group.size >= minCount)
    .map((group) => ({ group, steps: stepsOf(group), sources: [...group.keys()] }))
    .sort((a, b) => b.group.size * (b.steps.length - 1) - a.group.size * (a.steps.length - 1));

  const kept: (typeof groups)[number][] = [];
  const proposals: Proposal[] = [];
  for (const candidate of groups) {
    const { group, steps, sources } = candidate;
    const isPartOf = (longer: typeof candidate): boolean =>
      longer.steps.length > steps.length &&
      ` ${longer.steps.join(" ")} `.includes(` ${steps.join(" ")} `) &&
      sources.every((example) => longer.group.has(example));
    if (kept.some(isPartOf)) continue;
    const { parameters, program } = generalise([...group.values()]);
    const variables = new Map([
      ...CONTEXT_VARIABLES.map((name) => [name, null] as const),
      ...parameters.map((parameter) => [parameter.name, standIn(parameter)] as const),
    ]);
    if (checkProgram(program, registry, variables).diagnostics.length > 0) continue;
    const isTaken = (name: string): boolean => registry.has(name) || proposals.some((other) => other.name === name);
    const name = unused(`${steps[0]}_THEN_${steps.at(-1)}`.slice(0, 60), isTaken);
    const questions = sources.slice(0, 3).map(({ question }) => question);
    kept.push(candidate);
    if (proposals.push({ name, parameters, program, count: group.size, questions }) === MAX_PROPOSALS) break;
  }
  return proposals;
}
