import pLimit from "p-limit";
import type { CheckedLine } from "../checking/checker.ts";
import { endsTheRun, StepError } from "../errors.ts";
import { table } from "../steps/arguments.ts";
import type { StepContext } from "../steps/context.ts";
import { type Signature, shapeOf } from "../steps/signature.ts";
import { coerce, describeMismatch } from "../values/coerce.ts";
import { handleOf } from "../values/handles.ts";
import { toJson } from "../values/json.ts";
import { coordinatesOf } from "../values/place.ts";
import { type Json, type RowRecord, Table } from "../values/table.ts";
import { isList, type Value } from "../values/value.ts";
import { exceeded } from "./budget.ts";
import type { Scope } from "./evaluate.ts";
import { invalid } from "./operators.ts";
import type { LineNotes } from "./outcome.ts";
import { evaluateInput, locateInput } from "./prepare-input.ts";
import { resolvePlaces } from "./resolve-places.ts";
import type { Run } from "./run.ts";

const ROWS_AT_ONCE = 8;
const TRACED_ROWS = 20;

/** Runs one line's step: from the expressions in its arguments to the value that it returns. */
export async function invoke(
  line: CheckedLine,
  scope: Scope,
  run: Run,
  context: StepContext,
  notes: LineNotes,
): Promise<Value> {
  const { signature } = line;
  const { step } = signature;
  const absent = step.needs?.find((name) => run.services.providers[name] === undefined);
  if (absent !== undefined) throw run.missing(absent, `${step.name} is not set up.`);

  const { plain, places } = await evaluateInput(line, scope, run);
  const [only, another] = Object.values(plain).filter((value) => value instanceof Table);
  if (step.needsColumns && only?.columns.length === 0 && !another) return only;
  const calls = run.input.traceArguments ? notes.calls : undefined;
  if (places.size === 0) return call(signature, plain, context, calls);

  const perRow = [...places].find(([{ name }]) => name === signature.perRow);
  const rows = perRow && manyPlaces(perRow[1]);
  if (rows) places.delete(perRow[0]);
  const located = await locateInput(places, run, context);
  if (!located) {
    context.warn("no_place", `${step.name} had no place to work on.`);
    return signature.returns === "table" ? new Table(typeof step.columns === "object" ? step.columns : [], []) : null;
  }
  Object.assign(notes.places, located);
  notes.consumed.push(...(Object.values(located) as Value[]));
  const input = { ...plain, ...located };
  return rows ? callForEachRow(signature, rows, input, run, context, calls) : call(signature, input, context, calls);
}

function manyPlaces(value: Value): Table | undefined {
  const isPair = isList(value) && value.length === 2 && value.every((item) => typeof item === "number");
  const rows = isList(value) && !isPair ? coerce(value, shapeOf(table())) : value;
  return rows instanceof Table ? rows : undefined;
}

async function call(
  { step, parameters }: Signature,
  given: Record<string, unknown>,
  context: StepContext,
  calls: Json[] | undefined,
): Promise<Value> {
  const input = step.input.safeParse(given);
  if (!input.success) {
    const [issue] = input.error.issues;
    const parameter = parameters.get(String(issue?.path[0]));
    throw invalid(
      parameter ? describeMismatch(parameter.name, parameter, issue) : (issue?.message ?? "Invalid input."),
    );
  }
  if (calls) calls.push(await toJson(input.data as Value, TRACED_ROWS));
  const output = step.output.safeParse(await step.run(input.data, context));
  if (output.success) return (output.data ?? null) as Value;
  const [issue] = output.error.issues;
  throw new TypeError(`its result does not match \`output\` (${issue?.path.join(".") || "value"}: ${issue?.message})`);
}

async function callForEachRow(
  signature: Signature,
  rows: Table,
  input: Record<string, unknown>,
  run: Run,
  context: StepContext,
  calls: Json[] | undefined,
): Promise<Table> {
  if (rows.rowCount > context.limits.fanOut) throw exceeded("fanOut", context.limits);
  const here = coordinatesOf(run.input.variables.get("GPS") ?? null);
  const given = await rows.records();
  const places = await resolvePlaces(given, run.services.locate, context, here);
  const outcomes = await pLimit(signature.step.writes ? 1 : ROWS_AT_ONCE).map(places, async (place) => {
    context.signal.throwIfAborted();
    if (place instanceof StepError) return place;
    return call(signature, { ...input, [signature.perRow ?? ""]: place }, context, calls).catch((error: unknown) => {
      if (endsTheRun(error)) throw error;
      return error as StepError;
    });
  });
  const [first] = outcomes;
  if (first instanceof StepError && outcomes.every((outcome) => outcome instanceof StepError)) throw first;
  const records = outcomes.map((outcome, index) => {
    if (!(outcome instanceof StepError)) return (outcome ?? {}) as RowRecord;
    context.warn(outcome.code, `Row ${index + 1}: ${outcome.message}`, { partial: true });
    // The row keeps its own cells in the columns that the step would have replaced.
    return Object.fromEntries(
      (signature.fields ?? []).map((field) => [field, given[index]?.[handleOf(field)] ?? null]),
    );
  });
  const headers = new Set([...(signature.fields ?? []), ...records.flatMap(Object.keys)]);
  return rows.beside(Table.fromRecords(records, [...headers]));
}
