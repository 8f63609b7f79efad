import type { Result, StepReport } from "../runtime/results/result.ts";

/** A statement of the program, and how far it has got. */
export interface Line {
  /** Where it starts in the program, from 1. */
  readonly line: number;
  readonly text: string;
  /** `running` also while it waits for its inputs. */
  readonly status: "running" | StepReport["status"];
  readonly step?: StepReport;
}

const isCode = (text: string): boolean => !/^\s*(#|$)/.test(text);

/** A finished program's statements. One that did not pass its check has no steps, and is given line by line. */
export function linesOf({ program, steps }: Pick<Result, "program" | "steps">): Line[] {
  const source = program.split(/\r\n|\r|\n/);
  if (steps.length === 0)
    return source.flatMap((text, index) => (isCode(text) ? { line: index + 1, text, status: "not_run" } : []));
  return steps.map((step, index) => {
    const own = source.slice(step.line - 1, (steps[index + 1]?.line ?? Infinity) - 1);
    while (own.length > 1 && !isCode(own.at(-1) ?? "")) own.pop();
    return { line: step.line, text: own.join("\n"), status: step.status, step };
  });
}
