// Stepline's steps as a loop's tools. A call becomes one line of a program, so both sides get the same behaviour.
import { jsonSchema, type ToolSet, tool } from "ai";
import { type Evidence, evidenceOf, WORDING_STEPS } from "../../../src/evaluation/evidence.ts";
import type { Result } from "../../../src/index.ts";
import { encodeString } from "../../../src/parser/strings.ts";
import type { StepInfo } from "../../../src/runtime/steps/step-info.ts";

const REFERENCE = /^\$([A-Z][A-Z0-9_]*(?:\[-?\d+\]|\.[\p{L}\p{N}_]+)*)$/u;
const PLACE = 'A name, "lat,lng" or a reference.';
const SCHEMAS: Readonly<Record<string, { type?: string | string[]; items?: object; description?: string }>> = {
  text: { type: "string" },
  number: { type: "number" },
  boolean: { type: "boolean" },
  sql: { type: "string", description: "SQL." },
  place: { type: "string", description: PLACE },
  places: { type: ["string", "array"], items: { type: "string" }, description: `${PLACE} Or a list of them.` },
  table: { type: ["string", "array"], items: {}, description: "A reference, or a list of names." },
  list: { type: "array", items: {} },
};

function literal(value: unknown): string {
  if (typeof value === "string") return REFERENCE.exec(value)?.[1] ?? encodeString(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object" || value === null) return String(value ?? "None");
  return encodeString("lat" in value && "lng" in value ? `${value.lat},${value.lng}` : JSON.stringify(value));
}

function inputSchemaOf(step: StepInfo) {
  const properties = step.arguments.map(({ name, type, choices, description }) => {
    const schema = SCHEMAS[type] ?? {};
    return [name, { ...schema, enum: choices, description: [description, schema.description].join(" ").trim() }];
  });
  const required = step.arguments.filter((each) => each.required).map(({ name }) => name);
  return jsonSchema<Record<string, unknown>>({ type: "object", properties: Object.fromEntries(properties), required });
}

/** A, B, … Z, A1, B1: as a program's lines are named, so that a judge cannot tell the sides by their SQL. */
const nameAt = (index: number): string => String.fromCharCode(65 + (index % 26)) + (Math.floor(index / 26) || "");

/** The tools of one conversation. `run` runs a program with `traceArguments`, and `onResult` hears of each call. */
export function stepTools(
  steps: readonly StepInfo[],
  run: (program: string) => Promise<Result>,
  onResult: (line: string, evidence: readonly Evidence[]) => void,
): ToolSet {
  const saved = new Map<string, Promise<readonly string[]>>();

  async function call(line: string, earlier: readonly Promise<readonly string[]>[]) {
    // The lines that it refers to run again, which passes their values on exactly as within a program.
    const lines = [...new Set((await Promise.all(earlier)).flat()), line];
    const result = await run(lines.join("\n"));
    const own = result.steps.filter((step) => step.line === lines.length);
    const evidence = evidenceOf({ ...result, steps: own });
    onResult(line, evidence);
    const hints = result.error?.diagnostics?.map(({ hint }) => hint ?? "") ?? [];
    const fault = [`Failed: ${result.error?.message ?? result.answer}`, ...hints].join(" ");
    return own[0]?.status === "ok" ? { lines, text: evidence[0]?.text } : { lines: [], text: fault };
  }

  const toolOf = (step: StepInfo) =>
    tool({
      description: `${step.summary}${step.columns ? ` Gives ${step.columns.join(", ")}.` : ""}`,
      inputSchema: inputSchemaOf(step),
      async execute(input) {
        const name = nameAt(saved.size);
        const given = Object.entries(input).filter(([, value]) => value !== null);
        const args = given.map(([key, value]) => `${key}=${literal(value)}`).join(", ");
        const words = new Set(
          args
            .replace(/\\[nrt]/g, " ")
            .toUpperCase()
            .match(/\w+/g),
        );
        const earlier = [...saved].flatMap(([other, lines]) => (words.has(other) ? [lines] : []));
        const done = call(`${name}=${step.name}(${args})`, earlier);
        saved.set(
          name,
          done.then(
            ({ lines }) => lines,
            () => [],
          ),
        );
        const { lines, text } = await done;
        return lines.length > 0 ? `Saved as $${name}.\n${text}` : text;
      },
    });

  // The loop words its own answers, and asks and declines in words.
  const offered = steps.filter(({ name, available, writes }) => available && !writes && !WORDING_STEPS.includes(name));
  return Object.fromEntries(offered.map((step) => [step.name, toolOf(step)]));
}
