import type { SqlSession } from "../runtime/sql.ts";

/** Reads tables into a session. The caller's abort closes it, which ends DuckDB's scan of a large file. */
export async function untilAborted<T>(
  session: SqlSession,
  signal: AbortSignal | undefined,
  read: () => Promise<T>,
): Promise<T> {
  const stop = (): void => void session.close().catch(() => {});
  signal?.addEventListener("abort", stop);
  try {
    const tables = await read();
    signal?.throwIfAborted();
    return tables;
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}
