import { z } from "zod";
import { defineStep, table } from "../../kit/steps.ts";
import { Table } from "../../kit/values.ts";
import { mentions, wordsOf } from "./words.ts";

const COLUMNS = ["title", "url", "snippet"];

export const searchGoogleWeb = defineStep({
  name: "SEARCH_GOOGLE_WEB",
  summary: "Finds web pages.",
  input: z.object({
    query: z.string().trim().min(1).max(1_000).describe("What to search for."),
    to: z.string().max(200).optional().describe("The area that the search is about."),
    max: z.int().min(1).max(100).default(10).describe("The most results wanted."),
  }),
  output: table(),
  columns: COLUMNS,
  needs: ["search"],
  roles: { to: "area" },
  examples: [
    {
      question: "Find me three articles about night trains in Austria",
      program: 'PAGES=SEARCH_GOOGLE_WEB(query="night trains", to="Austria", max=3)',
    },
    {
      question: "しまなみ海道のレンタサイクルについて書かれたサイトを探して",
      program: 'PAGES=SEARCH_GOOGLE_WEB(query="しまなみ海道 レンタサイクル")',
    },
    {
      question: "長野で今年人気のそば祭りはどこでやってる？",
      program: [
        'PAGES=SEARCH_GOOGLE_WEB(query="そば祭り 人気", to="長野", max=5)',
        'NAMES=CRAWLER(pages=PAGES, query="そば祭りの会場", to="長野")',
        'SPOTS=GEOCODE(query=NAMES, to="長野")',
      ].join("\n"),
    },
  ],
  async run({ query, to, max }, context) {
    const words = to?.trim() && !mentions(wordsOf(query), to) ? `${query} ${to.trim()}` : query;
    const hits = await context.providers.search.search({ query: words, max }, context);
    for (const { url } of hits) context.links.allow(url);
    return Table.fromRecords(hits, COLUMNS);
  },
});
