import { StepError } from "../../runtime/errors.ts";
import { once } from "../../runtime/once.ts";
import type { ProcessPool } from "./process-pool.ts";
import type { WorkspaceSession } from "./session.ts";

export type { WorkspaceSession };

/** A session, with what other work for the same run needs. */
export interface OwnedSession extends WorkspaceSession {
  readonly account: string | undefined;
  readonly closing: AbortSignal;
}

/** An engine's DuckDB. Nothing is loaded or started before the first query. */
export class Workspace {
  readonly #sessions = new Set<WorkspaceSession>();
  #pool: ProcessPool | undefined;
  readonly #load = once(async () => {
    const { Session, sqlProcesses } = await import("./session.ts");
    const pool = sqlProcesses();
    this.#pool = pool;
    return { pool, Session };
  });

  open(account?: string): OwnedSession {
    const closing = new AbortController();
    let opened: Promise<WorkspaceSession> | undefined;
    const session = (): Promise<WorkspaceSession> => {
      if (!opened) closing.signal.throwIfAborted();
      opened ??= this.#load().then(({ pool, Session }) => new Session(pool, { account }));
      this.#sessions.add(lazy);
      return opened;
    };
    const lazy: OwnedSession = {
      account,
      closing: closing.signal,
      query: async (query, tables, options) => (await session()).query(query, tables, options),
      openParquet: async (path) => (await session()).openParquet(path),
      scanFile: async (path, query) => (await session()).scanFile(path, query),
      temporaryFile: async (extension) => (await session()).temporaryFile(extension),
      close: async () => {
        closing.abort(new StepError("The run that made this table has ended."));
        this.#sessions.delete(lazy);
        await (await opened)?.close();
      },
    };
    return lazy;
  }

  /** Starts DuckDB ahead of the first query, as while a model is writing. */
  async warm(): Promise<void> {
    (await this.#load()).pool.warm();
  }

  async close(): Promise<void> {
    await this.#pool?.close();
    await Promise.all([...this.#sessions].map((session) => session.close()));
  }
}
