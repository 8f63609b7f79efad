import { parseProgram } from "../parser/parse.ts";
import { printExpression } from "../parser/print.ts";
import { childrenOf, type Expression } from "../parser/syntax-tree.ts";
import { foldCase } from "../text/fold.ts";

const TABLE_STEPS = [
  "SQL",
  "SELECT_ROW",
  "SELECT_COLUMN",
  "ADD_COLUMN",
  "GROUP_BY",
  "SORT_BY",
  "JOIN",
  "COMBINE",
  "COUNT",
];

/** A program must use one step of each list. */
const STEPS_CALLED_FOR = {
  locate: [["GEOCODE"]],
  reverse: [["REVERSE_GEOCODE"]],
  web_places: [["SEARCH_GOOGLE_WEB", "LIST"], ["CRAWLER", "LIST"], ["GEOCODE"]],
  url_places: [["CRAWLER"], ["GEOCODE"]],
  nearby: [["NEARBY", "RESTAURANTS", "HOTELS"]],
  route: [["ROUTE"]],
  reachable: [["REACHABLE"]],
  trip: [["PLAN_TRIP"]],
  table: [TABLE_STEPS],
  table_map: [
    ["GEOCODE", "NEAREST", "NEARBY", "REACHABLE", "MAP"],
    [...TABLE_STEPS, "NEAREST"],
  ],
  out_of_scope: [["DECLINE"]],
};

type Category = keyof typeof STEPS_CALLED_FOR;
export const CATEGORIES = Object.keys(STEPS_CALLED_FOR) as Category[];

export interface PlanRules {
  readonly category: Category;
  readonly mustMention: readonly string[];
}

function literalsIn(expression: Expression): string[] {
  if (expression.kind === "text") return [expression.value];
  return expression.kind === "constant" ? [printExpression(expression)] : childrenOf(expression).flatMap(literalsIn);
}

/** A number counts only whole: 50 does not mention 5. */
function mentions(text: string, value: string): boolean {
  return /^\d+$/.test(value) ? text.match(/\d+/g)?.includes(value) === true : text.includes(value);
}

/** The first rule that a checked program breaks, if any. */
export function brokenRule({ category, mustMention }: PlanRules, program: string): string | undefined {
  const calls = parseProgram(program).statements.filter((statement) => statement.kind === "call");
  const steps = calls.map(({ step }) => step);
  const missing = STEPS_CALLED_FOR[category].find((choices) => !choices.some((step) => steps.includes(step)));
  if (missing) return `The program does not use ${missing.join(" or ")}.`;
  if (category === "out_of_scope" && steps.at(-1) !== "DECLINE") return "The program does not end in DECLINE.";
  const carried = calls
    .flatMap((call) => call.arguments.filter(({ name }) => call.step !== "PARSE_REQUEST" || name !== "request"))
    .flatMap(({ value }) => literalsIn(value));
  const lost = mustMention.filter((value) => !carried.some((text) => mentions(foldCase(text), foldCase(value).trim())));
  return lost.length > 0 ? `The program does not mention ${lost.join(", ")}.` : undefined;
}
