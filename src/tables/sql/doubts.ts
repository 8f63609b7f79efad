import { messages } from "../../messages/index.ts";
import type { SqlOptions } from "../../runtime/sql.ts";
import type { Doubt } from "./protocol.ts";

const LONGEST_CELL = 60;

/** Turns what a query's process found doubtful into warnings. */
export function warnOf(doubts: readonly Doubt[], { warn, language = "en" }: SqlOptions): void {
  const say = messages(language).tables;
  for (const { code, column, cells } of doubts) {
    const [one = "", other = ""] = cells.map((cell) => cell.slice(0, LONGEST_CELL));
    if (code === "keys_merged") {
      const message = `In ${column}, keys such as "${one}" and "${other}" differ only in case, and count as one. To keep them apart, write ${column} COLLATE C, or give JOIN match="exact".`;
      warn?.(code, message, { text: say.keysMerged(one, other) });
    } else {
      const message = `${column} has dates such as "${one}", and its other cells do not show which part is the month, so date_of leaves them empty. Use try_strptime.`;
      warn?.(code, message, { text: say.datesLeftOut(one) });
    }
  }
}
