import { copyFile, realpath, rm } from "node:fs/promises";
import { extname, join } from "node:path";
import { StepError, TempError } from "../../runtime/errors.ts";
import type { NamedTables, SqlOptions, SqlSession, SqlText } from "../../runtime/sql.ts";
import { Holdings } from "../../runtime/values/size.ts";
import { type Row, type RowRange, type RowStorage, Table } from "../../runtime/values/table.ts";
import { quoteName } from "../../sql/dialects.ts";
import { READS_CLOCK } from "./clock.ts";
import { type Compiled, compile } from "./compile.ts";
import { warnOf } from "./doubts.ts";
import { explainFault } from "./explain-fault.ts";
import { withPivotValues } from "./pivot.ts";
import { ProcessPool } from "./process-pool.ts";
import { type BoundTable, MAX_ROWS_IN_MEMORY, ORDER, type Query, type Reply, type Rows } from "./protocol.ts";
import { parquetRelation, tableView } from "./relations.ts";
import { resultColumns, resultRows } from "./result-table.ts";
import { makeTempFolder } from "./temp-folder.ts";
import type { Party } from "./turns.ts";

/** A session that can also read files. Only Stepline's own readers get these methods; a program's SQL never does. */
export interface WorkspaceSession extends SqlSession {
  /** A Parquet file as a table, without a copy. */
  openParquet(path: string): Promise<Table>;
  /** Runs one trusted SELECT that may read this one file. */
  scanFile(path: string, query: string): Promise<Table>;
  /** A path that is removed when the session closes. */
  temporaryFile(extension: string): Promise<string>;
}

/** A large table: a query over Parquet files that gives its columns, then `ORDER`. */
interface Stored {
  readonly relation: string;
  readonly files: readonly string[];
  readonly timezone?: string;
}

const STORED = new WeakMap<RowStorage, Stored>();
const FILE_BOUNDS = { timeoutMs: 600_000 };
const ROWS_A_READ = 25_000;
const MAX_ROWS_READ = 1_000_000;
/** A query that names one of these may give other rows each time, so its result must be written down. */
const VOLATILE = /random|uuid|sample/i;
const DISK_FULL = /^(IO|TransactionContext) Error.*(No space left on device|quota exceeded|not enough space)/is;
const PLAIN = {
  parameters: [],
  tables: [],
  hidden: { rowNo: false, order: false },
  trusted: true,
  maxRows: MAX_ROWS_IN_MEMORY,
  count: false,
};

const isSpent = (reply: Reply): boolean => "fault" in reply && reply.code === "budget_exceeded";
const storedOf = ({ storage }: Table): Stored | undefined => storage && STORED.get(storage);

export const sqlProcesses = (): ProcessPool =>
  new ProcessPool({ entry: new URL(`./sql-process${extname(import.meta.url)}`, import.meta.url), most: 8, kept: 1 });

/** One run's queries, and the private folder in which their large results are kept until it closes. */
export class Session implements WorkspaceSession {
  readonly #pool: ProcessPool;
  readonly #party: Party;
  #folder: Promise<string> | undefined;
  #fileCount = 0;
  readonly #closing = new AbortController();
  #closed = false;

  constructor(pool: ProcessPool, party: Party) {
    this.#party = party;
    this.#pool = pool;
  }

  async query(text: string | SqlText, offered: NamedTables, options: SqlOptions): Promise<Table> {
    const listed = await withPivotValues(text, (values) =>
      this.query(values, offered, { ...options, warn: undefined }),
    );
    const compiled = await compile(listed, offered);
    const inputs = [...compiled.tables.values()];
    const files = [...new Set(inputs.flatMap((table) => storedOf(table)?.files ?? []))];
    const tables = await Promise.all([...compiled.tables].map(boundTable));
    const { sql, parameters, hidden } = compiled;
    const { timezone } = options;
    const run = { now: options.now?.toISOString(), timezone, checksKeys: options.warn !== undefined };
    const send = async (extra: Partial<Query>): Promise<Rows> => {
      const reply = await this.#send(
        { ...PLAIN, ...run, sql, parameters, hidden, tables, trusted: false, ...extra },
        options,
      );
      if (!("fault" in reply)) return reply;
      throw reply.code === "sql_error" ? explainFault(reply, inputs, offered) : new StepError(reply.fault, reply);
    };

