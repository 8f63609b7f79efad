import { z } from "zod";
import { validate } from "../options.ts";
import { suggest } from "../runtime/checking/suggest.ts";
import { NotFoundError, OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import type { Query } from "../store/database.ts";
import { addVersion, allVersions, oneVersion, setPublished } from "../store/program-rows.ts";
import type { Revisions } from "../store/store.ts";
import { type CallOptions, callOptionsSchema, callProgram, type StartRun } from "./call.ts";
import { checkProgramBase, type ProgramBase, programBaseFields } from "./conflict.ts";
import {
  definitionFields,
  type ProgramDefinition,
  programName,
  type SavedProgram,
  versionSchema,
} from "./definition.ts";
import { bodyOf, discardProgram, refuseBrokenCallers } from "./program-changes.ts";
import { byName, currentPrograms, fromRow, type Published } from "./published.ts";

/** Programs kept under a name. A published one is also a step. */
export interface Programs {
  /**
   * Adds a version. A program's first is published and later ones are not, unless `publish` says otherwise. With
   * `baseVersion`, sending the same save again gives the version that it made.
   */
  save(
    name: string,
    definition: ProgramDefinition & ProgramBase & { readonly publish?: boolean },
  ): Promise<SavedProgram>;
  /** Makes a version the one that runs, or with `null`, none. Rejects a change that would break a caller. */
  publish(name: string, version: number | null, base?: ProgramBase): Promise<SavedProgram>;
  /** Deletes every version, which `store.restore` undoes. Resolves to whether there was such a program. */
  delete(name: string, base?: Pick<ProgramBase, "baseVersion">): Promise<boolean>;
  /** For each program its published version, or else its latest. */
  list(): Promise<SavedProgram[]>;
  /** By default the published version, or else the latest. */
  get(name: string, version?: number): Promise<SavedProgram>;
  /** Newest first. */
  versions(name: string): Promise<SavedProgram[]>;
  /** Runs the published version, or the one named, with no planning. */
  run(name: string, options?: CallOptions): Promise<Result>;
}

export const saveSchema = z.strictObject({
  ...definitionFields,
  ...programBaseFields,
  publish: z.boolean().optional(),
});
export const baseSchema = z.strictObject(programBaseFields);

async function notFound(query: Query, name: string, version?: number): Promise<never> {
  const names = (await currentPrograms(query)).map((saved) => saved.name);
  if (names.includes(name)) throw new NotFoundError(`${name} has no version ${version}.`);
  throw new NotFoundError(`There is no saved program ${name}. ${(names[0] && suggest(name, names)) ?? ""}`.trim());
}

async function find(query: Query, name: string, version?: number): Promise<SavedProgram> {
  return (await findAny(query, name, version)) ?? notFound(query, name, version);
}

async function findAny(query: Query, name: string, version?: number): Promise<SavedProgram | undefined> {
  const row = await oneVersion(query, name, version);
  return row && fromRow(row);
}

export function managePrograms(published: Published, start: StartRun): Programs {
  const { store } = published;

  /** What is published once `next` takes the place of the program `name`. It must check, and its callers still must. */
  async function checkChange(query: Query, at: Revisions, name: string, next?: SavedProgram, isDraft = false) {
    if (next && !published.mayName(name)) throw new OptionsError(`${name} is already the name of a step.`);
    const before = await published.programs(query, at.programs);
    const earlier = published.link(before);
    const others = before.filter((saved) => saved.name !== name);
    const after = next ? [...others, next].sort(byName) : others;
    const linked = published.link(after);
    // A cycle is told from the program that closes it.
    const cycle = linked.cycle && published.link(next ? [next, ...others] : others).cycle;
    const own = cycle ? [cycle] : (linked.faults.get(name) ?? []);
    if (own.length > 0) throw new OptionsError(`${name} does not check. ${own.slice(0, 5).join(" ")}`);
    if (!isDraft) refuseBrokenCallers(earlier, linked, new Set([name]));
    return after;
  }

  async function get(name: string, version?: number): Promise<SavedProgram> {
    validate(versionSchema.optional(), version, "version");
    return store.read((query) => find(query, programName(name), version));
  }

  return {
    async save(given, definition) {
      const name = programName(given);
      const { publish, baseVersion, basePublished, ...fields } = validate(saveSchema, definition, "definition");
      const body = bodyOf(fields as ProgramDefinition);
      const prepare = async (query: Query, at: Revisions) => {
        const made = baseVersion === undefined ? undefined : await oneVersion(query, name, baseVersion + 1);
        if (made?.body === body && (!publish || made.published === made.version)) return { row: made, isRetry: true };
        const current = await findAny(query, name);
        checkProgramBase(name, current, { baseVersion, basePublished });
        const version = (current?.latestVersion ?? 0) + 1;
        const isDraft = !(publish ?? version === 1);
        const saved_at = new Date().toISOString();
        const live = isDraft ? (current?.publishedVersion ?? null) : version;
        const row = { name, version, saved_at, body, latest: version, published: live };
        const after = await checkChange(query, at, name, fromRow(row), isDraft);
        return { row, after: isDraft ? undefined : after };
      };
      // Tried first without the lock, so that a refused save creates no store.
      await store.read(async (query, at) => at.all > 0 || prepare(query, at));
      return published.write(async (query, _revision, at, expect) => {
        const { row, isRetry, after } = await prepare(query, at);
        if (!isRetry) await addVersion(query, row);
        if (after) expect(after);
        return fromRow(row);
      });
    },
    async publish(given, version, base = {}) {
      validate(versionSchema.nullable(), version, "version");
      validate(baseSchema, base, "base");
      const { name } = await get(given, version ?? undefined);
      return published.write(async (query, _revision, at, expect) => {
        const saved = await find(query, name, version ?? undefined);
        if (saved.publishedVersion !== version) checkProgramBase(name, saved, base);
        expect(await checkChange(query, at, name, version === null ? undefined : saved));
        await setPublished(query, name, version);
        return find(query, name);
      });
    },
    async delete(given, base = {}) {
      const name = programName(given);
      validate(baseSchema, base, "base");
      if (!(await store.read((query) => oneVersion(query, name)))) return false;
      return published.write(async (query, revision, at, expect) => {
        const current = await findAny(query, name);
        if (!current) return false;
        checkProgramBase(name, current, base);
        expect(await checkChange(query, at, name));
        await discardProgram(query, revision, name);
        return true;
      });
    },
    async list() {
      await published.refresh();
      return store.read(currentPrograms);
    },
    get,
    versions: async (given) =>
      store.read(async (query) => {
        const name = programName(given);
        const rows = await allVersions(query, name);
        return rows.length > 0 ? rows.map(fromRow) : notFound(query, name);
      }),
    async run(name, options = {}) {
      validate(callOptionsSchema, options, "options");
      const saved = await get(name, options.version);
      if (options.version === undefined && saved.publishedVersion === null) {
        throw new NotFoundError(`${saved.name} has no published version. Publish one, or name the version to run.`);
      }
      return callProgram(saved, options, published.tables, start);
    },
  };
}
