import type { StepInfo } from "../src/runtime/steps/step-info.ts";

const INTRODUCTION = `# Steps

This page is generated from the steps' declarations. \`stepline steps NAME\` prints the same, with more examples. Every
step also takes \`only_if\`, and \`?\` marks an optional argument.`;

function section({ name, summary, arguments: args, columns, setup, examples }: StepInfo): string {
  const rows = args.map((argument) => {
    const type = argument.choices?.map((choice) => `\`${choice}\``).join(", ") ?? argument.type;
    return `| \`${argument.name}${argument.required ? "" : "?"}\` | ${type} | ${argument.description?.replaceAll("|", "\\|") ?? ""} |`;
  });
  const example = examples.find(({ program }) => program.includes(`${name}(`));
  return [
    `## ${name}`,
    [summary, columns && `Gives \`${columns.join("`, `")}\`.`, setup].filter(Boolean).join(" "),
    ["| Argument | Type | Meaning |", "|---|---|---|", ...rows].join("\n"),
    ...(example ? [`\`\`\`\n# ${example.question}\n${example.program}\n\`\`\``] : []),
  ].join("\n\n");
}

export function stepReference(steps: readonly StepInfo[]): string {
  return `${[INTRODUCTION, ...steps.map(section)].join("\n\n")}\n`;
}
