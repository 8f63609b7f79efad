import { startVariables } from "../executing/start-variables.ts";
import type { Registry } from "../steps/registry.ts";
import type { Example } from "../steps/step.ts";
import { Table } from "../values/table.ts";
import { type CheckedProgram, checkProgram } from "./checker.ts";

export function checkExample(example: Example, registry: Registry): CheckedProgram {
  const { question, program, tables = {}, variables = [] } = example;
  const given = [
    ...variables.map((name) => [name, null] as const),
    ...Object.entries(tables).map(([name, headers]) => [name, new Table(headers, [])] as const),
  ];
  return checkProgram(program, registry, startVariables({ question, now: new Date(0), timezone: "UTC", given }));
}
