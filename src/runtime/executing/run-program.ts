import type { Diagnostic } from "../../parser/diagnostic.ts";
import { checkProgram } from "../checking/checker.ts";
import type { Conclusion } from "../results/build-result.ts";
import type { RunError } from "../results/result.ts";
import { exceeded } from "./budget.ts";
import { Execution } from "./execution.ts";
import type { Run } from "./run.ts";

export function describeDiagnostic({ line, message, hint }: Diagnostic): string {
  return `Line ${line}: ${message}${hint ? ` ${hint}` : ""}`;
}

export function errorFromDiagnostics(code: string, diagnostics: readonly Diagnostic[], lead = ""): RunError {
  const [first] = diagnostics;
  const more = diagnostics.length > 1 ? ` (and ${diagnostics.length - 1} more)` : "";
  return { code, message: `${lead}${first ? describeDiagnostic(first) : ""}${more}`, line: first?.line, diagnostics };
}

/** Checks the caller's own program as a whole, then runs it. */
export async function runProgram(run: Run, program: string): Promise<Conclusion> {
  const { registry, limits } = run.services;
  const unplanned = { program, strategy: null, attempts: [], lines: [] };
  const { lines, diagnostics } = checkProgram(program, registry, run.input.variables);
  if (diagnostics.length > 0) return { ...unplanned, error: errorFromDiagnostics("invalid_program", diagnostics) };
  if (lines.length > limits.lines) {
    const { code, message } = exceeded("lines", limits);
    return { ...unplanned, error: { code, message } };
  }
  const execution = new Execution(run);
  for (const line of lines) execution.add(line);
  return { ...unplanned, lines: await execution.finish() };
}
