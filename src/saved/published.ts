import { isDeepStrictEqual } from "node:util";
import { StoreError } from "../runtime/errors.ts";
import type { Services } from "../runtime/executing/run.ts";
import type { Warning } from "../runtime/results/result.ts";
import type { Table } from "../runtime/values/table.ts";
import type { Query } from "../store/database.ts";
import { currentVersions, type VersionRow } from "../store/program-rows.ts";
import type { Revisions, Store } from "../store/store.ts";
import type { SavedProgram } from "./definition.ts";
import { type Linked, Linker } from "./link.ts";

export function fromRow({ name, version, saved_at, body, latest, published }: VersionRow): SavedProgram {
  return { name, version, ...JSON.parse(body), savedAt: saved_at, latestVersion: latest, publishedVersion: published };
}

export const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1);

export async function currentPrograms(query: Query): Promise<SavedProgram[]> {
  return (await currentVersions(query)).map(fromRow).sort(byName);
}

export async function publishedPrograms(query: Query): Promise<SavedProgram[]> {
  return (await currentPrograms(query)).filter(({ publishedVersion }) => publishedVersion !== null);
}

/** An engine's steps together with the store's published programs, which any other process may change. */
export class Published {
  readonly store: Store;
  /** The engine without any saved program. */
  readonly base: Services;
  /** The tables that every call sees. */
  readonly tables: ReadonlyMap<string, Table>;
  readonly #changes: Partial<Services>;
  #services: Services;
  #revision = 0;
  readonly #linker: Linker;
  /** The published programs at one revision. */
  #known: { readonly revision: number; readonly programs: readonly SavedProgram[] } = { revision: 0, programs: [] };

  constructor(store: Store, base: Services, tables: ReadonlyMap<string, Table>, changes: Partial<Services> = {}) {
    this.store = store;
    this.base = base;
    this.tables = tables;
    this.#changes = changes;
    this.#linker = new Linker(base, tables);
    this.#services = { ...base, ...changes };
  }

  /** As of the last refresh. It is the same object until something is published or withdrawn. */
  get services(): Services {
    return this.#services;
  }

  /** The same programs, checked as before, but run with other services, such as another model. */
  async withServices(changes: Partial<Services>): Promise<Published> {
    const changed = new Published(this.store, this.base, this.tables, changes);
    await changed.refresh();
    return changed;
  }

  link(programs: readonly SavedProgram[]): Linked {
    return this.#linker.link(programs);
  }

  mayName(name: string): boolean {
    return this.#linker.mayName(name);
  }

  /** The published programs. One that has not changed stays the same object, which spares checking it again. */
  async programs(query: Query, revision: number): Promise<readonly SavedProgram[]> {
    if (revision === this.#known.revision) return this.#known.programs;
    const earlier = new Map(this.#known.programs.map((saved) => [saved.name, saved]));
    const programs = (await publishedPrograms(query)).map((saved) => {
      const same = earlier.get(saved.name);
      return same && isDeepStrictEqual(same, saved) ? same : saved;
    });
    this.#known = { revision, programs };
    return programs;
  }

  /**
   * Changes programs. Checks belong inside `work`, so that two servers cannot each publish one half of a cycle. If it
   * tells `expect` what will be published, that need not be read back.
   */
  async write<T>(
    work: (query: Query, revision: number, before: Revisions, expect: (programs: SavedProgram[]) => void) => Promise<T>,
  ): Promise<T> {
    let next: { revision: number; programs: SavedProgram[] } | undefined;
    const result = await this.store.write((query, revision, before) =>
      work(query, revision, before, (programs) => {
        next = { revision, programs };
      }),
    );
    if (next) this.#known = next;
    await this.current();
    return result;
  }

  refresh(): Promise<Services> {
    const known = this.#revision;
    return this.store.read(async (query, { programs: revision }) => {
      if (revision === known) return this.#services;
      const { services } = this.link(await this.programs(query, revision));
      // Ignore a refresh that finishes after a newer one.
      if (this.#revision === known || revision > this.#revision) {
        this.#revision = revision;
        this.#services = { ...services, ...this.#changes };
      }
      return this.#services;
    });
  }

  /** Questions are still answered while the store is unavailable. */
  async current(): Promise<{ services: Services; warnings: Warning[] }> {
    try {
      return { services: await this.refresh(), warnings: [] };
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      const message = `Saved programs and examples may be out of date. ${error.message}`;
      return { services: this.#services, warnings: [{ code: "store_unavailable", message }] };
    }
  }
}
