import { z } from "zod";
import { defineStep } from "../../kit/steps.ts";

export const decline = defineStep({
  name: "DECLINE",
  summary: "Stops when the steps or the data cannot answer.",
  input: z.object({ reason: z.string().min(1).describe("Why not, in the user's language.") }),
  output: z.null(),
  stops: true,
  examples: [
    {
      question: "Write me a poem about autumn",
      program: 'NO=DECLINE(reason="I only answer questions about places and tables.")',
    },
    {
      question: "部長にメールを送っておいて",
      program: 'NO=DECLINE(reason="場所と表についての質問にだけ答えられます。")',
    },
    {
      question: "Who won the election?",
      tables: { STOCK: ["Item", "Quantity", "Price"] },
      program: 'NO=DECLINE(reason="The data cannot answer this: it lists items, quantities and prices.")',
    },
  ],
  run: ({ reason }, context) => context.stop("unsupported", reason),
});
