import { Table } from "../../../runtime/values/table.ts";
import { httpFault, send } from "../../http.ts";
import { Service, ServiceError } from "../../service.ts";
import { baseUrlSetting, type Settings } from "../../settings.ts";
import type { Job, TableReader } from "../driver.ts";

/** Reads CSV by the rules for files, which live above the providers. */
export type CsvReader = (bytes: Uint8Array) => Promise<{
  readonly table: Table;
  readonly warnings: readonly { readonly code: string; readonly message: string }[];
}>;

/** Long enough for one question's description, samples and queries to share a download. */
const CACHE_SECONDS = 30;
const NOT_SHARED = "the sheet or its tab was not found, or is not shared with anyone who has the link";

/** One tab of a sheet that is shared by its link or published, as one table with the source's name. */
export function openGoogleSheet(
  name: string,
  id: string,
  link: URL,
  settings: Settings,
  readCsv: CsvReader,
): TableReader {
  const tab = /[#&?]gid=(\d+)/.exec(link.hash + link.search)?.[1];
  const base = baseUrlSetting(settings, "GOOGLE_SHEETS_BASE_URL") ?? "https://docs.google.com";
  const csv = id.startsWith("e/") ? "pub?output=csv&single=true" : "export?format=csv";
  const url = `${base}/spreadsheets/d/${id}/${csv}${tab ? `&gid=${tab}` : ""}`;
  const service = new Service({ name: "Google Sheets", timeoutMs: 30_000, cacheSeconds: CACHE_SECONDS, secrets: [id] });

  async function read({ signal, warn }: Job): Promise<Table> {
    const text = await service.call("", { signal, attribute: () => {}, countProviderCall: () => {} }, async (own) => {
      const reply = await send(url, { signal: own });
      if (reply.status === 429 || reply.status >= 500) throw httpFault(reply);
      // A private sheet gives the sign-in page, with status 200.
      if (reply.status >= 300 || !reply.headers.get("content-type")?.startsWith("text/csv"))
        throw new ServiceError(NOT_SHARED);
      return reply.text;
    });
    const { table, warnings } = await readCsv(Buffer.from(text));
    for (const { code, message } of warnings) warn(code, `${name}: ${message}`);
    return table;
  }

  return {
    async columns(job) {
      return (await read(job)).columns.map(({ handle, type }) => ({
        path: [name],
        partsNeeded: 1,
        name: handle,
        type,
      }));
    },
    read: (_, job) => read(job),
    async head(_, job) {
      const table = await read(job);
      return new Table(table.columns, await table.rows({ limit: job.maxRows }));
    },
  };
}
