import { argumentList, argumentTree } from "../../prompts/argument-lists.ts";
import { choice, onlyText, optional, type Pattern, sequence, toGbnf, toLark } from "../../prompts/grammar-notation.ts";
import type { Grammar } from "../../runtime/model/model.ts";
import type { Parameter, Signature } from "../../runtime/steps/signature.ts";
import { Table } from "../../runtime/values/table.ts";
import type { Value } from "../../runtime/values/value.ts";
import { firstFilled } from "./columns.ts";
import { anyOf, type Filling, JobArguments, NOTHING, needed } from "./job-arguments.ts";
import { jobOf, measuredRows, roleOf, takesQuery } from "./jobs.ts";
import type { Offer } from "./offer.ts";
import { PlainArguments, sharedRules } from "./plain-arguments.ts";
import type { Input, Open, Progress } from "./progress.ts";
import type { Reading } from "./reading.ts";

/** What may come next. */
export interface NextLine {
  readonly calls: readonly Pattern[];
  /** Whether the question asks for more that a step can do. */
  readonly isDue: boolean;
}

/** The calls that go on from the program so far. Each uses the line before it, and none repeats a step. */
export function nextLine(progress: Progress, offer: Offer, variables: ReadonlyMap<string, Value>): NextLine {
  const { current } = progress;
  const calls: Pattern[] = [];
  let isDue = current === undefined;
  for (const input of current ? [current] : withoutEquals(firstInputs(progress), progress)) {
    const open = progress.openFor(input?.value);
    const measuring = input && open.due === "measure" ? measuringCalls(offer.measurer, input, progress) : [];
    calls.push(...measuring);
    isDue ||= measuring.length > 0;
    for (const signature of offer.steps) {
      const job = jobOf(signature);
      if (job === "measure" && measuring.length > 0) continue;
      if (job ? !isOpen(signature, progress, open, offer) : !mayFollow(signature, progress, open, offer)) continue;
      const own = callsOf(signature, input, progress, offer, variables);
      calls.push(...own);
      isDue ||= job !== undefined && job === open.due && own.length > 0;
    }
  }
  return { calls: [...new Map(calls.map((call) => [JSON.stringify(call), call])).values()], isDue };
}

/** Each table that a program may start from, and `undefined` for starting from the question's own words. */
function firstInputs({ reading, unused, reference, anchor }: Progress): (Input | undefined)[] {
  if (reference !== undefined && !anchor) return [undefined];
  const tables = [...unused].map(([name, value]) => ({ name, value }));
  const spoken = tables.filter(({ name }) => reading.tables.includes(name));
  if (spoken.length > 0) return spoken;
  if (reading.listed.length > 0) return [undefined];
  return tables.length > 0 && (reading.ranking || reading.aggregate || reading.bounds.length > 0)
    ? tables
    : [...tables, undefined];
}

/** A table that answers on its own comes first. Among those that are to be joined, any will do. */
function withoutEquals(inputs: readonly (Input | undefined)[], progress: Progress): readonly (Input | undefined)[] {
  const dueOn = (job: string) => inputs.filter((input) => progress.openFor(input?.value).due === job);
  const rowsOf = (input: Input | undefined): number => (input?.value instanceof Table ? input.value.rowCount : 0);
  // With the longer table on the left, no row is repeated.
  const joining = dueOn("join").sort((a, b) => rowsOf(b) - rowsOf(a));
  return joining.length > 0
    ? firstFilled(
        dueOn("filter"),
        inputs.filter((input) => !joining.includes(input)),
        joining,
      ).slice(0, 1)
    : inputs;
}

function isOpen(signature: Signature, { lines, reading }: Progress, { due, jobs }: Open, { shown }: Offer): boolean {
  const job = jobOf(signature);
  if (!job || !jobs.includes(job)) return false;
  if (job === due || job === "join" || (job === "aggregate" && due)) return true;
  // A job that is only guessed at needs an example to speak for it, unless the program has to start somewhere.
  return shown.has(signature.step.name) || (lines.length === 0 && !due && reading.tables.length > 0);
}

