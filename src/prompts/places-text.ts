import type { Services } from "../runtime/executing/run.ts";
import { quoteCell } from "../runtime/values/pipe-table.ts";
import { blanksText } from "./table-text.ts";
import { tokensIn } from "./tokens.ts";

const MOST_LISTED = 24;
const FEWEST_LISTED = 6;
const NAMES_SHOWN = 4;
const LONGEST_CELL = 24;

/** The area, kinds and columns of the caller's own places, in about `tokens` at most. */
export async function placesText({ ownPlaces, townAt }: Services, tokens: number): Promise<string | undefined> {
  const summary = await ownPlaces?.();
  if (!summary?.count) return undefined;
  const { count, samples, kinds, columns } = summary;
  const towns = [...new Set(await Promise.all(samples.map((place) => townAt?.(place))))].filter(Boolean);
  const quote = (text: string): string => quoteCell(text, LONGEST_CELL);
  const names = samples.filter((_, index) => index % Math.ceil(samples.length / NAMES_SHOWN) === 0);
  const described = columns.map(({ name, example, blankShare }) =>
    [name, /^(name|lat|lng)$/.test(name) ? "" : quoteCell(example, LONGEST_CELL), blanksText(blankShare)]
      .filter(Boolean)
      .join(" "),
  );
  const text = (most: number): string => {
    const list = (items: readonly string[]): string =>
      items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
    return [
      `Own places (the table PLACES), which steps search first for a name or a query: ${count}, such as ${names.map(({ name }) => quote(name)).join(", ")}`,
      ...(towns.length > 0 ? [`Around: ${towns.join("; ")}`] : []),
      `Kinds: ${kinds.length > 0 ? list(kinds.map(quote)) : "not stated, so search by a word of the name"}`,
      `Columns of a found place: ${list(described)}`,
    ].join("\n");
  };
  return tokensIn(text(MOST_LISTED)) <= tokens ? text(MOST_LISTED) : text(FEWEST_LISTED);
}
