import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { z } from "zod";
import type { Table } from "../../../runtime/values/table.ts";
import type { Statement } from "../../../sql/bind.ts";
import type { Scalar } from "../../../sql/dialects.ts";
import { columnFault, sqlFault } from "../../../sql/faults.ts";
import { type HttpReply, httpFault } from "../../http.ts";
import { ServiceError } from "../../service.ts";
import { baseUrlSetting, type Settings } from "../../settings.ts";
import { Collector, tooManyRows } from "../collector.ts";
import { BACKSTOP_MS, CANCEL_MS, type ColumnFacts, type Driver, type Job, untilAborted } from "../driver.ts";
import { loadDriver } from "../load-driver.ts";
import { columnOf, fieldSchema, recordSchema, rowOf } from "./bigquery-rows.ts";
import { JsonApi } from "./json-api.ts";

const DEFAULT_MAX_BYTES = 1e9;
/** A sample that takes a query is paid for, though nobody asked for it. */
const SAMPLE_MAX_BYTES = 1e8;
const PAGE_ROWS = 10_000;
const TABLES_AT_ONCE = 8;
const EXACT_TIMES = { "formatOptions.useInt64Timestamp": "true" };

const faultSchema = z.object({ reason: z.string().optional(), message: z.string() });
const errorSchema = z.object({ error: z.object({ errors: z.array(faultSchema) }) });
const jobSchema = z.object({
  jobReference: z.object({ location: z.string().optional() }).optional(),
  status: z.object({ errorResult: faultSchema.optional() }).optional(),
});
const dryRunSchema = jobSchema.extend({
  statistics: z.object({
    totalBytesProcessed: z.coerce.number().optional(),
    query: z.object({ statementType: z.string() }),
  }),
});
const schema = z.object({ fields: z.array(fieldSchema).default([]) }).optional();
const rows = z.array(recordSchema).default([]);
const resultsSchema = z.object({
  jobComplete: z.boolean(),
  schema,
  rows,
  totalRows: z.coerce.number().optional(),
  pageToken: z.string().optional(),
});
const listSchema = z.object({
  datasets: z.array(z.object({ datasetReference: z.object({ datasetId: z.string() }) })).default([]),
  tables: z.array(z.object({ tableReference: z.object({ tableId: z.string() }) })).default([]),
  nextPageToken: z.string().optional(),
});
const target = z.object({ projectId: z.string(), datasetId: z.string(), tableId: z.string() });
const pair = z.object({ referencingColumn: z.string(), referencedColumn: z.string() });
const tableSchema = z.object({
  type: z.string().optional(),
  description: z.string().optional(),
  schema,
  tableConstraints: z
    .object({
      primaryKey: z.object({ columns: z.array(z.string()) }).optional(),
      foreignKeys: z.array(z.object({ referencedTable: target, columnReferences: z.array(pair) })).optional(),
    })
    .optional(),
});

