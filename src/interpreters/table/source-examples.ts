import type { Example } from "../../kit/steps.ts";

const LIBRARY = {
  authors: ["id", "name", "born"],
  books: ["id", "title", "author_id", "pages", "genre"],
  loans: ["book_id", "member", "lent_on"],
};
const TAKINGS = { takings: ["branch_no", "day", "yen"] };
const BRANCHES = ["No", "Name", "Address"];

/** The examples name one of the engine's own sources, since the checker and the grammar allow no other. */
export function sourceExamples(source: string): Example[] {
  const select = (query: string): string => `SQL(source=${JSON.stringify(source)}, query=${JSON.stringify(query)})`;
  const direct = (question: string, query: string): Example => ({
    question,
    sources: { [source]: LIBRARY },
    program: `FOUND=${select(query)}`,
  });
  const joined = (question: string, ...lines: readonly string[]): Example => ({
    question,
    sources: { [source]: TAKINGS },
    tables: { BRANCHES },
    program: [`SUMS=${select("SELECT branch_no, sum(yen) AS total FROM takings GROUP BY branch_no")}`, ...lines].join(
      "\n",
    ),
  });
  const both = 'BOTH=JOIN(left=BRANCHES, right=SUMS, on="no=branch_no", how="left")';
  return [
    direct("How many books have more than 300 pages?", "SELECT count(*) FROM books WHERE pages > 300"),
    direct(
      "What is the name of the author with the most books?",
      "SELECT authors.name FROM authors JOIN books ON books.author_id = authors.id GROUP BY authors.id, authors.name ORDER BY count(*) DESC LIMIT 1",
    ),
    direct(
      "Show the average and largest number of pages for each genre.",
      "SELECT genre, avg(pages), max(pages) FROM books GROUP BY genre",
    ),
    direct(
      "List the titles of the books that were never lent.",
      "SELECT title FROM books WHERE id NOT IN (SELECT book_id FROM loans)",
    ),
    direct(
      "1950年より後に生まれた著者の本は？",
      "SELECT books.title FROM books JOIN authors ON authors.id = books.author_id WHERE authors.born > 1950",
    ),
    joined(
      "入金の合計が多い支店を上から3つ",
      both,
      'TOP=SORT_BY(table=BOTH, by="coalesce(total, 0)", order="desc", limit=3)',
    ),
    joined(
      "Which branches have no takings at all?",
      'IDLE=JOIN(left=BRANCHES, right=SUMS, on="no=branch_no", how="anti")',
    ),
    joined(
      "Map the 4 branches that took least, with the nearest bank to each",
      both,
      'LOW=SORT_BY(table=BOTH, by="coalesce(total, 0)", order="asc", limit=4)',
      "PINS=GEOCODE(query=LOW)",
      'NEAR=NEAREST(table=PINS, query="bank")',
    ),
  ];
}
