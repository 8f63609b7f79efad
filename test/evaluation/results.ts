import { parseCases } from "../../src/evaluation/index.ts";
import { toJson } from "../../src/runtime/values/json.ts";
import { typeOfValue } from "../../src/runtime/values/value.ts";

export const jsonLines = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
export const setOf = (...lines) => parseCases(jsonLines(...lines));
export const FERRIES = {
  title: "Ferries from Oban",
  table: {
    header: ["Island", "Minutes"],
    rows: [
      ["Mull", "50"],
      ["Coll", "160"],
    ],
  },
};

/** The Result of a one-line program whose value is this. It carries ten rows of a table at most. */
export async function resultOf(value, more = {}) {
  return {
    status: "ok",
    answer: "",
    value: await toJson(value, 10),
    valueType: typeOfValue(value),
    program: "A=EVAL(expr=1)",
    strategy: "program",
    steps: [{ line: 1, name: "EVAL", variable: "A", status: "ok", ms: 0, preview: null }],
    attempts: [],
    geojson: null,
    warnings: [],
    attributions: [],
    usage: { modelCalls: 1, inputTokens: 100, outputTokens: 20 },
    ...more,
  };
}

export const failure = (code, message = "It failed.") =>
  resultOf(null, { status: "failed", steps: [], program: "", error: { code, message } });
