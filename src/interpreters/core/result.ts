import { z } from "zod";
import { anyValue, defineStep } from "../../kit/steps.ts";

export const result = defineStep({
  name: "RESULT",
  summary: "Optional last line: the value to return.",
  input: z.object({ var: anyValue().describe("Any value. A skipped line's is `None`.") }),
  output: anyValue(),
  last: true,
  acceptsSkipped: true,
  examples: [
    {
      question: "What is the latitude of Lisbon?",
      program: 'CITY=GEOCODE(query="Lisbon")\nLAT=RESULT(var=CITY[0].lat)',
    },
    { question: "熊本の経度を教えて", program: 'CITY=GEOCODE(query="熊本")\nLNG=RESULT(var=CITY[0].lng)' },
    {
      question: "Give me just the address at 59.91,10.75",
      program: 'SPOT=REVERSE_GEOCODE(at="59.91,10.75")\nADDRESS=RESULT(var=SPOT.address)',
    },
  ],
  run: (input) => input.var,
});
