import { once } from "../../runtime/once.ts";
import type { ProcessPool } from "./process-pool.ts";
import type { WorkspaceSession } from "./session.ts";

export type { WorkspaceSession };

/** An engine's DuckDB. Nothing is loaded or started before the first query. */
export class Workspace {
  readonly #sessions = new Set<WorkspaceSession>();
  #pool: ProcessPool | undefined;
  readonly #load = once(async () => {
    const [{ ProcessPool }, { Session }] = await Promise.all([import("./process-pool.ts"), import("./session.ts")]);
    const pool = new ProcessPool();
    this.#pool = pool;
    return { pool, Session };
  });

  open(): WorkspaceSession {
    let opened: Promise<WorkspaceSession> | undefined;
    const session = (): Promise<WorkspaceSession> => {
      opened ??= this.#load().then(({ pool, Session }) => new Session(pool));
      this.#sessions.add(lazy);
      return opened;
    };
    const lazy: WorkspaceSession = {
      query: async (query, tables, options) => (await session()).query(query, tables, options),
      openParquet: async (path) => (await session()).openParquet(path),
      scanFile: async (path, query) => (await session()).scanFile(path, query),
      temporaryFile: async (extension) => (await session()).temporaryFile(extension),
      close: async () => {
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
