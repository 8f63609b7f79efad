interface Closable {
  close?(): Promise<void>;
}

/** Everything that an engine has opened so far and must close. */
export class Resources {
  readonly #all: Closable[] = [];
  #closing: Promise<void> | undefined;

  add<T extends Closable | undefined>(thing: T): T {
    if (thing) this.#all.push(thing);
    return thing;
  }

  /** Closes the newest first, and each only once. One that fails does not keep the rest open. */
  close(): Promise<void> {
    this.#closing ??= this.#closeEach();
    return this.#closing;
  }

  async #closeEach(): Promise<void> {
    const failures: unknown[] = [];
    for (const thing of this.#all.toReversed()) {
      try {
        await thing.close?.();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }
}
