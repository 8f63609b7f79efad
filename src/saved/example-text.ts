import type { NewExample } from "../prompts/examples.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { StoredExample } from "../runtime/steps/step.ts";

/** The fields that are written as JSON, each with its label and a sample. */
const JSON_FIELDS = [
  { key: "tables", label: "Tables", sample: '{"SHOPS": ["name", "address"]}' },
  { key: "sources", label: "Sources", sample: '{"sales": {"orders": ["shop", "amount"]}}' },
  { key: "variables", label: "Variables", sample: '["IMAGE"]' },
] as const;
const LABELS = "(Question|Id|Tables|Sources|Variables|Program):";
const LABELLED = new RegExp(`^${LABELS}(.*)$`, "s");
/** A line of a question or a program that looks like a label is written with one more backslash before it. */
const LOOKS_LABELLED = new RegExp(`(?<=\\n)(?=\\\\*${LABELS})`, "g");
const ESCAPED = new RegExp(`^\\\\(?=\\\\*${LABELS})`);

export function examplesToText(examples: readonly StoredExample[]): string {
  const field = (label: string, text: string): string => `${label}:${text.replace(LOOKS_LABELLED, "\\")}\n`;
  return examples
    .map((example) =>
      [
        field("Question", ` ${example.question}`),
        example.id === example.question ? "" : field("Id", ` ${example.id}`),
        ...JSON_FIELDS.map(({ key, label }) => (example[key] ? field(label, ` ${JSON.stringify(example[key])}`) : "")),
        field("Program", `\n${example.program}`),
      ].join(""),
    )
    .join("\n");
}

interface Block {
  readonly line: number;
  readonly fields: Map<string, string[]>;
}

function blocksIn(text: string): Block[] {
  const blocks: Block[] = [];
  let open: string[] | undefined;
  const lines = text.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  for (const [index, line] of lines.entries()) {
    const [, label, rest = ""] = LABELLED.exec(line) ?? [];
    if (label === "Question") blocks.push({ line: index + 1, fields: new Map() });
    const fields = blocks.at(-1)?.fields;
    if (!fields) {
      if (!/^\s*(#|$)/.test(line)) throw new OptionsError(`Line ${index + 1}: an example starts with "Question:".`);
    } else if (label) {
      if (fields.has(label)) throw new OptionsError(`Line ${index + 1}: this example already has "${label}:".`);
      open = [rest];
      fields.set(label, open);
    } else {
      open?.push(line.replace(ESCAPED, ""));
    }
  }
  return blocks;
}

/** The examples in a text, each with the line that it starts on. They have yet to be checked. */
export function examplesFromText(text: string): { line: number; example: NewExample }[] {
  return blocksIn(text).map(({ line, fields }) => {
    const read = (label: string): string | undefined => fields.get(label)?.join("\n").trim();
    const [question = "", program] = [read("Question"), read("Program")];
    if (program === undefined) throw new OptionsError(`Line ${line}: this example has no "Program:".`);
    const given = JSON_FIELDS.map(({ key, label, sample }) => {
      const json = read(label);
      try {
        return [key, json ? JSON.parse(json) : undefined];
      } catch {
        throw new OptionsError(`Line ${line}: "${label}:" must be JSON, such as ${sample}.`);
      }
    });
    return { line, example: { question, program, id: read("Id"), ...Object.fromEntries(given) } };
  });
}
