import { z } from "zod";
import { runFields, validate } from "../options.ts";
import { suggest } from "../runtime/checking/suggest.ts";
import { NotFoundError, OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import type { Query } from "../store/database.ts";
import { addVersion, allVersions, oneVersion, removeProgram, setPublished } from "../store/program-rows.ts";
import { type CallOptions, callOptionsSchema, callProgram, type StartRun } from "./call.ts";
import {
  definitionFields,
  type ProgramDefinition,
  type ProgramParameter,
  programName,
  type SavedProgram,
  versionSchema,
} from "./definition.ts";
import { typed } from "./parameters.ts";
import { currentPrograms, fromRow, type Published, publishedPrograms } from "./published.ts";

/** Programs kept under a name. A published one is also a step. */
export interface Programs {
  /** Adds a version. A program's first is published and later ones are not, unless `publish` says otherwise. */
  save(name: string, definition: ProgramDefinition & { readonly publish?: boolean }): Promise<SavedProgram>;
  /** Makes a version the one that runs, or with `null`, none. Rejects a change that would break a caller. */
  publish(name: string, version: number | null): Promise<SavedProgram>;
  /** Deletes every version. Resolves to whether there was such a program. */
  delete(name: string): Promise<boolean>;
  /** For each program its published version, or else its latest. */
  list(): Promise<SavedProgram[]>;
  /** By default the published version, or else the latest. */
  get(name: string, version?: number): Promise<SavedProgram>;
  /** Newest first. */
  versions(name: string): Promise<SavedProgram[]>;
  /** Runs the published version, or the one named, with no planning. */
  run(name: string, options?: CallOptions): Promise<Result>;
}

export const saveSchema = z.strictObject({ ...definitionFields, publish: z.boolean().optional() });

async function notFound(query: Query, name: string, version?: number): Promise<never> {
  const names = (await currentPrograms(query)).map((saved) => saved.name);
  if (names.includes(name)) throw new NotFoundError(`${name} has no version ${version}.`);
  throw new NotFoundError(`There is no saved program ${name}. ${(names[0] && suggest(name, names)) ?? ""}`.trim());
}

async function find(query: Query, name: string, version?: number): Promise<SavedProgram> {
  return fromRow((await oneVersion(query, name, version)) ?? (await notFound(query, name, version)));
}

function withTypedDefault(parameter: ProgramParameter): ProgramParameter {
  const { name, type, default: fallback } = parameter;
  if (fallback === undefined || fallback === null) return parameter;
  if (type === "table") throw new OptionsError(`${name} is a table, whose only default is null.`);
  validate(runFields.variables, { default: fallback }, name);
  return { ...parameter, default: typed(parameter, fallback) as typeof fallback };
}

export function managePrograms(published: Published, start: StartRun): Programs {
  const { store } = published;

  /** Refuses to put `next` in the place of the program `name`, unless it checks and its callers still do. */
  async function checkChange(query: Query, name: string, next?: SavedProgram, isDraft = false): Promise<void> {
    if (next && published.base.registry.has(name)) throw new OptionsError(`${name} is already the name of a step.`);
    const before = await publishedPrograms(query);
    const others = before.filter((saved) => saved.name !== name);
    const { faults, cycle } = published.link(next ? [next, ...others] : others);
    const own = cycle ? [cycle] : (faults.get(name) ?? []);
    if (own.length > 0) throw new OptionsError(`${name} does not check. ${own.slice(0, 5).join(" ")}`);
    if (isDraft) return;

    // A caller may already fail to check here, if it needs a table that only the servers have.
    const earlier = published.link(before).faults;
    for (const [caller, now] of faults) {
      const withoutHint = (fault: string): string => fault.replace(/\. .*/s, ".");
      const fresh = now.find((fault) => !earlier.get(caller)?.map(withoutHint).includes(withoutHint(fault)));
      if (fresh) throw new OptionsError(`That would break the published program ${caller}. ${fresh}`);
    }
  }

  /** Checks run inside the write, so that two servers cannot each publish one half of a cycle. */
  async function change<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const result = await store.write(work);
    await published.current();
    return result;
  }

  async function get(name: string, version?: number): Promise<SavedProgram> {
    validate(versionSchema.optional(), version, "version");
    return store.read((query) => find(query, programName(name), version));
  }

  return {
    async save(given, definition) {
      const name = programName(given);
      const { program, summary = "", parameters = [], publish } = validate(saveSchema, definition, "definition");
      const body = JSON.stringify({
        summary,
        parameters: (parameters as ProgramParameter[]).map(withTypedDefault),
        program,
      });
      const prepare = async (query: Query) => {
        const current = await oneVersion(query, name);
        const version = (current?.latest ?? 0) + 1;
        const isDraft = !(publish ?? version === 1);
        const saved_at = new Date().toISOString();
        const live = isDraft ? (current?.published ?? null) : version;
        const row = { name, version, saved_at, body, latest: version, published: live };
        await checkChange(query, name, fromRow(row), isDraft);
        return row;
      };
      // Tried first without the lock, so that a refused save creates no store.
      await store.read(prepare);
      return change(async (query) => {
        const row = await prepare(query);
        await addVersion(query, row);
        return fromRow(row);
      });
    },
    async publish(given, version) {
      validate(versionSchema.nullable(), version, "version");
      const { name } = await get(given, version ?? undefined);
      return change(async (query) => {
        const saved = await find(query, name, version ?? undefined);
        await checkChange(query, name, version === null ? undefined : saved);
        await setPublished(query, name, version);
        return find(query, name);
      });
    },
    async delete(given) {
      const name = programName(given);
      if (!(await store.read((query) => oneVersion(query, name)))) return false;
      return change(async (query) => {
        if (!(await oneVersion(query, name))) return false;
        await checkChange(query, name);
        await removeProgram(query, name);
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
