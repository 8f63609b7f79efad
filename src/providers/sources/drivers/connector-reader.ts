import pLimit from "p-limit";
import { z } from "zod";
import { StepError } from "../../../runtime/errors.ts";
import { handlesOf } from "../../../runtime/values/handles.ts";
import { type Cell, COLUMN_TYPES, type ColumnType, type Row, type Table } from "../../../runtime/values/table.ts";
import { Collector } from "../collector.ts";
import type { Connector, TableName } from "../connector.ts";
import { type ColumnFacts, type Job, type TableReader, untilAborted } from "../driver.ts";

const AT_ONCE = 4;

const names = z.array(z.string().min(1));
const metadataSchema = z.strictObject({
  comment: z.string().optional(),
  columns: z
    .array(
      z.strictObject({
        name: z.string().min(1),
        type: z.enum(COLUMN_TYPES),
        comment: z.string().optional(),
        primaryKey: z.boolean().optional(),
        references: z.strictObject({ schema: z.string().optional(), table: z.string(), column: z.string() }).optional(),
      }),
    )
    .min(1),
});
type Known = TableName & z.infer<typeof metadataSchema>;

const TEXT_FORMS: Partial<Record<ColumnType, RegExp>> = {
  integer: /^-?\d+$/,
  number: /^-?\d+(\.\d+)?([eE][+-]?\d+)?$/,
  date: /^\d{4}-\d\d-\d\d$/,
  time: /^\d\d:\d\d:\d\d(\.\d+)?$/,
  timestamp: /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/,
  boolean: /^(true|false)$/,
};

function checked<T>(operation: string, schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new Error(
    `${operation} gave a wrong result (${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}).`,
  );
}

/** A table is known by its own name, or as `schema_table` when several schemas have one of that name. */
export function readerOf(connector: Connector): TableReader {
  let known = new Map<string, Known>();

  async function describe(job: Job, isWanted: (path: readonly string[]) => boolean): Promise<ColumnFacts[]> {
    const context = { signal: job.signal };
    const turns = pLimit(AT_ONCE);
    const schemas = checked("listSchemas", names, await connector.listSchemas(context));
    const listed = await turns.map(schemas, async (schema) =>
      checked("listTables", names, await connector.listTables(schema, context)).map((table) => ({ schema, table })),
    );
    const all = listed.flat();
    const pathOf = ({ schema, table }: TableName): [string, string] => {
      const isShared = all.some((other) => other.table === table && other.schema !== schema);
      return [schema, isShared ? `${schema}_${table}` : table];
    };
    const tables = await turns.map(
      all.filter((name) => isWanted(pathOf(name))),
      async (name) => ({
        ...name,
        ...checked("getMetadata", metadataSchema, await connector.getMetadata(name, context)),
      }),
    );
    known = new Map(tables.map((table) => [pathOf(table).join("\0"), table]));
    return tables.flatMap((table) => {
      const handles = handlesOf(table.columns.map(({ name }) => name));
      return table.columns.map(({ type, comment, primaryKey, references }, index) => ({
        path: pathOf(table),
        partsNeeded: 1,
        tableComment: table.comment,
        name: handles[index] ?? "",
        type,
        comment,
        isKey: primaryKey,
        references: references && {
          path: pathOf({ schema: references.schema ?? table.schema, table: references.table }),
          column: handlesOf([references.column])[0],
        },
      }));
    });
  }

  async function read(path: readonly string[], job: Job, isWhole: boolean): Promise<Table> {
    const found = known.get(path.join("\0"));
    if (!found) throw new Error(`The table ${path.at(-1)} is gone.`);
    const { schema, table, columns } = found;
    const context = { signal: job.signal };
    const splits = checked("getSplits", z.array(z.unknown()), await connector.getSplits({ schema, table }, context));
    let count = 0;
    const absent = new Set(columns.map(({ name }) => name));
    const parts = await pLimit(AT_ONCE).map(isWhole ? splits : splits.slice(0, 1), async (split) => {
      job.signal.throwIfAborted();
      const rows: Row[] = [];
      for await (const row of await connector.getRows(split, context)) {
        job.signal.throwIfAborted();
        if (++count > job.maxRows) {
          if (!isWhole) break;
          const message = `${table} has more than ${job.maxRows} rows, and a connector's tables are read whole. Aggregate at the source, or raise maxRows.`;
          throw new StepError(message, { code: "budget_exceeded" });
        }
        if (typeof row !== "object" || row === null || Array.isArray(row))
          throw new Error("getRows must give objects, keyed by column name.");
        for (const name of absent) if (name in row) absent.delete(name);
        rows.push(columns.map(({ name, type }) => cellOf(row[name], type, `${table}.${name}`)));
      }
      return rows;
    });
    if (count > 0 && absent.size > 0)
      job.warn("source_warning", `No row of ${table} has the declared ${[...absent].join(", ")}, which is left empty.`);
    const collector = new Collector(job);
    collector.columns = columns.map(({ name, type }) => ({ header: name, type }));
    for (const row of parts.flat()) collector.add(row);
    return collector.table();
  }

  // The connector may well ignore its signal.
  return {
    columns: (job, isWanted) => untilAborted(describe(job, isWanted), job.signal),
    read: (path, job) => untilAborted(read(path, job, true), job.signal),
    head: (path, job) => untilAborted(read(path, job, false), job.signal),
  };
}

/** A `Date` does for a timestamp only: as a date, it would be another day in another time zone. */
function cellOf(value: unknown, type: ColumnType, column: string): Cell {
  if (value === null || value === undefined) return null;
  if (type === "json") return JSON.stringify(value);
  if (type === "geometry" && typeof value === "object" && "type" in value) return value as Cell;
  if (value instanceof Date && type === "timestamp") return value.toISOString();
  const text = typeof value === "object" || type === "geometry" ? undefined : String(value);
  if (text === undefined || TEXT_FORMS[type]?.test(text) === false) {
    const shown = text === undefined ? `a ${value.constructor?.name ?? "value"}` : JSON.stringify(text.slice(0, 40));
    throw new Error(`${column} is declared as ${type}, but holds ${shown}.`);
  }
  return type === "boolean" ? text === "true" : text;
}
