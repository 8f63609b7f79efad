import { parseProgram } from "../parser/parse.ts";
import { checkProgram } from "../runtime/checking/checker.ts";
import type { Services } from "../runtime/executing/run.ts";
import { describeDiagnostic } from "../runtime/executing/run-program.ts";
import { type Signature, signatureOf } from "../runtime/steps/signature.ts";
import type { Table } from "../runtime/values/table.ts";
import { asStep, setupKeyOf, variablesOf } from "./as-step.ts";
import type { SavedProgram } from "./definition.ts";
import { standIn } from "./parameters.ts";
import { triggerFaults } from "./triggers.ts";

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

/** A program that checked. That holds for as long as the steps that it calls are the same. */
interface Checked {
  readonly called: readonly string[];
  readonly callees: readonly (Signature | undefined)[];
  readonly signature: Signature;
}

/** Makes programs into steps, and checks again only those that a change concerns. */
export class Linker {
  readonly #base: Services;
  readonly #tables: ReadonlyMap<string, Table>;
  readonly #checked = new WeakMap<SavedProgram, Checked>();
  readonly #linked = new WeakMap<readonly SavedProgram[], Linked>();

  constructor(base: Services, tables: ReadonlyMap<string, Table>) {
    this.#base = base;
    this.#tables = tables;
  }

  /** Whether a program of this name can be a step. */
  mayName(name: string): boolean {
    return !this.#base.registry.has(name) || this.#base.replaceableSteps?.has(name) === true;
  }

  link(programs: readonly SavedProgram[]): Linked {
    const linked = this.#linked.get(programs) ?? this.#linkAll(programs);
    this.#linked.set(programs, linked);
    return linked;
  }

  /** Adds each program after those that it calls. */
  #linkAll(programs: readonly SavedProgram[]): Linked {
    const base = this.#base;
    const registry = new Map(base.registry);
    const setup = { ...base.setup };
    const byName = new Map(programs.filter(({ name }) => this.mayName(name)).map((saved) => [saved.name, saved]));
    const faults = new Map<string, string[]>();
    let cycle: string | undefined;
    const sizes = new Map<string, number>();

    const add = (saved: SavedProgram, callers: readonly string[]): void => {
      const path = [...callers, saved.name];
      const known = this.#checked.get(saved);
      const called = known?.called ?? stepsCalledBy(saved.program);
      const own: string[] = [];
      for (const name of new Set(called)) {
        const callee = byName.get(name);
        if (path.includes(name))
          own.push(`That is a cycle: ${[...path.slice(path.indexOf(name)), name].join(" calls ")}.`);
        else if (callee && !faults.has(name)) add(callee, path);
      }
      cycle ??= own[0];
      const size = called.reduce((sum, name) => sum + 1 + (sizes.get(name) ?? 0), 0);
      sizes.set(saved.name, size);
      faults.set(saved.name, own);
      const callees = called.map((name) => registry.get(name));
      if (!own[0] && known?.callees.every((callee, index) => callee === callees[index])) {
        registry.set(saved.name, known.signature);
        return;
      }

      const standIns = new Map(saved.parameters.map((each) => [each.name.toLowerCase(), standIn(each)]));
      const checked = checkProgram(saved.program, registry, variablesOf(saved, standIns, new Map(), this.#tables));
      if (own.length === 0) own.push(...checked.diagnostics.map(describeDiagnostic));
      if (own.length === 0)
        own.push(
          ...triggerFaults(
            saved,
            checked.lines.map(({ signature }) => signature.step),
          ),
        );
      if (called.length > base.limits.lines) own.push(`It has more than ${base.limits.lines} lines (limits.lines).`);
      if (size > MAX_LINES_IN_ALL) own.push(`With the programs that it calls, it has over ${MAX_LINES_IN_ALL} lines.`);
      const signature = signatureOf(asStep(saved, own[0] ? undefined : checked.lines, this.#tables));
      if (own[0]) setup[setupKeyOf(saved.name)] = `The saved program ${saved.name} does not check here. ${own[0]}`;
      else this.#checked.set(saved, { called, callees, signature });
      registry.set(saved.name, signature);
    };

    for (const saved of byName.values()) if (!faults.has(saved.name)) add(saved, []);
    const addedSteps = new Set([...(base.addedSteps ?? []), ...byName.keys()]);
    return { services: { ...base, registry, setup, addedSteps }, faults, cycle };
  }
}

export function stepsCalledBy(program: string): string[] {
  return parseProgram(program).statements.flatMap((line) => (line.kind === "call" ? line.step : []));
}
