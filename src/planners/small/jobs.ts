import type { Parameter, Signature } from "../../runtime/steps/signature.ts";
import type { ArgumentRole } from "../../runtime/steps/step.ts";
import { conventionalRole } from "../reuse/literals.ts";

/** What a question may need done. Which step does it is told from the step's declaration, never from its name. */
export type Job = "filter" | "rank" | "aggregate" | "count" | "locate" | "measure" | "join" | "derive" | "pick";

export const roleOf = ({ step }: Signature, { name }: Parameter): ArgumentRole | undefined =>
  step.roles?.[name] ?? conventionalRole(name);

export const isOrder = ({ choices }: Parameter): boolean => choices?.toSorted().join() === "asc,desc";

export const takesPlaces = ({ kind }: Parameter): boolean => kind === "place" || kind === "places";

export function jobOf(signature: Signature): Job | undefined {
  const { step, returns } = signature;
  const parameters = [...signature.parameters.values()];
  const has = (role: ArgumentRole): boolean => parameters.some((parameter) => roleOf(signature, parameter) === role);
  if (has("condition")) return "filter";
  if (has("aggregate")) return "aggregate";
  if (has("formula")) return "derive";
  if (has("column") && parameters.some(isOrder)) return "rank";
  if (has("column") && has("place")) return "locate";
  if (has("key")) return "join";
  if (
    parameters.length === 2 &&
    parameters.some((each) => each.kind === "list" && roleOf(signature, each) === "column")
  )
    return "pick";
  if (returns === "number" && parameters.length === 1 && parameters[0]?.kind === "any") return "count";
  const givesDistances = typeof step.columns === "object" && step.columns.includes("distance_m");
  return givesDistances && parameters.every(takesPlaces) ? "measure" : undefined;
}

/** The argument for a table that the step gives back with all of its columns and a distance, if there is one. */
export function measuredRows({ step, parameters }: Signature): Parameter | undefined {
  const { columns } = step;
  if (typeof columns !== "function" || ![...parameters.values()].some(({ orHere }) => orHere)) return undefined;
  return [...parameters.values()].find(({ name, kind }) => {
    const given = (argument: string): string[] | undefined => (argument === name ? ["own", "lat", "lng"] : undefined);
    const known = { has: (argument: string) => argument === name, literal: () => undefined, columns: given };
    return kind === "table" && ["own", "distance_m"].every((handle) => columns(known)?.includes(handle));
  });
}

/** It takes a whole query, in which anything can be done at once. */
export function takesQuery(signature: Signature): boolean {
  return [...signature.parameters.values()].some(
    (parameter) => parameter.kind === "sql" && parameter.required && !roleOf(signature, parameter),
  );
}

export const isKind = (role: ArgumentRole | undefined): boolean =>
  role === "category" || role === "food" || role === "lodging";

export const searchesKinds = (signature: Signature): boolean =>
  [...signature.parameters.values()].some((parameter) => isKind(roleOf(signature, parameter)));

/** It stops the run, and takes only the words to say so. */
export const declines = ({ step, parameters }: Signature): boolean => step.stops === true && parameters.size === 1;

/** It only passes a value on with the model's words, for which the built-in wording stands in. */
export function onlyWords({ step, parameters }: Signature): boolean {
  return step.last === true && [...parameters.values()].some(({ kind }) => kind === "wording");
}
