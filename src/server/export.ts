import { extname } from "node:path";
import type { Context } from "hono";
import { EXPORT_FORMATS, type ExportFormat } from "../exports/formats.ts";
import { OptionsError, StepError } from "../runtime/errors.ts";
import { ProcessPool } from "../tables/sql/process-pool.ts";
import { stateOf } from "./middleware/request-state.ts";
import { bytesOf } from "./read-body.ts";
import { paced } from "./send.ts";

const WRITING_S = 120;

export interface ExportJob {
  readonly format: ExportFormat;
}

export type ExportReply =
  | { readonly contentType: string; readonly notes: readonly string[]; readonly fileName?: string }
  | { readonly fault: string; readonly isCallersFault: boolean };

const writers = new ProcessPool({
  entry: new URL(`./export-process${extname(import.meta.url)}`, import.meta.url),
  most: 3,
  kept: 0,
  heapMb: 2_048,
});

/** Answers with the file that the body's Result makes. Another process writes it, so that the server goes on answering. */
export async function exportBodyAs(context: Context, asked: string): Promise<Response> {
  const format = EXPORT_FORMATS.find((known) => known === asked);
  if (!format) throw new OptionsError(`The format must be one of ${EXPORT_FORMATS.join(", ")}.`);
  const { signal, caller } = stateOf(context);
  const late = `The file could not be written within ${WRITING_S} s.`;
  const bounds = { signal, timeoutMs: WRITING_S * 1000, late };
  const { reply, file } = await writers
    .run<ExportReply>({ format } satisfies ExportJob, { account: caller?.name }, bounds, {
      file: await bytesOf(context),
    })
    .catch((error: unknown) => {
      if (!(error instanceof StepError)) throw error;
      const problem =
        error.code === "budget_exceeded" ? late : "The file's writer stopped, most likely for lack of memory.";
      throw new OptionsError(`${problem} Export fewer rows, or CSV.`);
    });
  if ("fault" in reply) throw new (reply.isCallersFault ? OptionsError : Error)(reply.fault);
  const named = reply.fileName ? `; filename*=UTF-8''${encodeURIComponent(reply.fileName)}` : "";
  return context.body(paced(context, file), 200, {
    "content-length": String(file.reduce((sum, { length }) => sum + length, 0)),
    "content-type": reply.contentType,
    "content-disposition": `attachment; filename="stepline.${format}"${named}`,
    "stepline-notes": encodeURIComponent(JSON.stringify(reply.notes)),
  });
}
