import { DateTime } from "luxon";
import { z } from "zod";
import type { Cell, ColumnType, Table } from "../../../runtime/values/table.ts";
import type { Statement } from "../../../sql/bind.ts";
import type { Scalar } from "../../../sql/dialects.ts";
import { columnFault, sqlFault } from "../../../sql/faults.ts";
import { type HttpReply, httpFault } from "../../http.ts";
import { ServiceError } from "../../service.ts";
import { Collector, hex } from "../collector.ts";
import { CANCEL_MS, type Driver, type Job, textRows } from "../driver.ts";
import { JsonApi } from "./json-api.ts";

const pageSchema = z.object({
  id: z.string(),
  nextUri: z.url().optional(),
  columns: z.array(z.object({ name: z.string(), type: z.string() })).optional(),
  data: z.array(z.array(z.custom<Cell>())).nullish(),
  error: z.object({ message: z.string().optional(), errorName: z.string(), errorType: z.string() }).optional(),
});

const TYPES: readonly (readonly [RegExp, ColumnType])[] = [
  [/^(tinyint|smallint|integer|bigint)$/, "integer"],
  [/^(real|double|decimal)/, "number"],
  [/^boolean$/, "boolean"],
  [/^date$/, "date"],
  [/^timestamp/, "timestamp"],
  [/^time/, "time"],
  [/^(array|map|row|json)/, "json"],
];

const HIDDEN_SCHEMAS = "'information_schema', 'pg_catalog', 'mysql', 'performance_schema', 'sys'";

/** `trino://user@host:port/catalog/schema`, over Trino's HTTP protocol. */
export function openTrino(url: URL): Driver {
  const [catalog, schema] = url.pathname.split("/").slice(1).map(decodeURIComponent);
  const user = decodeURIComponent(url.username) || "stepline";
  const isSecure = (url.searchParams.get("ssl") ?? String(url.password !== "")) === "true";
  const origin = `${isSecure ? "https" : "http"}://${url.hostname}:${url.port || (isSecure ? 443 : 8080)}`;
  const api = new JsonApi("Trino", explainStatus);
  const common = {
    "X-Trino-User": user,
    "X-Trino-Source": "stepline",
    // Without this, times are rounded to milliseconds.
    "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
    ...(catalog && { "X-Trino-Catalog": catalog }),
    ...(schema && { "X-Trino-Schema": schema }),
    ...(url.password && {
      Authorization: `Basic ${Buffer.from(`${user}:${decodeURIComponent(url.password)}`).toString("base64")}`,
    }),
  };

  /** The cluster itself abandons a query whose client has gone, so it is given no timer. */
  async function query({ sql, values }: Statement, job: Job): Promise<Table> {
    const headers = { ...common, "X-Trino-Time-Zone": job.timezone };
    const body = values.length > 0 ? `EXECUTE IMMEDIATE ${literal(sql)} USING ${values.map(literal).join(", ")}` : sql;
    const collector = new Collector(job);
    let types: readonly string[] = [];
    let next: string | undefined;
    try {
      let page = await api.request(`${origin}/v1/statement`, { method: "POST", headers, body }, pageSchema, job.signal);
      for (;;) {
        // The password goes to the operator's address only, whatever address the reply gives.
        next = page.nextUri && origin + page.nextUri.slice(new URL(page.nextUri).origin.length).replace(/^[^/]*/, "");
        if (page.error) throw explain(page.error);
        if (page.columns) {
          types = page.columns.map(({ type }) => type);
          collector.columns = page.columns.map(({ name, type }) => ({
            header: name,
            type: TYPES.find(([pattern]) => pattern.test(type))?.[1] ?? "text",
          }));
        }
        if (page.data?.length && types.length === 0) throw new Error("Trino sent rows without their columns.");
        for (const row of page.data ?? []) collector.add(row.map((cell, index) => cellOf(cell, types[index] ?? "")));
        if (!next) return collector.table();
        page = await api.request(next, { headers }, pageSchema, job.signal);
      }
    } finally {
      if (next) {
        await api
          .request(next, { method: "DELETE", headers }, z.unknown(), AbortSignal.timeout(CANCEL_MS))
          .catch(() => {});
      }
    }
  }

  return {
    query,
    async columns(job) {
      const values = [catalog, schema].filter((part): part is string => Boolean(part));
      const read = async (columns: string, from: string, [inCatalog, inSchema]: string[], order = "") => {
        const where = `${inCatalog} ${catalog ? "= ?" : "NOT IN ('system', 'jmx')"} AND ${inSchema} ${schema ? "= ?" : `NOT IN (${HIDDEN_SCHEMAS})`}`;
        const sql = `SELECT ${inCatalog}, ${inSchema}, table_name, ${columns} FROM ${from} WHERE ${where} ${order}`;
        return textRows(await query({ sql, values }, job));
      };
      const [columns, tables] = await Promise.all([
        read(
          "column_name, type_name, remarks",
          "system.jdbc.columns",
          ["table_cat", "table_schem"],
          "ORDER BY 1, 2, 3, ordinal_position",
        ),
        read("comment", "system.metadata.table_comments", ["catalog_name", "schema_name"]),
      ]);
      const comments = new Map(tables.map((row) => [row.slice(0, 3).join("\0"), row[3]]));
      return columns.map((row) => ({
        path: row.slice(0, 3),
        partsNeeded: 3 - values.length,
        tableComment: comments.get(row.slice(0, 3).join("\0")),
        name: row[3] ?? "",
        type: row[4]?.replace(/\([\d,]+\)/, "") ?? "",
        comment: row[5],
      }));
    },
  };
}

/** Trino's protocol binds parameters as the literals of a USING clause, apart from the statement. */
function literal(value: Scalar): string {
  return typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value);
}

function cellOf(cell: Cell, type: string): Cell {
  if (typeof cell !== "string") return cell;
  if (type === "varbinary") return hex(Buffer.from(cell, "base64"));
  const [, date, time, zone] = (type.startsWith("timestamp") && /^(\S+) (\S+) (\S+)$/.exec(cell)) || [];
  if (!zone) return cell;
  const offset = /^[+-]/.test(zone) ? zone : DateTime.fromISO(`${date}T${time}`, { zone }).toFormat("ZZ");
  return /^[+-]/.test(offset) ? `${date}T${time}${offset}` : cell;
}

/** The protocol allows another try after these statuses only. */
function explainStatus(reply: HttpReply): Error {
  const fault = httpFault(reply);
  return [429, 502, 503, 504].includes(reply.status) ? fault : new ServiceError(fault.message);
}

function explain({
  errorName,
  errorType,
  message = errorName,
}: NonNullable<z.infer<typeof pageSchema>["error"]>): Error {
  if (errorName === "COLUMN_NOT_FOUND") return columnFault(`${message}.`);
  const isOfQuery = errorType === "USER_ERROR" && !/CANCELED|KILLED|ABANDONED/.test(errorName);
  return isOfQuery ? sqlFault(`${message}.`) : new Error(`The query was broken off: ${message}`);
}
