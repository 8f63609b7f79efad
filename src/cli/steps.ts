import { suggest } from "../runtime/checking/suggest.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { StepInfo } from "../runtime/steps/step-info.ts";
import type { Flags } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { print, printJson } from "./terminal.ts";

function overview(step: StepInfo): string {
  const names = step.arguments.map(({ name, required }) => (required ? name : `${name}?`));
  return `${step.name}(${names.join(", ")})\n    ${step.summary}${step.available ? "" : `\n    Not set up. ${step.setup ?? ""}`}`;
}

function detail(step: StepInfo): string {
  const args = step.arguments.map(
    ({ name, type, choices, description }) => `  ${name} (${choices?.join(", ") ?? type}): ${description ?? ""}`,
  );
  const returns = step.returns
    ? [`Returns a ${step.returns}${step.columns ? `: ${step.columns.join(", ")}` : ""}.`]
    : [];
  const examples = step.examples.slice(0, 3).map(({ question, program }) => `# ${question}\n${program}`);
  return [overview(step), args.join("\n"), ...returns, ...examples].join("\n\n");
}

export function steps(name: string | undefined, flags: Flags): Promise<void> {
  return withEngine(flags, (engine) => {
    const all = engine.steps();
    const shown = name === undefined ? all : all.filter((step) => step.name === name.toUpperCase());
    if (name !== undefined && shown.length === 0) {
      const names = all.map((step) => step.name);
      throw new OptionsError(`There is no step ${name}. ${suggest(name, names)}`);
    }
    if (flags.json) printJson({ steps: shown });
    else print(shown.map(name === undefined ? overview : detail).join("\n"));
  });
}
