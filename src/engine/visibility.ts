import { parseProgram } from "../parser/parse.ts";
import type { Call } from "../parser/syntax-tree.ts";
import type { Example } from "../runtime/steps/step.ts";
import type { SavedProgram } from "../saved/definition.ts";

/** A program, or an example with the tables that it takes for granted. */
export type ProgramText = Pick<Example, "program" | "sources">;

const callsIn = (program: string): Call[] =>
  parseProgram(program).statements.filter((statement) => statement.kind === "call");

/** Tells what a caller may see. A program's SQL gives away the tables and columns of the source that it queries. */
export class Visibility {
  readonly #allowed: readonly string[];
  readonly #programs: ReadonlyMap<string, SavedProgram>;
  readonly #shown = new Map<string, boolean>();

  constructor(allowed: readonly string[], programs: readonly SavedProgram[] = []) {
    this.#allowed = allowed;
    this.#programs = new Map(programs.map((saved) => [saved.name, saved]));
  }

  shows({ program, sources = {} }: ProgramText): boolean {
    return (
      Object.keys(sources).every((name) => this.#allowed.includes(name)) &&
      callsIn(program).every((call) => this.#staysWithin(call) && this.#showsStep(call.step))
    );
  }

  /** A `source` that is not a literal could name any source, so it counts as hidden. */
  #staysWithin({ step, arguments: given }: Call): boolean {
    if (step !== "SQL") return true;
    return given.every(
      ({ name, value }) =>
        name !== "source" ||
        (value.kind === "constant" && value.value === null) ||
        (value.kind === "text" && this.#allowed.includes(value.value)),
    );
  }

  #showsStep(name: string): boolean {
    const saved = this.#programs.get(name);
    if (!saved) return true;
    if (!this.#shown.has(name)) {
      // Drafts may call each other in a cycle.
      this.#shown.set(name, false);
      this.#shown.set(name, this.shows(saved));
    }
    return this.#shown.get(name) === true;
  }
}
