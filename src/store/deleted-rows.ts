import { inBatches, type Query } from "./database.ts";

export interface DeletedRow {
  readonly id: string;
  readonly deleted_at: string;
  /** What was deleted, as JSON. */
  readonly body: string;
}

/** The first format that has the table. */
export const DELETED_FORMAT = 2;
const KEEP_MS = 30 * 86_400_000;

const oldestKept = (): string => new Date(Date.now() - KEEP_MS).toISOString();

/** Also drops the rows that are too old. */
export async function addDeleted(query: Query, revision: number, items: readonly object[]): Promise<void> {
  await query("DELETE FROM stepline_deleted WHERE deleted_at < ?", [oldestKept()]);
  const now = new Date().toISOString();
  const rows = items.map((item) => [crypto.randomUUID(), revision, now, JSON.stringify(item)]);
  await inBatches(query, (values) => `INSERT INTO stepline_deleted VALUES ${values}`, rows);
}

/** Newest first; with an `id`, only that one. */
export function deletedRows(query: Query, id?: string): Promise<DeletedRow[]> {
  const sql =
    "SELECT * FROM stepline_deleted WHERE deleted_at >= ? AND id = COALESCE(?, id) ORDER BY revision DESC, id";
  return query(sql, [oldestKept(), id ?? null]);
}

export async function removeDeleted(query: Query, id: string): Promise<void> {
  await query("DELETE FROM stepline_deleted WHERE id = ?", [id]);
}
