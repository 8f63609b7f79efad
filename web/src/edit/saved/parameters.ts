import type { Json, ProgramParameter } from "stepline/client";
import { PARAMETER_NAME, RESERVED_NAME } from "../../../../src/saved/parameter-name.ts";

/** A parameter, with the value that the editor tries the program on, as it was typed. */
export interface TriedParameter extends ProgramParameter {
  readonly trial: string;
}

const STAND_INS: Readonly<Record<ProgramParameter["type"], Json>> = {
  text: "",
  number: 0,
  boolean: false,
  list: [],
  place: null,
  table: null,
};

export function tried(parameter: ProgramParameter): TriedParameter {
  const value = parameter.default ?? "";
  return { ...parameter, trial: typeof value === "string" ? value : JSON.stringify(value) };
}

export function declared({ trial: _trial, choices, columns, ...parameter }: TriedParameter): ProgramParameter {
  const filled = (words?: readonly string[]) => (words?.some(Boolean) ? words.filter(Boolean) : undefined);
  return { ...parameter, choices: filled(choices), columns: filled(columns) };
}

/** The typed value: `null` when there is none, and nothing when the text is not of the parameter's type. */
export function trialValue({ type, trial }: TriedParameter): Json | undefined {
  const text = trial.trim();
  if (text === "" || type === "table") return null;
  if (type === "text" || (type === "place" && !text.startsWith("{"))) return trial;
  if (type === "list" && !text.startsWith("[")) return text.split(/\s*[,、，]\s*/).filter(Boolean);
  try {
    const value: Json = JSON.parse(type === "number" ? text.normalize("NFKC") : text);
    const fits = type === "number" ? Number.isFinite(value) : type !== "boolean" || typeof value === "boolean";
    return fits ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the value to try is not of the type, or not among the allowed ones. */
export function isMistyped(parameter: TriedParameter): boolean {
  const [value, { choices }] = [trialValue(parameter), declared(parameter)];
  return value === undefined || (typeof value === "string" && choices?.includes(value) === false);
}

export const isMisnamed = ({ name }: ProgramParameter): boolean =>
  !PARAMETER_NAME.test(name) || RESERVED_NAME.test(name);

export function lacksValue(parameter: TriedParameter): boolean {
  const isNeeded = parameter.type !== "table" && parameter.default === undefined;
  return isMistyped(parameter) || (isNeeded && trialValue(parameter) === null);
}

/** The variables for a run. A table is not among them: it comes from the file or the server's table of its name. */
export function variablesOf(parameters: readonly TriedParameter[]): Record<string, Json> {
  const plain = parameters.filter(({ name, type }) => name && type !== "table");
  return Object.fromEntries(
    plain.map((parameter) => [parameter.name, trialValue(parameter) ?? parameter.default ?? null]),
  );
}

/** The variables for a check, which needs only each parameter's type. */
export function standInsFor(parameters: readonly TriedParameter[], uploaded: readonly string[]): Record<string, Json> {
  const absent = parameters.filter(({ name }) => name && !uploaded.includes(name));
  return Object.fromEntries(
    absent.map(({ name, type, default: own }) => [name, own === null ? null : STAND_INS[type]]),
  );
}
