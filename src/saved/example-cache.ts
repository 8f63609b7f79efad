import pLimit from "p-limit";
import type { ExampleLibrary } from "../prompts/example-library.ts";
import { declaredExamples } from "../prompts/examples.ts";
import type { Embedder } from "../runtime/model/model.ts";
import { once } from "../runtime/once.ts";
import type { Registry } from "../runtime/steps/registry.ts";
import type { StoredExample } from "../runtime/steps/step.ts";
import { exampleChanges } from "../store/example-rows.ts";
import type { Store } from "../store/store.ts";

/** The store's examples, copied into memory when first wanted and then kept up to date by reading only what changed. */
export class ExampleCache {
  readonly #store: Store;
  readonly #declared: readonly StoredExample[];
  readonly #given: readonly StoredExample[];
  readonly #embedder: Embedder | undefined;
  readonly #stored = new Map<string, StoredExample>();
  readonly #oneAtATime = pLimit(1);
  readonly #shows: (example: StoredExample) => boolean;
  #library: ExampleLibrary | undefined;
  #revision = 0;
  /** The index over the steps' own examples, the given ones and the stored ones, as of the last `refresh`. */
  readonly library: () => Promise<ExampleLibrary>;

  constructor(
    store: Store,
    registry: Registry,
    given: readonly StoredExample[],
    embedder?: Embedder,
    shows = (_example: StoredExample) => true,
  ) {
    this.#shows = shows;
    this.#store = store;
    this.#given = given;
    this.#embedder = embedder;
    this.#declared = [...declaredExamples(registry), ...given].filter(shows);
    this.library = once(async () => {
      const library = new (await import("../prompts/example-library.ts")).ExampleLibrary(embedder);
      for (const example of [...this.#declared, ...this.#stored.values()]) library.upsert(example);
      this.#library = library;
      return library;
    });
  }

  /** A separate cache, for other steps, of only the examples that pass `shows`. */
  filtered(registry: Registry, shows: (example: StoredExample) => boolean): ExampleCache {
    return new ExampleCache(this.#store, registry, this.#given, this.#embedder, shows);
  }

  /** In the order of their last change. */
  async stored(): Promise<StoredExample[]> {
    await this.refresh();
    return [...this.#stored.values()];
  }

  refresh(): Promise<void> {
    return this.#store.read(async (query, { all }) => {
      if (all <= this.#revision) return;
      await this.#oneAtATime(async () => {
        for (const { digest, revision, example } of await exampleChanges(query, this.#revision)) {
          this.#remove(digest);
          if (example && this.#shows(example)) {
            this.#stored.set(digest, example);
            this.#library?.upsert(example);
          }
          this.#revision = revision;
        }
        this.#revision = Math.max(this.#revision, all);
      });
    });
  }

  #remove(digest: string): void {
    const gone = this.#stored.get(digest);
    if (!gone) return;
    this.#stored.delete(digest);
    const covered = this.#declared.findLast(({ id, namespace }) => id === gone.id && namespace === gone.namespace);
    if (covered) this.#library?.upsert(covered);
    else this.#library?.delete(gone.id, gone.namespace);
  }
}
