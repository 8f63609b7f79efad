import { messages } from "../../messages/index.ts";
import { childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import type { CheckedArgument } from "../checking/check-argument.ts";
import type { CheckedLine } from "../checking/checker.ts";
import { RunStopped, StepError } from "../errors.ts";
import type { CallContext } from "../steps/context.ts";
import type { Parameter } from "../steps/signature.ts";
import { coerce } from "../values/coerce.ts";
import { coordinatesOf, type Place } from "../values/place.ts";
import { Table } from "../values/table.ts";
import { isList, type Value } from "../values/value.ts";
import { evaluate, evaluateReference, evaluateSql, NoneAccess, type Scope } from "./evaluate.ts";
import { invalid } from "./operators.ts";
import { type Mention, mentionsIn, resolvePlaces } from "./resolve-places.ts";
import type { Run } from "./run.ts";

/** A step's arguments with their values. Places are still as the program gave them. */
export interface EvaluatedInput {
  readonly plain: Record<string, unknown>;
  readonly places: Map<Parameter, Value>;
}

function locationNeeded(language: string): RunStopped {
  const message = messages(language).answer.locationNeeded;
  return new RunStopped("needs_input", message);
}

function mentionsGps(node: Expression): boolean {
  if (node.kind === "text") return node.value.includes("{GPS");
  return node.kind === "name" ? node.name === "GPS" : childrenOf(node).some(mentionsGps);
}

export async function evaluateInput(line: CheckedLine, scope: Scope, run: Run): Promise<EvaluatedInput> {
  const input: EvaluatedInput = { plain: {}, places: new Map() };
  const { language, variables } = run.input;
  for (const argument of line.arguments) {
    const { parameter, expression } = argument;
    if (!parameter || parameter.kind === "wording") continue;
    const wantsMissingGps = scope.get("GPS") === null && mentionsGps(expression);
    try {
      const value = await evaluateArgument(argument, parameter, scope, input);
      const hasGap = value === null || (isList(value) && value.includes(null));
      if (wantsMissingGps && hasGap && parameter.kind !== "expression") throw locationNeeded(language);
    } catch (error) {
      throw wantsMissingGps && error instanceof NoneAccess ? locationNeeded(language) : error;
    }
  }
  for (const parameter of line.signature.parameters.values()) {
    if (input.places.has(parameter) || parameter.name in input.plain) continue;
    if (parameter.required) throw invalid(`\`${parameter.name}\` is None, and ${line.call.step} needs it.`);
    if (!parameter.orHere || (parameter.replacedBy ?? "") in input.plain) continue;
    const here = variables.get("GPS");
    if (!here) throw locationNeeded(language);
    input.places.set(parameter, here);
  }
  return input;
}

/** Stores the argument in `input`, unless it is `None`, and returns its value as written. */
async function evaluateArgument(
  { expression, literal }: CheckedArgument,
  parameter: Parameter,
  scope: Scope,
  input: EvaluatedInput,
): Promise<Value> {
  const { kind, name } = parameter;
  if ((kind === "sql" || kind === "sql_list") && literal !== null) {
    const pieces = expression.kind === "list" ? expression.items : [expression];
    const texts = await Promise.all(
      pieces.map((piece) => evaluateSql(piece.kind === "text" ? piece.value : "", scope)),
    );
    input.plain[name] = kind === "sql" ? texts[0] : texts;
    return true;
  }
  const wantsText = kind === "text" || kind === "expression";
  const value = literal !== undefined ? literal : await (wantsText ? evaluate : evaluateReference)(expression, scope);
  if (value === null) {
    if (parameter.required && (kind === "any" || kind === "expression")) input.plain[name] = null;
  } else if (kind === "place" || kind === "places" || parameter.leadsWithPlace) {
    input.places.set(parameter, value);
  } else {
    const isColumn = kind === "list" && value instanceof Table && value.columns.length === 1;
    input.plain[name] = coerce(isColumn ? (await value.rows()).flat() : value, parameter);
  }
  return value;
}

/** Splits each of an argument's lists into its place and the rest. A list whose place is an empty table is left out. */
async function leadingPlaces(
  { name }: Parameter,
  value: Value,
  context: CallContext,
): Promise<{ mentions: Mention[]; rests: Value[][] }> {
  if (!isList(value) || !value.every(isList))
    throw invalid(`\`${name}\` must be a list of lists, each beginning with a place.`);
  const [mentions, rests]: [Mention[], Value[][]] = [[], []];
  for (const [place = null, ...rest] of value) {
    const [mention] = await mentionsIn(place, 1);
    if (mention === undefined) {
      context.warn("no_place", `One of \`${name}\` had no place, and was left out.`, { partial: true });
      continue;
    }
    mentions.push(mention);
    rests.push(rest);
  }
  return { mentions, rests };
}

/** Looks up a line's places together. Gives `undefined` when a place is wanted from an empty table. */
export async function locateInput(
  places: EvaluatedInput["places"],
  run: Run,
  context: CallContext,
): Promise<Record<string, unknown> | undefined> {
  const groups: { parameter: Parameter; mentions: Mention[]; rests?: Value[][] }[] = [];
  for (const [parameter, value] of places) {
    if (parameter.leadsWithPlace) {
      groups.push({ parameter, ...(await leadingPlaces(parameter, value, context)) });
      continue;
    }
    const mentions = await mentionsIn(value, parameter.kind === "place" ? 2 : undefined);
    if (parameter.kind === "place" && mentions.length === 0) return undefined;
    if (parameter.kind === "place" && mentions.length > 1) {
      context.warn("first_place", `\`${parameter.name}\` was given several places, and the first was used.`);
    }
    groups.push({ parameter, mentions: parameter.kind === "place" ? mentions.slice(0, 1) : mentions });
  }
  const here = coordinatesOf(run.input.variables.get("GPS") ?? null);
  const resolved = await resolvePlaces(
    groups.flatMap(({ mentions }) => mentions),
    run.services.locate,
    context,
    here,
  );

  const located: Record<string, unknown> = {};
  for (const { parameter, mentions, rests } of groups) {
    const outcomes = resolved.splice(0, mentions.length);
    const found = outcomes.filter((outcome): outcome is Place => !(outcome instanceof StepError));
    const misses = outcomes.filter((outcome) => outcome instanceof StepError);
    if (misses[0] && (found.length === 0 || rests)) throw misses[0];
    for (const miss of misses)
      context.warn(miss.code, `Left out of \`${parameter.name}\`: ${miss.message}`, { partial: true, text: miss.text });
    if (rests) located[parameter.name] = found.map((place, index) => [place, ...(rests[index] ?? [])]);
    else located[parameter.name] = parameter.kind === "place" && found[0] ? found[0] : found;
  }
  return located;
}
