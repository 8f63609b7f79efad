import { parseProgram } from "../parser/parse.ts";
import { checkProgram } from "../runtime/checking/checker.ts";
import type { Services } from "../runtime/executing/run.ts";
import { describeDiagnostic } from "../runtime/executing/run-program.ts";
import { signatureOf } from "../runtime/steps/signature.ts";
import type { Table } from "../runtime/values/table.ts";
import { asStep, setupKeyOf, variablesOf } from "./as-step.ts";
import type { SavedProgram } from "./definition.ts";
import { standIn } from "./parameters.ts";

/** Calls multiply: ten programs that each call the next ten times would never end. */
const MAX_LINES_IN_ALL = 1_000;

export interface Linked {
  /** With the programs among its steps. */
  readonly services: Services;
  /** Why each program does not check; none if it does. */
  readonly faults: ReadonlyMap<string, readonly string[]>;
  /** The first fault that is a cycle of calls, whichever program it was found in. */
  readonly cycle?: string;
}

/** Makes each program a step, after those that it calls. A step of the engine's own keeps its name. */
export function link(base: Services, tables: ReadonlyMap<string, Table>, programs: readonly SavedProgram[]): Linked {
  const registry = new Map(base.registry);
  const setup = { ...base.setup };
  const byName = new Map(programs.filter(({ name }) => !registry.has(name)).map((saved) => [saved.name, saved]));
  const faults = new Map<string, string[]>();
  let cycle: string | undefined;
  const sizes = new Map<string, number>();

  function add(saved: SavedProgram, callers: readonly string[]): void {
    const path = [...callers, saved.name];
    const called = parseProgram(saved.program).statements.flatMap((line) => (line.kind === "call" ? line.step : []));
    const cycles: string[] = [];
    for (const name of new Set(called)) {
      const callee = byName.get(name);
      if (path.includes(name)) cycles.push([...path.slice(path.indexOf(name)), name].join(" calls "));
      else if (callee && !faults.has(name)) add(callee, path);
    }
    const standIns = new Map(saved.parameters.map((each) => [each.name.toLowerCase(), standIn(each)]));
    const checked = checkProgram(saved.program, registry, variablesOf(saved, standIns, new Map(), tables));
    const size = called.reduce((sum, name) => sum + 1 + (sizes.get(name) ?? 0), 0);
    const own = cycles.map((calls) => `That is a cycle: ${calls}.`);
    cycle ??= own[0];
    if (own.length === 0) own.push(...checked.diagnostics.map(describeDiagnostic));
    if (called.length > base.limits.lines) own.push(`It has more than ${base.limits.lines} lines (limits.lines).`);
    if (size > MAX_LINES_IN_ALL) own.push(`With the programs that it calls, it has over ${MAX_LINES_IN_ALL} lines.`);

    sizes.set(saved.name, size);
    faults.set(saved.name, own);
    if (own[0]) setup[setupKeyOf(saved.name)] = `The saved program ${saved.name} does not check here. ${own[0]}`;
    registry.set(saved.name, signatureOf(asStep(saved, own[0] ? undefined : checked.lines, tables)));
  }

  for (const saved of byName.values()) if (!faults.has(saved.name)) add(saved, []);
  const addedSteps = new Set([...(base.addedSteps ?? []), ...byName.keys()]);
  return { services: { ...base, registry, setup, addedSteps }, faults, cycle };
}
