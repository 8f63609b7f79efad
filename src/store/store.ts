import { statSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, OptionsError, StoreError } from "../runtime/errors.ts";
import { once } from "../runtime/once.ts";
import type { Database, Query } from "./database.ts";
import { formatOf, MIGRATIONS, migrate, refuseNewer } from "./migrations.ts";

/** Counters that rise with every write, and with every write to programs. */
export interface Revisions {
  readonly all: number;
  readonly programs: number;
  /** Only a write migrates a store, so a reader may meet an older format. */
  readonly format: number;
}

const NO_ROWS: Query = async () => [];

async function revisionsIn(query: Query): Promise<Revisions> {
  const [row] = await query<{ format: number; revision: unknown; programs_revision: unknown }>(
    "SELECT * FROM stepline_store",
  );
  // A newer release may migrate a shared store while this one runs.
  const format = row?.format ?? 0;
  refuseNewer(format);
  return { format, all: Number(row?.revision ?? 0), programs: Number(row?.programs_revision ?? 0) };
}

/** Where saved programs and examples are kept. Nothing is created before the first write. */
export class Store {
  readonly #connect: () => Promise<Database>;
  readonly #file: string | undefined;
  /** Whether it is in PostgreSQL, where servers on other machines may share it. */
  readonly isRemote: boolean;
  #database: Database | undefined;
  #exists = false;
  #closed = false;

  /** `location` is a SQLite file or a PostgreSQL URL. Without one, the store is in memory. */
  constructor(location?: string) {
    const url = location && /^postgres(ql)?:\/\//i.test(location) ? location : undefined;
    const path = url ? undefined : location?.replace(/^sqlite:(\/\/(?=\/))?/, "");
    if (path !== undefined && /^$|^:memory:$|:\/\/|^(file|postgres|postgresql):/i.test(path)) {
      throw new OptionsError("The store must be the path of a SQLite file, or a postgres:// URL.");
    }
    this.isRemote = url !== undefined;
    this.#file = path && resolve(path);
    this.#connect = once(async () => {
      this.#database = url
        ? await (await import("./postgres.ts")).openPostgres(url)
        : (await import("./sqlite.ts")).openSqlite(this.#file);
      return this.#database;
    });
  }

  /** Where it is, to show. A URL is left out, since it may hold a password. */
  get label(): string {
    return this.isRemote ? "PostgreSQL" : (this.#file ?? "in memory");
  }

  /** Reads what has been committed so far. A store that does not exist yet has no rows. */
  async read<T>(work: (query: Query, revisions: Revisions) => Promise<T>): Promise<T> {
    const database = this.#mayExist() ? await this.#open() : undefined;
    const query = database && (await this.#holdsStore(database)) ? database.query : NO_ROWS;
    return work(query, await revisionsIn(query));
  }

  /** Does all of the work or none. `revision` is this write's own. */
  async write<T>(work: (query: Query, revision: number, before: Revisions) => Promise<T>): Promise<T> {
    const database = await this.database();
    return database.transaction(async (query) => {
      const before = await revisionsIn(query);
      const revision = before.all + 1;
      await query("UPDATE stepline_store SET revision = ?", [revision]);
      return work(query, revision, before);
    });
  }

  /** The database itself, created if need be, for rows that no reader keeps a copy of. Using it raises no revision. */
  async database(): Promise<Database> {
    await this.#create();
    return this.#open();
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    await this.#database?.close();
  }

  #mayExist(): boolean {
    if (this.#database || this.isRemote) return true;
    try {
      return this.#file !== undefined && statSync(this.#file, { throwIfNoEntry: false }) !== undefined;
    } catch (error) {
      throw new StoreError(`Cannot use the store ${this.#file}: ${messageOf(error)}`);
    }
  }

  #open(): Promise<Database> {
    if (this.#closed) throw new OptionsError("The engine has been closed.");
    return this.#connect();
  }

  async #holdsStore(database: Database): Promise<boolean> {
    this.#exists ||= (await formatOf(database)) > 0;
    return this.#exists;
  }

  readonly #create = once(async () => {
    const database = await this.#open();
    const format = await formatOf(database);
    refuseNewer(format);
    await database.prepare?.();
    if (format < MIGRATIONS.length) await migrate(database);
  });
}
