import { anyValue, defineStep, Table, z } from "stepline/kit";
import { region } from "./region.ts";

/** Takes the place of the built-in step, whose argument VisProg calls `box`. */
export const count = defineStep({
  name: "COUNT",
  summary: "The number of rows, items or boxes.",
  input: z.object({ items: anyValue().optional(), box: z.array(z.union([z.array(z.number()), region()])).optional() }),
  output: z.number(),
  check: (known) =>
    known.has("items") === known.has("box")
      ? [{ code: "missing_argument", message: "COUNT takes either `items` or `box`." }]
      : [],
  examples: [
    {
      question: "How many players are there?",
      tables: { PLAYERS: ["Name", "Team"] },
      program: 'A=COUNT(items=PLAYERS)\nB=RESULT(var=A, say="The list has {A} players.")',
    },
  ],
  run({ items, box }) {
    const counted = box ?? items ?? [];
    if (counted instanceof Table) return counted.rowCount;
    return Array.isArray(counted) ? counted.length : 1;
  },
});
