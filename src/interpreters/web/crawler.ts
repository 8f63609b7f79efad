import { z } from "zod";
import { type ArgumentFault, anyValue, defineStep, table } from "../../kit/steps.ts";
import { handleOf } from "../../kit/values.ts";

const OWN_COLUMNS = ["name", "source_url"];
const NO_PAGES: ArgumentFault = {
  code: "missing_argument",
  message: "CRAWLER needs `pages` or `url`.",
  hint: "Give it the result of SEARCH_GOOGLE_WEB as `pages`, or a URL from the question as `url`.",
};

/** The fields that need a column of their own, each once. */
function distinctFields(fields: readonly string[]): string[] {
  const byHandle = new Map(fields.map((field) => [handleOf(field), field]));
  return [...byHandle].filter(([handle]) => !OWN_COLUMNS.includes(handle)).map(([, field]) => field);
}

export const crawler = defineStep({
  name: "CRAWLER",
  summary: "Reads web pages and lists the names on them that fit the query.",
  input: z.object({
    pages: table().optional().describe("Search results, any table with a `url` column, or a list of URLs."),
    url: anyValue().optional().describe("One URL, or a list of them."),
    query: z.string().max(500).optional().describe("What to list. By default, the places that the pages present."),
    to: z.string().max(200).optional().describe("The area that the places should be in."),
    fields: z
      .array(z.string().trim().min(1).max(60))
      .max(12)
      .optional()
      .describe("Facts to read for each name. Each becomes a column."),
    max: z.int().min(1).max(1_000).optional().meta({ default: 200 }).describe("The most names wanted; 200 by default."),
  }),
  output: table(),
  columnsHint: "name, source_url, the fields",
  needs: ["pages"],
  check: (known) => (known.has("pages") || known.has("url") ? [] : [NO_PAGES]),
  columns(known) {
    const fields = known.has("fields") ? known.literal("fields") : [];
    if (fields === undefined) return undefined;
    const asked = [fields ?? []].flat().map(String);
    // The last three are there only when a page's JSON-LD gives them.
    return [...OWN_COLUMNS, ...distinctFields([...asked, "address", "lat", "lng"])];
  },
  needsColumns: true,
  roles: { to: "area" },
  examples: [
    {
      question: "Put the bakeries from https://example.com/lisbon-bakeries on a map",
      program: [
        'NAMES=CRAWLER(url="https://example.com/lisbon-bakeries", query="bakeries")',
        'SPOTS=GEOCODE(query=NAMES, to="Lisbon")',
      ].join("\n"),
    },
    {
      question: "https://example.jp/onsen に載っている温泉と入浴料を一覧にして",
      program: 'BATHS=CRAWLER(url="https://example.jp/onsen", query="温泉", fields=["入浴料"])',
    },
    {
      question: "Where are the Christmas markets in Alsace, and when do they open?",
      program: [
        'PAGES=SEARCH_GOOGLE_WEB(query="Christmas markets dates", to="Alsace", max=5)',
        'NAMES=CRAWLER(pages=PAGES, query="Christmas markets", to="Alsace", fields=["date"])',
        'SPOTS=GEOCODE(query=NAMES, to="Alsace")',
      ].join("\n"),
    },
    {
      question: "九州で3番目に高いダムはどこ？",
      program: [
        'PAGES=SEARCH_GOOGLE_WEB(query="ダム 高さ ランキング", to="九州", max=3)',
        'NAMES=CRAWLER(pages=PAGES, query="九州で3番目に高いダム", max=1)',
        "SPOT=GEOCODE(query=NAMES)",
      ].join("\n"),
    },
  ],
  async run({ pages, url, fields = [], ...request }, context) {
    const { crawl } = await import("./crawl.ts");
    return crawl([url ?? null, pages ?? null], { ...request, fields: distinctFields(fields) }, context);
  },
});
