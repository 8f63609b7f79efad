import { useCallback, useMemo } from "react";
import type { EditorProps } from "../editor-props.ts";
import { isNamedInCode } from "./program/names.ts";
import { boundBy, outlineOf, START_VARIABLES, usesIn } from "./program/outline.ts";
import { useLoaded } from "./requests.ts";
import { standInsFor } from "./saved/parameters.ts";
import { columnsOf } from "./text/columns.ts";
import { useCheck } from "./use-check.ts";
import type { Draft } from "./use-draft.ts";

/** All that follows from the draft's text: its outline, its check, and the names that it may use. */
export function useProgram({ text, parameters }: Draft, { client, options, tables, result }: EditorProps) {
  const steps = useLoaded(useCallback(() => client.steps(), [client]));
  const shared = useLoaded(
    useCallback(() => client.request<{ tables: EditorProps["tables"] }>("GET", "/v1/tables"), [client]),
  ).value?.tables;
  const catalogue = useMemo(() => new Map(steps.value?.map((step) => [step.name, step])), [steps.value]);
  const outline = useMemo(() => outlineOf(text, catalogue), [text, catalogue]);
  const declared = useMemo(
    () => [...new Set([...Object.keys(tables), ...parameters.map(({ name }) => name)])].filter(Boolean),
    [tables, parameters],
  );
  const checkOptions = useMemo(
    () => ({ ...options, variables: standInsFor(parameters, Object.keys(options.files ?? {})) }),
    [options, parameters],
  );
  const check = useCheck(client, text, checkOptions, steps.value);

  // Other variables, such as PLACES, are known only by being used.
  const set = new Set([...START_VARIABLES, ...declared, ...outline.lines.flatMap(boundBy)]);
  const outside = outline.lines
    .flatMap((line) => line.arguments)
    .flatMap(({ value, uses }) => (value.kind === "text" ? [] : uses.map(({ name }) => name)))
    .filter((name) => !set.has(name));
  const isUnknown = (name: string): boolean =>
    check?.diagnostics.some(({ code, message }) => code === "unknown_variable" && message.includes(`\`${name}\``)) ??
    false;
  const given = [
    ...new Set([...declared, ...Object.keys(shared ?? {}), ...outside.filter((name) => !isUnknown(name))]),
  ];
  const columns = useMemo(() => columnsOf({ ...shared, ...tables }, result), [shared, tables, result]);
  const used = new Set(outline.lines.flatMap(usesIn).map(({ name }) => name));
  const usedFiles = Object.fromEntries(
    Object.entries(tables).filter(([name]) => used.has(name) || isNamedInCode(text, name)),
  );
  return {
    steps,
    outline,
    check,
    declared,
    usedFiles,
    unset: outside.find(isUnknown),
    vocabulary: { catalogue, given, columns },
  };
}