function mayFollow(signature: Signature, { lines }: Progress, { due }: Open, { shown }: Offer): boolean {
  const { step, parameters } = signature;
  if (step.stops || takesQuery(signature)) return lines.length === 0;
  if (lines.some(({ line }) => line.call.step === step.name)) return false;
  if (lines.length > 0 && shown.get(step.name)?.follows === false) return false;
  // A bound such as "within 20 minutes" may be this step's to take up.
  return due !== "filter" || [...parameters.values()].some(({ kind }) => kind === "number");
}

/** A table's rows are measured by a step that keeps their columns, since the answer is about the rows. */
function measuringCalls(signature: Signature | undefined, { name }: Input, { reading }: Progress): Pattern[] {
  const rows = signature && measuredRows(signature);
  if (!signature || !rows) return [];
  const origin = anyOf(reading.places.map(({ value }) => `"${value}"`));
  const patternOf = (each: Parameter): Pattern | undefined => (each === rows ? name : each.orHere ? origin : undefined);
  const args = argumentList(argumentTree(signature), patternOf, (each) => patternOf(each) !== undefined);
  return args === undefined ? [] : [sequence(`${signature.step.name}(`, args, ")")];
}

function callsOf(
  signature: Signature,
  given: Input | undefined,
  progress: Progress,
  { shown }: Offer,
  variables: ReadonlyMap<string, Value>,
): Pattern[] {
  const { step, parameters } = signature;
  const input = step.stops || takesQuery(signature) ? undefined : given;
  const job = jobOf(signature);
  const plain = new PlainArguments(progress, signature, input, variables);
  const ofJob = job && input?.value instanceof Table ? new JobArguments(progress, signature, input.value) : undefined;
  const inExamples = shown.get(step.name);
  /** An optional argument is a temptation, so it is there only if an example shows what it is for. */
  const isShown = (parameter: Parameter): boolean => {
    const { name, required, orHere, kind } = parameter;
    if (required || orHere) return true;
    if (job)
      return /^(?:place|area)$/.test(roleOf(signature, parameter) ?? "") || inExamples?.pointed.has(name) === true;
    return !inExamples || inExamples.given.has(name) || kind === "number";
  };
  const fillingOf = (parameter: Parameter): Filling =>
    (job && ofJob?.of(job, parameter)) ?? (isShown(parameter) ? plain.of(parameter) : NOTHING);

  const call = (holder?: Parameter): Pattern[] => {
    const fillings = new Map(
      [...parameters.values()].map((each) => [each, each === holder ? needed(plain.holding(each)) : fillingOf(each)]),
    );
    const args = argumentList(
      argumentTree(signature),
      (parameter) => fillings.get(parameter)?.pattern,
      (parameter) => fillings.get(parameter)?.isNeeded === true,
    );
    return args === undefined ? [] : [sequence(`${step.name}(`, args, ")")];
  };
  if (!input) return call();
  const holders = [...parameters.values()].filter((each) => isShown(each) && plain.holding(each) !== undefined);
  const [first] = holders.filter(({ required }) => required);
  return (first ? [first] : job ? holders.slice(0, 1) : holders).flatMap(call);
}

/** The line, when there is only one and nothing is left for the model to choose. */
export function onlyLine({ calls, isDue }: NextLine): string | undefined {
  const texts = new Set(calls.map(onlyText));
  return isDue && texts.size === 1 ? [...texts][0] : undefined;
}

/**
 * A line of the given name, or the end of the reply. `tail` is the end of the line before, which the model writes
 * again: some tokenizers join it to the line break, and would otherwise see a reply that is over.
 */
export function lineGrammar(tail: string, name: string, { calls, isDue }: NextLine, reading: Reading): Grammar {
  const line = sequence(`${tail && "\n"}${name}=`, choice(...calls));
  const rules = new Map([
    ["start", sequence(tail, isDue ? line : optional(line), optional("\n"))],
    ...sharedRules(reading),
  ]);
  return { gbnf: toGbnf(rules), lark: toLark(rules) };
}
