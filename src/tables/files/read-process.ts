// The child process that reads large uploads, one at a time.
import { messageOf, OptionsError } from "../../runtime/errors.ts";
import { onJob, rowTexts, sendReply } from "../sql/exchange.ts";
import { readInlineTable } from "./inline-table.ts";
import { readTables } from "./read-tables.ts";
import type { ReadJob, ReadReply } from "./read-upload.ts";

const reply = (message: ReadReply, rows?: readonly string[]): void => sendReply(message, rows);

onJob<ReadJob>(async (job, bytes) => {
  let needsDuckDb = false;
  const refuse = async (): Promise<never> => {
    needsDuckDb = true;
    throw new Error("This process has no workspace.");
  };
  const session = { query: refuse, openParquet: refuse, scanFile: refuse, temporaryFile: refuse, close: refuse };
  try {
    const read =
      "inline" in job
        ? [{ name: "table", format: "JSON" as const, ...readInlineTable(job.inline, job.options) }]
        : await readTables({ name: job.name, bytes }, job.options, session);
    const sheets = read.map(({ table: { columns, rowCount, style }, ...sheet }) => ({
      ...sheet,
      table: { columns, rowCount, style },
    }));
    reply(
      { sheets },
      read.flatMap(({ table }) => rowTexts(table.head)),
    );
  } catch (error) {
    reply(needsDuckDb ? { needsDuckDb } : { fault: messageOf(error), isFileFault: error instanceof OptionsError });
  }
});
process.on("disconnect", () => process.exit());
