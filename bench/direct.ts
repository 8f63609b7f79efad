// The baseline: one prompt that holds the tables, and no program. The model may reason before it answers.
import type { Engine } from "../src/index.ts";
import type { AskOptions } from "../src/options.ts";
import type { Model } from "../src/runtime/model/model.ts";
import type { Result } from "../src/runtime/results/result.ts";
import type { Json } from "../src/runtime/values/table.ts";
import { estimateTokens } from "./bench-model.ts";

const FORMS = {
  short: "a name, a plain number, or a list of them, spelt as in the table and with no other words",
  boolean: "true if the table bears the statement out, else false",
  sentence: "one whole sentence",
};

/** The first rows that fit, and a note of how many there are. */
function tableText(
  name: string,
  header: readonly string[],
  rows: readonly (readonly Json[])[],
  budget: number,
): string {
  const lines = [header, ...rows].map((row) => row.map((cell) => String(cell ?? "").replace(/\s+/g, " ")).join(" | "));
  let bytes = 0;
  const kept = lines.filter((line, index) => {
    bytes += Buffer.byteLength(line) + 1;
    return index === 0 || bytes <= 4 * budget;
  });
  const cut = kept.length < lines.length ? `, of which the first ${kept.length - 1} follow` : "";
  return [`Table ${name} has ${rows.length} rows${cut}:`, ...kept].join("\n");
}

function answerIn(text: string): Json {
  try {
    return JSON.parse(text.slice(text.search(/\{\s*"answer"(?![\s\S]*\{\s*"answer")/), text.lastIndexOf("}") + 1))
      .answer;
  } catch {
    return null;
  }
}

/** With a `budget`, rows are left off until the prompt has about that many tokens. */
export async function askDirectly(
  { engine, model }: { engine: Engine; model: Model },
  question: string,
  { tables = {}, location, answerForm = "short" }: AskOptions,
  budget = Number.POSITIVE_INFINITY,
): Promise<Result> {
  const system = `Answer from the tables, if there are any, and from what you know. You may reason first. If you cannot be sure, give your best guess. End with JSON: {"answer": ...}, where the answer is ${FORMS[answerForm]}.`;
  const asked = `${answerForm === "boolean" ? "Statement" : "Question"}: ${question}`;
  const room = (budget - estimateTokens(system + asked)) / Object.keys(tables).length;
  const shown = Object.entries(tables).map(([name, table]) => {
    if (!("rows" in table)) throw new Error("The direct prompt takes only tables that are written in the set.");
    return tableText(table.caption ? `${name} (${table.caption})` : name, table.header, table.rows, room);
  });
  const content = [location && `The user is at ${location.lat},${location.lng}.`, ...shown, asked];
  const reply = await model.generate({
    messages: [
      { role: "system", content: system },
      { role: "user", content: content.filter(Boolean).join("\n\n") },
    ],
    maxTokens: 2_000,
  });
  const result = await engine.run("A=RESULT(var=SAID)", { variables: { SAID: answerIn(reply.text) } });
  return { ...result, program: "", usage: { ...result.usage, ...reply.usage, modelCalls: 1 } };
}
