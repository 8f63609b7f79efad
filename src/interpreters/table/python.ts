import { z } from "zod";
import { anyValue, defineStep, raw } from "../../kit/steps.ts";
import { tableVariables } from "./pieces.ts";

export const python = defineStep({
  name: "PYTHON",
  summary: "Only for what SQL cannot do. Each table is a list of dicts; the last expression is the value.",
  input: z.object({ code: raw().describe("It names tables by their variables. A list of dicts becomes a table.") }),
  output: anyValue(),
  needs: ["python"],
  reads: "tables",
  examples: [
    {
      question: "What is the harmonic mean of the lap speeds?",
      tables: { LAPS: ["Lap", "Speed"] },
      program: `MEAN=PYTHON(code="import statistics; statistics.harmonic_mean([row['speed'] for row in LAPS])")`,
    },
    {
      question: "合計がちょうど1000円になる3品の組み合わせは？",
      tables: { MENU: ["品名", "価格"] },
      program: `SETS=PYTHON(code="import itertools; [{'品名': [row['品名'] for row in rows]} for rows in itertools.combinations(MENU, 3) if sum(row['価格'] for row in rows) == 1000]")`,
    },
  ],
  run({ code }, context) {
    const words = new Set(code.normalize("NFKC").match(/[\p{L}\p{N}\p{M}_]+/gu));
    const named = Object.entries(tableVariables(context)).filter(([name]) => words.has(name));
    return context.providers.python.run(code, Object.fromEntries(named), context);
  },
});