    const view = viewOf(compiled, tables);
    let result =
      files.length === 0
        ? await send({})
        : view
          ? await send({ access: await this.#access(files), count: true })
          : undefined;
    let stored = view ? { relation: view(result?.sql ?? sql), files, timezone } : undefined;
    if (result?.rowCount === undefined) {
      const output = await this.temporaryFile(".parquet");
      result = await send({ access: await this.#access(files), output });
      stored = { relation: parquetRelation(output), files: [output], timezone };
    }
    warnOf(result.doubts ?? [], options);
    const isHidden = (name: string): boolean =>
      name.startsWith(ORDER) || (compiled.hasStar && /^row_no([_:]\d+)?$/.test(name));
    return this.#table(result, stored, inputs, isHidden);
  }

  async openParquet(path: string): Promise<Table> {
    const file = await realpath(path);
    // DuckDB takes such a name as a pattern, and would read other files.
    const plain = /[*?[]/.test(file) ? await this.temporaryFile(".parquet") : file;
    if (plain !== file) await copyFile(file, plain);
    const stored = { relation: parquetRelation(plain), files: [plain] };
    const result = await this.#trusted({ sql: stored.relation, count: true }, stored.files);
    return this.#table(result, stored, [], (name) => name === ORDER);
  }

  async scanFile(path: string, sql: string): Promise<Table> {
    const output = await this.temporaryFile(".parquet");
    const result = await this.#trusted({ sql, output }, [path, await realpath(path)]);
    return this.#table(result, { relation: parquetRelation(output), files: [output] }, [], () => false);
  }

  async temporaryFile(extension: string): Promise<string> {
    const name = `${this.#fileCount++}.${extension.replace(/^\./, "")}`;
    return join(await this.#ownFolder(), name);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#closing.abort(new StepError("The run that made this table has ended."));
    const folder = await this.#folder?.catch(() => undefined);
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async #send(query: Query, { signal, timeoutMs }: Pick<SqlOptions, "signal" | "timeoutMs">): Promise<Reply> {
    const late = `The query did not finish within ${timeoutMs / 1000} s (limits.queryMs).`;
    const { reply, rows } = await this.#pool.run<Reply>(query, this.#party, { signal, timeoutMs, late }, { isSpent });
    if (!("fault" in reply)) return { ...reply, rows };
    if (DISK_FULL.test(reply.fault)) throw new TempError(reply.fault);
    return reply;
  }

  #ownFolder(): Promise<string> {
    if (this.#closed) throw new StepError("The run that made this table has ended.");
    this.#folder ??= makeTempFolder();
    return this.#folder;
  }

  async #access(files: readonly string[]): Promise<Query["access"]> {
    const folder = await this.#ownFolder();
    return { folder, files: files.filter((file) => !file.startsWith(folder)) };
  }

  async #trusted(query: Pick<Query, "sql"> & Partial<Query>, files: readonly string[]): Promise<Rows> {
    const bounds = { ...FILE_BOUNDS, signal: this.#closing.signal };
    const reply = await this.#send({ ...PLAIN, ...query, access: await this.#access(files) }, bounds);
    if ("fault" in reply) throw new StepError(reply.fault, reply);
    return reply;
  }

  #table(
    result: Rows,
    stored: Stored | undefined,
    inputs: readonly Table[],
    isHidden: (name: string) => boolean,
  ): Table {
    const shown = result.columns.flatMap(({ name }, index) => (isHidden(name) ? [] : index));
    const pick = <T>(items: readonly T[]): T[] => items.filter((_, index) => shown.includes(index));
    const columns = pick(resultColumns(result, inputs));
    const all = resultRows(result, inputs);
    const head = shown.length === result.columns.length ? all : all.map(pick);
    const { rowCount = head.length } = result;
    if (!stored || rowCount === head.length) return new Table(columns, head);

    // By position, since a result's names may repeat.
    const relation = `SELECT ${shown.map((index) => `#${index + 1} AS c${index}`).join(", ")}, ${quoteName(ORDER)} FROM (${stored.relation})`;
    const storage: RowStorage = {
      rowCount,
      head,
      read: (range) => this.#read({ ...stored, relation }, shown.length, rowCount, range),
    };
    STORED.set(storage, { ...stored, relation });
    return new Table(columns, storage);
  }

  async #read({ relation, files, timezone }: Stored, width: number, rowCount: number, range: RowRange): Promise<Row[]> {
    const { offset = 0, limit = rowCount, columns = Array.from({ length: width }, (_, index) => index) } = range;
    const end = Math.min(offset + limit, rowCount);
    if (end - offset > MAX_ROWS_READ) {
      const message = `This step reads rows one by one, and cannot take more than ${MAX_ROWS_READ}. Filter or group the table first.`;
      throw new StepError(message, { code: "budget_exceeded" });
    }
    const pages: (readonly Row[])[] = [];
    const held = new Holdings("The rows that this step reads");
    for (let start = offset; start < end; start += ROWS_A_READ) {
      const sql = `SELECT ${columns.map((index) => `#${index + 1}`).join(", ")} FROM (${relation}) LIMIT ${Math.min(ROWS_A_READ, end - start)} OFFSET ${start}`;
      pages.push((await this.#trusted({ sql, timezone, maxRows: ROWS_A_READ }, files)).rows);
      held.add(pages.at(-1));
    }
    return pages.flat();
  }
}

async function boundTable([name, table]: readonly [string, Table]): Promise<BoundTable> {
  const { columns, head } = table;
  const source = storedOf(table)?.relation;
  return source ? { name, columns, source, head } : { name, columns, source: await table.rows() };
}

/**
 * A query that ends by selecting `ORDER` from one large table only picks rows or columns. Its result is kept as the
 * query itself, so that DuckDB joins it with the next step's and nothing is copied.
 */
function viewOf(
  { sql, parameters, hidden }: Compiled,
  [table, ...others]: readonly BoundTable[],
): ((sql: string) => string) | undefined {
  if (typeof table?.source !== "string" || others.length > 0 || parameters.length > 0) return undefined;
  if (!sql.includes(`, ${quoteName(ORDER)} FROM `) || VOLATILE.test(sql) || READS_CLOCK.test(sql)) return undefined;
  const input = tableView(table.source, table.columns, hidden);
  return (asRun) => `WITH ${quoteName(table.name)} AS NOT MATERIALIZED (${input}) SELECT * FROM (${asRun})`;
}
