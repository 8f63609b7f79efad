import { z } from "zod";
import { anyValue, defineStep, raw, SLOTS } from "../../kit/steps.ts";
import type { Value } from "../../kit/values.ts";

const slot = (description: string): z.ZodOptional<z.ZodType<Value, Value>> =>
  anyValue().optional().describe(description);

export const parseRequest = defineStep({
  name: "PARSE_REQUEST",
  summary: "Optional: sets QUERY, TO, FROM, WHEN, PARTY and BUDGET for later lines.",
  input: z.object({
    request: raw().optional().describe("The question as asked. It is only a note."),
    query: slot("What is sought."),
    to: slot("The area or the destination."),
    from: slot("The starting point."),
    when: slot("The day or the time."),
    party: slot("How many people."),
    budget: slot("The most to spend."),
  }),
  output: anyValue(),
  binds: SLOTS,
  roles: { request: "free" },
  examples: [
    { question: "小樽の位置を調べて", program: 'REQUEST=PARSE_REQUEST(query="小樽")\nSPOT=GEOCODE(query=QUERY)' },
    {
      question: "Locate Cambridge, the one in Massachusetts",
      program: 'REQUEST=PARSE_REQUEST(query="Cambridge", to="Massachusetts")\nSPOT=GEOCODE(query=QUERY, to=TO)',
    },
    {
      question: "長野で紅葉がきれいな渓谷をネットで探して",
      program: [
        'REQUEST=PARSE_REQUEST(query="紅葉がきれいな渓谷", to="長野")',
        "PAGES=SEARCH_GOOGLE_WEB(query=QUERY, to=TO)",
        "NAMES=CRAWLER(pages=PAGES, query=QUERY, to=TO)",
        "SPOTS=GEOCODE(query=NAMES, to=TO)",
      ].join("\n"),
    },
  ],
  run({ request: _note, ...given }, context) {
    // Models write "" for a slot that the question leaves open.
    const filled = Object.entries(given).filter(([, value]) => value !== undefined && value !== "");
    for (const [name, value] of filled) context.bind(name.toUpperCase(), value);
    return Object.fromEntries(filled);
  },
});
