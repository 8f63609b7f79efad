import { z } from "zod";
import { anyValue, defineStep, expression } from "../../kit/steps.ts";

export const evalStep = defineStep({
  name: "EVAL",
  summary: "Calculates or compares, as in Python.",
  input: z.object({ expr: expression().describe("An expression, in quotes or not. `{NAME}` refers to a variable.") }),
  output: anyValue(),
  acceptsSkipped: true,
  examples: [
    { question: "What is 18% of 2450?", program: 'SHARE=EVAL(expr="2450 * 18 / 100")' },
    {
      question: "12600円を4人で割るといくら？",
      program: 'EACH=EVAL(expr="12600 / 4")\nDONE=RESULT(var=EACH, say="一人あたり{EACH}円です。")',
    },
    {
      question: "Is Turin north of Lyon?",
      program:
        "A=GEOCODE(query=\"Turin\")\nB=GEOCODE(query=\"Lyon\")\nNORTH=EVAL(expr=\"A[0].lat > B[0].lat\")\nDONE=RESULT(var=NORTH, say=\"{'Yes' if NORTH else 'No'}, Turin is {'north' if NORTH else 'south'} of Lyon.\")",
    },
    {
      question: "鳥取と岐阜はどちらが東にある？",
      program: `A=GEOCODE(query="鳥取")\nB=GEOCODE(query="岐阜")\nEAST=EVAL(expr="'鳥取' if A[0].lng > B[0].lng else '岐阜'")`,
    },
  ],
  run: ({ expr }) => expr,
});
