import { z } from "zod";
import { OptionsError } from "../errors.ts";
import { describeDiagnostic } from "../executing/run-program.ts";
import type { Registry } from "../steps/registry.ts";
import type { Step } from "../steps/step.ts";
import { checkExample } from "./check-example.ts";

/** A step file is loaded without a type check, so its shape is not taken on trust. */
const declaration = z.object({
  summary: z.string().trim().min(1, "is empty"),
  examples: z
    .array(
      z.strictObject({
        question: z.string().trim().min(1, "is empty"),
        program: z.string(),
        tables: z.record(z.string(), z.array(z.string())).optional(),
        sources: z.record(z.string(), z.record(z.string(), z.array(z.string()))).optional(),
        variables: z.array(z.string()).optional(),
      }),
    )
    .optional(),
});

/** Refuses a step whose examples would teach a model to write faulty programs, naming every bad line. */
export function checkStep(step: Step, registry: Registry): void {
  const [issue] = declaration.safeParse(step).error?.issues ?? [];
  if (issue) throw new OptionsError(`${step.name} is declared wrongly. ${issue.path.join(".")}: ${issue.message}`);

  const faults = (step.examples ?? []).flatMap((example, index) => {
    const { diagnostics } = checkExample(example, registry);
    const lines = example.program.split(/\r\n?|\n/);
    const shown = diagnostics.map(
      (fault) => `  ${describeDiagnostic(fault)}\n    ${lines[fault.line - 1]?.trim() ?? ""}`,
    );
    return shown.length > 0
      ? [`Example ${index + 1} of ${step.name}, "${example.question}", does not check.`, ...shown]
      : [];
  });
  if (faults.length > 0) throw new OptionsError(faults.join("\n"));
}