/** `bigquery://project/dataset`, over the REST interface. */
export async function openBigQuery(url: URL, settings: Settings): Promise<Driver> {
  const project = url.hostname;
  const billed = url.searchParams.get("billing_project") ?? project;
  const dataset = decodeURIComponent(url.pathname.split("/")[1] ?? "");
  const maxBytes = Number(url.searchParams.get("max_bytes_billed") ?? DEFAULT_MAX_BYTES);
  const base = baseUrlSetting(settings, "BIGQUERY_BASE_URL") ?? "https://bigquery.googleapis.com";
  const token = await tokenSource(billed, settings);
  const api = new JsonApi("BigQuery", explainReply);

  async function call<T>(
    path: string,
    shape: z.ZodType<T>,
    signal: AbortSignal,
    search = {},
    body?: object,
  ): Promise<T> {
    const given = Object.entries<string | undefined>(search).filter((entry): entry is [string, string] => !!entry[1]);
    const headers = {
      Authorization: `Bearer ${await untilAborted(token(), signal)}`,
      "Content-Type": "application/json",
    };
    const init = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) };
    const owner = path.startsWith("datasets") ? project : billed;
    return api.request(
      `${base}/bigquery/v2/projects/${owner}/${path}?${new URLSearchParams(given)}`,
      init,
      shape,
      signal,
    );
  }

  async function query({ sql, values }: Statement, job: Job, mostBytes = maxBytes): Promise<Table> {
    const { signal } = job;
    const asked = {
      query: sql,
      useLegacySql: false,
      maximumBytesBilled: String(mostBytes),
      connectionProperties: [{ key: "time_zone", value: job.timezone }],
      ...(dataset && { defaultDataset: { projectId: project, datasetId: dataset } }),
      ...(values.length > 0 && { parameterMode: "POSITIONAL", queryParameters: values.map(parameterOf) }),
    };
    const dry = await call("jobs", dryRunSchema, signal, {}, { configuration: { dryRun: true, query: asked } });
    // Row-level security hides the size. The job is still held to maximumBytesBilled.
    const { totalBytesProcessed: bytes = 0, query: kind } = dry.statistics;
    if (kind.statementType !== "SELECT") throw sqlFault("Only one SELECT statement is allowed: a source is read-only.");
    if (bytes > mostBytes) {
      const advice = "Select fewer columns, or filter on the partition column.";
      throw sqlFault(`The query would read ${bytes} bytes, and max_bytes_billed is ${maxBytes}. ${advice}`);
    }

    // With an id of our own, a request that is sent twice is billed once, and one with no reply can be cancelled.
    const jobId = `stepline_${randomUUID()}`;
    const location = dry.jobReference?.location;
    const configuration = { query: asked, jobTimeoutMs: String(job.timeoutMs + BACKSTOP_MS) };
    const collector = new Collector(job);
    let isComplete = false;
    try {
      const jobReference = { projectId: billed, jobId, location };
      const started = await call("jobs", jobSchema, signal, {}, { jobReference, configuration }).catch(
        (error: Error) => {
          if (!error.message.includes("Already Exists")) throw error;
        },
      );
      if (started?.status?.errorResult) throw explain(started.status.errorResult);
      for (let pageToken: string | undefined; !isComplete || pageToken; ) {
        const search = { location, pageToken, maxResults: String(PAGE_ROWS), ...EXACT_TIMES };
        const page = await call(`queries/${jobId}`, resultsSchema, signal, search);
        isComplete = page.jobComplete;
        pageToken = page.pageToken;
        if (!isComplete) continue;
        if (!page.schema) throw new Error("BigQuery sent a result without its columns.");
        if ((page.totalRows ?? 0) > job.maxRows) throw tooManyRows(job.maxRows);
        collector.columns = page.schema.fields.map(columnOf);
        for (const row of page.rows) collector.add(rowOf(row, page.schema.fields));
      }
      return collector.table();
    } finally {
      if (!isComplete)
        await call(`jobs/${jobId}/cancel`, z.unknown(), AbortSignal.timeout(CANCEL_MS), { location }, {}).catch(
          () => {},
        );
    }
  }

  async function list(path: string, signal: AbortSignal, pageToken?: string): Promise<string[]> {
    const { datasets, tables, nextPageToken } = await call(path, listSchema, signal, { maxResults: "1000", pageToken });
    return [
      ...datasets.map(({ datasetReference }) => datasetReference.datasetId),
      ...tables.map(({ tableReference }) => tableReference.tableId),
      ...(nextPageToken ? await list(path, signal, nextPageToken) : []),
    ];
  }

  async function columnsOf(path: readonly string[], signal: AbortSignal): Promise<ColumnFacts[]> {
    const { description, schema, tableConstraints: keys } = await call(resourceOf(path), tableSchema, signal);
    const targets = new Map(
      keys?.foreignKeys?.flatMap(({ referencedTable: { projectId, datasetId, tableId }, columnReferences }) =>
        columnReferences.map(
          (each) =>
            [each.referencingColumn, { path: [projectId, datasetId, tableId], column: each.referencedColumn }] as const,
        ),
      ),
    );
    return (schema?.fields ?? []).map((field) => ({
      path,
      partsNeeded: dataset ? 1 : 2,
      tableComment: description,
      name: field.name,
      type: `${field.mode === "REPEATED" ? "array of " : ""}${field.type.toLowerCase()}`,
      comment: field.description,
      isKey: keys?.primaryKey?.columns.includes(field.name),
      references: targets.get(field.name),
    }));
  }

  return {
    query,
    async columns({ signal }, isWanted) {
      const datasets = dataset ? [dataset] : await list("datasets", signal);
      const turns = pLimit(TABLES_AT_ONCE);
      const paths = await turns.map(datasets, async (name) =>
        (await list(`datasets/${encodeURIComponent(name)}/tables`, signal)).map((table) => [project, name, table]),
      );
      return (await turns.map(paths.flat().filter(isWanted), (path) => columnsOf(path, signal))).flat();
    },
    // A SELECT is billed for whole columns, whatever its LIMIT. Listing rows is free, but is refused for a view and
    // under row-level security.
    async head(path, job, sql) {
      const { type = "TABLE", schema } = await call(resourceOf(path), tableSchema, job.signal);
      const fields = schema?.fields ?? [];
      const search = { maxResults: String(job.maxRows), ...EXACT_TIMES };
      const page = /VIEW|EXTERNAL/.test(type)
        ? undefined
        : await call(`${resourceOf(path)}/data`, z.object({ rows }), job.signal, search).catch((error: Error) => {
            if (!/Access Denied/i.test(error.message)) throw error;
          });
      if (!page) return query({ sql, values: [] }, job, Math.min(maxBytes, SAMPLE_MAX_BYTES));
      const collector = new Collector(job);
      collector.columns = fields.map(columnOf);
      for (const row of page.rows) collector.add(rowOf(row, fields));
      return collector.table();
    },
  };
}

