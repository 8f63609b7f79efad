import { StoreError } from "../runtime/errors.ts";
import type { Database, Query } from "./database.ts";

/** Entry N takes a store from format N to N + 1. A released entry never changes: add another. */
export const MIGRATIONS: readonly (readonly string[])[] = [
  [
    // Every write raises `revision`, so that readers can ask for what they have not seen.
    "CREATE TABLE stepline_store (format INTEGER NOT NULL, revision BIGINT NOT NULL, programs_revision BIGINT NOT NULL)",
    "INSERT INTO stepline_store VALUES (0, 0, 0)",
    // A deleted example keeps its row, without a body, to tell other servers.
    "CREATE TABLE stepline_examples (digest TEXT PRIMARY KEY, body TEXT, revision BIGINT NOT NULL)",
    "CREATE INDEX stepline_examples_revision ON stepline_examples (revision)",
    "CREATE TABLE stepline_programs (name TEXT PRIMARY KEY, latest INTEGER NOT NULL, published INTEGER)",
    `CREATE TABLE stepline_versions (
       name TEXT NOT NULL, version INTEGER NOT NULL, saved_at TEXT NOT NULL, body TEXT NOT NULL,
       PRIMARY KEY (name, version))`,
    // What each API key has used, so that several servers hold it to one limit.
    `CREATE TABLE stepline_usage (
       key_id TEXT NOT NULL, period TEXT NOT NULL, metric TEXT NOT NULL, amount BIGINT NOT NULL, expires_at BIGINT,
       PRIMARY KEY (key_id, period, metric))`,
  ],
  [
    // Programs and examples that were deleted or replaced, so that they can be restored.
    "CREATE TABLE stepline_deleted (id TEXT PRIMARY KEY, revision BIGINT NOT NULL, deleted_at TEXT NOT NULL, body TEXT NOT NULL)",
    "CREATE INDEX stepline_deleted_at ON stepline_deleted (deleted_at)",
    // Keys that the servers of one store share. They are in no export.
    "CREATE TABLE stepline_secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
  ],
];

export function refuseNewer(format: number, known: number = MIGRATIONS.length): void {
  if (format <= known) return;
  throw new StoreError(
    `The store has format ${format}, from a newer Stepline; this one knows up to ${known}. Upgrade Stepline. The store was not changed.`,
  );
}

/** Zero for a database that holds no store yet. */
export async function formatOf(database: Database, query: Query = database.query): Promise<number> {
  if ((await query(database.findTable, ["stepline_store"])).length === 0) return 0;
  const [row] = await query<{ format: number }>("SELECT format FROM stepline_store");
  if (!row) throw new StoreError("The store is damaged: stepline_store is empty.");
  return row.format;
}

/** Brings a database to the newest format, wholly or not at all. */
export async function migrate(database: Database, migrations = MIGRATIONS): Promise<void> {
  await database.transaction(async (query) => {
    // Another process may have got here first.
    const format = await formatOf(database, query);
    refuseNewer(format, migrations.length);
    for (const statement of migrations.slice(format).flat()) await query(statement);
    await query("UPDATE stepline_store SET format = ?", [migrations.length]);
  });
}
