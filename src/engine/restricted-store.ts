import { ForbiddenError, NotFoundError } from "../runtime/errors.ts";
import { programName, type SavedProgram } from "../saved/definition.ts";
import { examplesFromText, examplesToText } from "../saved/example-text.ts";
import type { Examples } from "../saved/examples.ts";
import type { Programs } from "../saved/programs.ts";
import type { WholeStore } from "../saved/whole-store.ts";
import type { ProgramText, Visibility } from "./visibility.ts";

type GetVisibility = () => Promise<Visibility>;

function refuseHidden(visibility: Visibility, all: readonly ProgramText[], subject: string): void {
  if (all.every((text) => visibility.shows(text))) return;
  throw new ForbiddenError(`${subject} uses a source that this key has no right to.`);
}

/** Changes go through the `whole` engine, which also knows the hidden programs that they could break. */
export function restrictedPrograms(whole: Programs, own: Programs, getVisibility: GetVisibility): Programs {
  /** The store's own message would suggest the names of hidden programs. */
  async function shown(name: string, read: () => Promise<SavedProgram[]>): Promise<[SavedProgram, ...SavedProgram[]]> {
    const visibility = await getVisibility();
    const [first, ...others] = (await orNone(read())).filter((saved) => visibility.shows(saved));
    if (!first) throw new NotFoundError(`There is no such version of a saved program ${programName(name)}.`);
    return [first, ...others];
  }
  const get: Programs["get"] = async (name, version) =>
    (await shown(name, async () => [await own.get(name, version)]))[0];
  const ensureChangeable = async (name: string): Promise<void> =>
    refuseHidden(await getVisibility(), await orNone(whole.versions(name)), `The saved program ${programName(name)}`);

  return {
    get,
    versions: (name) => shown(name, () => own.versions(name)),
    async list() {
      const visibility = await getVisibility();
      return (await own.list()).filter((saved) => visibility.shows(saved));
    },
    async run(name, options = {}) {
      const { version, publishedVersion } = await get(name, options.version);
      // Another version may be published in between.
      return own.run(name, publishedVersion === null ? options : { ...options, version });
    },
    async save(name, definition) {
      refuseHidden(await getVisibility(), [definition], "The program");
      await ensureChangeable(name);
      return whole.save(name, definition);
    },
    async publish(name, version, base) {
      await ensureChangeable(name);
      await get(name, version ?? undefined);
      return whole.publish(name, version, base);
    },
    async delete(name, base) {
      await ensureChangeable(name);
      return whole.delete(name, base);
    },
  };
}

function orNone(reading: Promise<SavedProgram[]>): Promise<SavedProgram[]> {
  return reading.catch((error: unknown) => {
    if (error instanceof NotFoundError) return [];
    throw error;
  });
}

export function restrictedExamples(whole: Examples, own: Examples, getVisibility: GetVisibility): Examples {
  const list: Examples["list"] = async (options) => {
    const visibility = await getVisibility();
    return (await own.list(options)).filter((example) => visibility.shows(example));
  };
  async function ensureChangeable(ids: readonly string[], added: readonly ProgramText[], namespace?: string) {
    const visibility = await getVisibility();
    refuseHidden(visibility, added, "The example");
    const wanted = new Set(ids.map((id) => id.trim().replace(/\r\n?/g, "\n")));
    const replaced = (await whole.list({ namespace })).filter(({ id }) => wanted.has(id));
    refuseHidden(visibility, replaced, "The stored example with that id");
  }

  return {
    ...own,
    list,
    export: async (options) => examplesToText(await list(options)),
    async search(question, options) {
      const visibility = await getVisibility();
      return (await own.search(question, options)).filter(({ example }) => visibility.shows(example));
    },
    async namespaces() {
      const all = await own.namespaces();
      const lists = await Promise.all(all.map((namespace) => list({ namespace })));
      return all.filter((_, index) => lists[index]?.length);
    },
    async calling(name) {
      const visibility = await getVisibility();
      return (await own.calling(name)).filter((example) => visibility.shows(example));
    },
    async preview(example) {
      await ensureChangeable([example.id ?? example.question], [example], example.namespace);
      return own.preview(example);
    },
    async upsert(example, base) {
      await ensureChangeable([example.id ?? example.question], [example], example.namespace);
      return own.upsert(example, base);
    },
    async keep(question, result, options) {
      await ensureChangeable([question], [{ program: result.program }], options?.namespace);
      return own.keep(question, result, options);
    },
    async import(text, options) {
      const added = examplesFromText(text).map(({ example }) => example);
      const ids = added.map(({ id, question }) => id ?? question);
      await ensureChangeable(ids, added, options?.namespace);
      return own.import(text, options);
    },
    async delete(id, options) {
      await ensureChangeable([id], [], options?.namespace);
      return own.delete(id, options);
    },
  };
}

export function restrictedStore(store: WholeStore, getVisibility: GetVisibility): WholeStore {
  async function refuse(): Promise<never> {
    throw new ForbiddenError("Only a key with a right to every source can move the whole store.");
  }
  async function deleted(): ReturnType<WholeStore["deleted"]> {
    const visibility = await getVisibility();
    const all = await store.deleted();
    return all.filter(({ program, example }) =>
      (example ? [example] : (program?.versions ?? [])).every((text) => visibility.shows(text)),
    );
  }
  const isShown = async (id: string): Promise<boolean> => (await deleted()).some((item) => item.id === id);

  return {
    export: refuse,
    import: refuse,
    deleted,
    async restore(id, options) {
      if (!(await isShown(id))) throw new NotFoundError("No deleted program or example has that id.");
      // What has the name now may be hidden from this key.
      if (options?.onConflict === "replace") throw new ForbiddenError("This key must delete what has that name first.");
      return store.restore(id, options);
    },
    purge: async (id) => (await isShown(id)) && store.purge(id),
  };
}
