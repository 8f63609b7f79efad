import { createReadStream } from "node:fs";
import { OptionsError } from "../../../runtime/errors.ts";
import { parseRows } from "../csv.ts";
import { isBlank } from "../row-kinds.ts";
import { splitTables } from "../several-tables.ts";
import type { Sample } from "./sample.ts";

const WINDOW_CHARACTERS = 8_192;
const FIRST_ROWS = 30;
/** A file with more empty rows than this is only widely spaced. */
const MAX_GAPS = 200;

function startsAnotherTable(text: string, { layout, delimiter }: Sample): boolean {
  const first = [...layout.header, ...layout.body.slice(0, FIRST_ROWS)];
  const offset = (first.at(-1)?.number ?? 0) + 1;
  try {
    const later = parseRows(text, delimiter, text.length === WINDOW_CHARACTERS)
      .filter(({ cells }) => !isBlank(cells))
      .map(({ number, cells }) => ({ number: number + offset, cells }));
    return splitTables([...first, ...later]).length > 1;
  } catch (error) {
    if (error instanceof OptionsError) return false;
    throw error;
  }
}

/** Whether an empty row of a clean copy is followed by another table, by the rule for small files. */
export async function holdsOtherTables(sample: Sample): Promise<boolean> {
  const mark = `\\u${sample.delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const quoteOrGap = new RegExp(`"|\\n(?=[ ${mark}]*\\n)`, "g");
  let [text, isQuoted, gaps] = ["", false, 0];
  /** Looks at all but the last `kept` characters, which a gap before them may need. */
  const scan = (kept: number): boolean => {
    const end = Math.max(0, text.length - kept);
    for (const { 0: found, index } of text.matchAll(quoteOrGap)) {
      if (index >= end) break;
      if (found === '"') isQuoted = !isQuoted;
      else if (
        !isQuoted &&
        gaps++ < MAX_GAPS &&
        startsAnotherTable(text.slice(index, index + WINDOW_CHARACTERS), sample)
      )
        return true;
    }
    text = text.slice(end);
    return false;
  };
  for await (const chunk of createReadStream(sample.path, { encoding: "utf8", highWaterMark: 2 ** 20 })) {
    text += chunk;
    if (scan(WINDOW_CHARACTERS)) return true;
  }
  return scan(0);
}
