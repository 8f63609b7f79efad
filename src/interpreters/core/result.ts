import { z } from "zod";
import { anyValue, defineStep, wording } from "../../kit/steps.ts";
import { RESULT_EXAMPLES } from "./result-examples.ts";

export const result = defineStep({
  name: "RESULT",
  summary: `The last line: the value, and in say the answer for the user, in their language. In say, {A[0].name}, {len(A)}, {sum(A.price)} or {'Yes' if A[0].minutes < 20 else 'No'} is filled in, with its unit for distances, minutes and prices, and a name in the user's language. {A.name} gives "X, Y and Z", {A} the rows as a list or a plan, {A:name,hours} chosen columns, {x:%} a fraction as a percentage, {x or 'unknown'} a fallback for a cell that may be blank.`,
  input: z.object({
    var: anyValue().describe("Any value. A skipped line's is `None`."),
    say: wording()
      .optional()
      .describe(
        "Becomes the `answer`: text with placeholders, or a variable that holds text. If a placeholder is empty, the built-in wording is used.",
      ),
  }),
  output: anyValue(),
  last: true,
  acceptsSkipped: true,
  examples: RESULT_EXAMPLES,
  run: (input) => input.var,
});
