import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { validate } from "../options.ts";
import { NotFoundError } from "../runtime/errors.ts";
import type { Query } from "../store/database.ts";
import { DELETED_FORMAT, type DeletedRow, deletedRows, removeDeleted } from "../store/deleted-rows.ts";
import { exampleChanges } from "../store/example-rows.ts";
import { addVersion, allVersions, everyVersion } from "../store/program-rows.ts";
import { type OnConflict, onConflictFields, refuseConflicts } from "./conflict.ts";
import { contentsSchema, type DeletedItem, type ImportReport, type StoreContents } from "./contents.ts";
import { compareExamples, conflictingExamples, writeExamples } from "./example-changes.ts";
import { discardProgram, historiesOf, refuseBrokenCallers, rowsOf } from "./program-changes.ts";
import { type Published, publishedPrograms } from "./published.ts";

/** The store as a whole. By default `import` and `restore` refuse to replace anything. */
export interface WholeStore {
  /** Every version of every program, and the examples of every namespace. */
  export(): Promise<StoreContents>;
  /** Takes in all of an export, or none of it. */
  import(contents: StoreContents, options?: OnConflict): Promise<ImportReport>;
  /** What was deleted or replaced in the last 30 days, newest first. */
  deleted(): Promise<DeletedItem[]>;
  restore(id: string, options?: OnConflict): Promise<ImportReport>;
  /** Erases a deleted item for good. Resolves to whether there was one. */
  purge(id: string): Promise<boolean>;
}

export const conflictOptions = z.strictObject(onConflictFields);

const itemOf = ({ id, deleted_at, body }: DeletedRow): DeletedItem => ({
  id,
  deletedAt: deleted_at,
  ...JSON.parse(body),
});

function noSuchItem(): never {
  throw new NotFoundError("No deleted program or example has that id.");
}

export function manageStore(published: Published): WholeStore {
  const { store } = published;

  /** Nothing has to check: the engine that moves a store may lack the steps and tables of those that serve it. */
  async function takeIn(
    query: Query,
    revision: number,
    contents: Pick<StoreContents, "programs" | "examples">,
    { onConflict = "refuse" }: OnConflict,
  ): Promise<ImportReport> {
    const programs = [];
    for (const history of contents.programs) {
      const rows = rowsOf(history);
      const stored = historiesOf(await allVersions(query, history.name));
      if (!isDeepStrictEqual(stored, historiesOf(rows)))
        programs.push({ name: history.name, rows, replaces: stored[0] });
    }
    const examples = (await compareExamples(query, contents.examples)).filter(({ isStored }) => !isStored);
    const conflicts = [...programs.flatMap(({ replaces }) => replaces?.name ?? []), ...conflictingExamples(examples)];
    if (onConflict === "refuse") refuseConflicts(conflicts);
    const isTaken = ({ replaces }: { replaces?: object }): boolean => !replaces || onConflict === "replace";

    const before = published.link(await publishedPrograms(query));
    const names = new Set<string>();
    for (const { name, rows, replaces } of programs.filter(isTaken)) {
      if (replaces) await discardProgram(query, revision, name);
      for (const row of rows) await addVersion(query, row);
      names.add(name);
    }
    const after = published.link(await publishedPrograms(query));
    refuseBrokenCallers(before, after, names);
    await writeExamples(query, revision, examples.filter(isTaken));
    const warnings = [...names].flatMap((name) => {
      if (!published.mayName(name)) return `${name} is also the name of a step, which comes first.`;
      const fault = after.faults.get(name)?.[0];
      return fault ? `${name} does not check here. ${fault}` : [];
    });
    const skipped = onConflict === "skip" ? conflicts.length : 0;
    return { programs: names.size, examples: examples.filter(isTaken).length, skipped, warnings };
  }

  const deleted = (id?: string): Promise<DeletedItem[]> =>
    store.read(async (query, { format }) =>
      format < DELETED_FORMAT ? [] : (await deletedRows(query, id)).map(itemOf),
    );
  const exists = async (id: string): Promise<boolean> => (await deleted(validate(z.string(), id, "id"))).length > 0;

  return {
    export: () =>
      store.read(async (query) => ({
        steplineStore: 1,
        programs: historiesOf(await everyVersion(query)),
        examples: (await exampleChanges(query, 0)).flatMap(({ example }) => example ?? []),
      })),
    async import(given, options = {}) {
      const contents = validate(contentsSchema, given, "contents") as StoreContents;
      validate(conflictOptions, options, "options");
      return published.write((query, revision) => takeIn(query, revision, contents, options));
    },
    deleted: () => deleted(),
    async restore(id, options = {}) {
      validate(conflictOptions, options, "options");
      if (!(await exists(id))) noSuchItem();
      return published.write(async (query, revision) => {
        const { program, example } = itemOf((await deletedRows(query, id))[0] ?? noSuchItem());
        const contents = { programs: program ? [program] : [], examples: example ? [example] : [] };
        const report = await takeIn(query, revision, contents, options);
        if (report.skipped === 0) await removeDeleted(query, id);
        return report;
      });
    },
    async purge(id) {
      if (!(await exists(id))) return false;
      await store.write((query) => removeDeleted(query, id));
      return true;
    },
  };
}
