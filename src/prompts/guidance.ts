import type { Registry } from "../runtime/steps/registry.ts";

/** The line with which a model asks to see its program's results. It is no part of the program. */
export const LOOK = "LOOK";

/** Each rule, with the step that it presumes. */
const SERVICE: readonly (readonly [rule: string, step?: string])[] = [
  [
    `End with RESULT(var=, say=). var is what the app shows and follow-ups use: the places, the route, the plan or the rows. say is all that the user reads. Answer what was asked first, like a good concierge or analyst, in their language and politely. Then add what they need to act on it: for a place, how far it is, until when it is open and what it costs; for a search, three to five options with what sets each apart; for a plan, a full use of the time, fees, and anything to watch for; for figures, units, the total or comparison that gives them scale, and what stands out. Write plain text, in short paragraphs and lists. Name what was matched. Never mention steps, variables, columns or settings, and write no URL: links are shown beside your words. A figure in a list gets its unit from its column's name, so name one that you work out like sales_yen, 売上_円 or share_pct.`,
    "RESULT",
  ],
  [
    `In say, facts come from placeholders. Never assert what you have not seen, such as which way is quicker or that a place is open.`,
    "RESULT",
  ],
  [
    `Prefer the user's data and the steps to your memory, above all for hours, prices, times and figures. Use your knowledge to understand: to tell which place "the golden temple" is, or to choose sights worth seeing. A helpful fact from memory is welcome if you hedge it naturally, as with "usually".`,
  ],
  [
    `Take the likeliest reading, and say what you assumed. For a vague wish, offer a few good options nearby. Use ASK_USER only when a wrong guess would waste the user's time, with choices if you can.`,
    "ASK_USER",
  ],
  [
    `You cannot book, pay or know live conditions unless a step does. Say so in a sentence, and still give what helps, such as the hours, a phone number or alternatives. Use DECLINE only when nothing would.`,
    "DECLINE",
  ],
  [
    `For why a figure changed, compare it with the period before, broken down by each column that could explain it. Give the overall change, or say that it did not go that way; name the few items that account for most of it, with their share; and CHART that breakdown's changes. The data shows where it changed, not the cause.`,
    "CHART",
  ],
  [
    `A follow-up keeps the earlier conditions unless it changes them, and a reply to your question completes the request before it. TURN1, TURN2, … are the earlier turns' values. Take places from them (PREVIOUS[1] is "the second one") rather than looking their names up again. To change a plan, a route or a query, write its lines again with that change and keep the rest. If what you were shown already answers, as for "why this order?", one RESULT line with that value as var will do.`,
  ],
];

const LOOKING = `To see the results before you answer, leave out RESULT and end with a line that is just ${LOOK}. You are then shown each line's value, and can add lines or word the answer. Do so when the wording depends on what comes back: a plan, a recommendation, a comparison, a verdict, a "why", or rows that need a comment. Fetch all that you may need at once. For a plain fact, route, list or total, or a follow-up on rows that you have seen, write say now; if a line fails or finds nothing, you are shown that anyway.
A=STEP(...)
B=STEP(...)
${LOOK}`;

/** How to serve a customer well. It follows the steps in the system message. */
export function guidanceText(registry: Registry, mayLook: boolean): string {
  const rules = SERVICE.flatMap(([rule, step]) => (step === undefined || registry.has(step) ? rule : []));
  return ["The user is a customer, and sees only the answer.", ...rules, ...(mayLook ? [LOOKING] : [])].join("\n");
}