function resourceOf([, dataset = "", table = ""]: readonly string[]): string {
  return `datasets/${encodeURIComponent(dataset)}/tables/${encodeURIComponent(table)}`;
}

async function tokenSource(projectId: string, settings: Settings): Promise<() => Promise<unknown>> {
  if (settings.BIGQUERY_ACCESS_TOKEN) return async () => settings.BIGQUERY_ACCESS_TOKEN;
  const { GoogleAuth } = await loadDriver("google-auth-library", () => import("google-auth-library"));
  const scopes = "https://www.googleapis.com/auth/bigquery";
  const auth = new GoogleAuth({ projectId, scopes, keyFilename: settings.GOOGLE_APPLICATION_CREDENTIALS });
  return () => auth.getAccessToken();
}

function parameterOf(value: Scalar): object {
  const numeric = Number.isSafeInteger(value) ? "INT64" : "FLOAT64";
  const type = typeof value === "number" ? numeric : typeof value === "boolean" ? "BOOL" : "STRING";
  return { parameterType: { type }, parameterValue: { value: value === null ? null : String(value) } };
}

function explain({ reason = "", message }: z.infer<typeof faultSchema>): Error {
  if (/^(Unrecognized name|Name \S+ not found)/.test(message)) return columnFault(message);
  const isOfQuery = /^(invalidQuery|bytesBilledLimitExceeded|responseTooLarge)$/.test(reason);
  if (isOfQuery || message.startsWith("Not found: Table")) return sqlFault(message);
  return new ServiceError(message, { retryable: /^(backendError|internalError|rateLimitExceeded)$/.test(reason) });
}

function explainReply(reply: HttpReply): Error {
  try {
    const [fault] = errorSchema.parse(JSON.parse(reply.text)).error.errors;
    return fault ? explain(fault) : httpFault(reply);
  } catch {
    return httpFault(reply);
  }
}
