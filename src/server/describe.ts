import type { Context } from "hono";
import { z } from "zod";
import type { TableInput } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import { Workspace } from "../tables/sql/workspace.ts";
import { stateOf } from "./middleware/request-state.ts";
import { isUpload, readBody } from "./read-body.ts";

const noFields = z.strictObject({ tables: z.never().optional() });
/** Shared, so that uploads at once take turns at its processes. */
const workspace = new Workspace();

/** How the one file of a form is read, as `stepline describe --json` prints it. */
export async function describeUpload(context: Context): Promise<{ sheets: object[] }> {
  const { tables = {} } = isUpload(context.req) ? await readBody(context, noFields) : {};
  const [upload, ...others] = Object.values<TableInput>(tables);
  if (!upload || !("bytes" in upload) || others.length > 0)
    throw new OptionsError("Send one file, as a multipart form.");
  const [{ sheetReport }, { readUpload }] = await Promise.all([
    import("../tables/files/describe.ts"),
    import("../tables/files/read-upload.ts"),
  ]);
  const { name, bytes, ...reading } = upload;
  const session = workspace.open(stateOf(context).caller?.name);
  try {
    return { sheets: (await readUpload({ name, bytes }, reading, session)).map(sheetReport) };
  } finally {
    await session.close();
  }
}
