// The child process that turns Results into files, one at a time. Even a small Result may make a large file.
import { exportResult } from "../exports/export-result.ts";
import type { ExportInput } from "../exports/exportable.ts";
import { fileNameOf } from "../exports/file-name.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import { onJob, sendFile, sendReply } from "../tables/sql/exchange.ts";
import type { ExportJob, ExportReply } from "./export.ts";
import { parseJson } from "./parse-json.ts";
import { parse } from "./read-body.ts";
import { exportBody } from "./schemas.ts";

const reply = (message: ExportReply): void => sendReply(message);

onJob<ExportJob>(async ({ format }, body) => {
  try {
    const result = parse(exportBody, await parseJson(body, "The body", Infinity));
    const { bytes, contentType, notes } = await exportResult(result as ExportInput, format);
    sendFile(bytes);
    reply({ contentType, notes, fileName: result.question && fileNameOf(result.question, format) });
  } catch (error) {
    reply({ fault: messageOf(error), isCallersFault: error instanceof OptionsError });
  }
});
process.on("disconnect", () => process.exit());
