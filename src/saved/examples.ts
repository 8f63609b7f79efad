import { z } from "zod";
import { askFields, questionSchema, type RunOptions, runOptionsSchema, type TableInput, validate } from "../options.ts";
import type { Reach } from "../planners/reuse/reach.ts";
import { type NewExample, storable } from "../prompts/examples.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import type { ScoredExample, StoredExample } from "../runtime/steps/step.ts";
import type { Table } from "../runtime/values/table.ts";
import { addDeleted } from "../store/deleted-rows.ts";
import { findExamples, removeExample } from "../store/example-rows.ts";
import {
  checkExampleBase,
  type ExampleBase,
  exampleBaseFields,
  type OnConflict,
  onConflictFields,
  refuseConflicts,
} from "./conflict.ts";
import { programName } from "./definition.ts";
import type { ExampleCache } from "./example-cache.ts";
import { compareExamples, conflictingExamples, writeExamples } from "./example-changes.ts";
import { examplesFromText, examplesToText } from "./example-text.ts";
import { stepsCalledBy } from "./link.ts";
import type { Proposal } from "./propose-programs.ts";
import type { Published } from "./published.ts";

interface InNamespace {
  /** Without one, the examples that serve every namespace. */
  readonly namespace?: string;
}

export interface ExamplePreview extends Reach {
  /** The stored example that has its namespace and id. */
  readonly replaces: StoredExample | null;
}

/** The examples that a model may be shown. Whatever adds one rejects it if its program does not check. */
export interface Examples {
  upsert(example: NewExample, base?: ExampleBase): Promise<StoredExample>;
  /** What storing an example would do. Nothing is written. */
  preview(example: NewExample): Promise<ExamplePreview>;
  /** Stores a run whose status was `ok` as the example for its question. `tables` and `variables` are that run's. */
  keep(
    question: string,
    result: Pick<Result, "status" | "program">,
    options?: InNamespace & ExampleBase & Pick<RunOptions, "tables" | "variables">,
  ): Promise<StoredExample>;
  /** Resolves to whether there was such a stored example. */
  delete(id: string, options?: InNamespace & ExampleBase): Promise<boolean>;
  /** One namespace's stored examples, in the order of their last change. */
  list(options?: InNamespace): Promise<StoredExample[]>;
  /** The namespaces that have stored examples. */
  namespaces(): Promise<string[]>;
  /** The stored examples, of every namespace, that call a saved program. */
  calling(name: string): Promise<StoredExample[]>;
  /** The nearest among a namespace's examples, the shared ones and the steps' own. */
  search(question: string, options?: InNamespace & { readonly limit?: number }): Promise<ScoredExample[]>;
  /** Upserts every example of a `Question:` / `Program:` text, or none. Resolves to how many, less any skipped. */
  import(text: string, options?: InNamespace & OnConflict): Promise<number>;
  export(options?: InNamespace): Promise<string>;
  /** Proposes programs to save, from sequences of lines that recur in at least `minCount` stored examples. */
  mine(options?: InNamespace & { readonly minCount?: number }): Promise<Proposal[]>;
}

/** Reads a call's tables, and adds those that every call sees. */
export type ReadTables = (inputs: Readonly<Record<string, TableInput>>) => Promise<ReadonlyMap<string, Table>>;

export const inNamespace = z.strictObject({ namespace: askFields.namespace });
export const searchOptions = inNamespace.extend({ limit: z.int().min(1).max(1_000).optional() });
export const keptResult = z.looseObject({ status: z.string(), program: z.string() });
const baseOptions = z.strictObject(exampleBaseFields);
const deleteOptions = inNamespace.extend(exampleBaseFields);
export const importOptions = inNamespace.extend(onConflictFields);
const keepOptions = deleteOptions.extend(runOptionsSchema.pick({ tables: true, variables: true }).shape);
const mineOptions = inNamespace.extend({ minCount: z.int().min(2).optional() });

export function manageExamples(
  published: Published,
  exampleCache: ExampleCache,
  readTables: ReadTables,
  reuses: boolean,
): Examples {
  const { store } = published;

  async function upsert(
    example: NewExample,
    base: ExampleBase,
    tables = published.tables,
    variables?: string[],
  ): Promise<StoredExample> {
    const stored = storable(example, (await published.refresh()).registry, tables, variables);
    await store.write(async (query, revision) => {
      const changes = await compareExamples(query, [stored]);
      // A write that is sent again finds its own work.
      for (const { replaces, isStored } of changes) if (!isStored) checkExampleBase(stored.id, replaces, base);
      await writeExamples(query, revision, changes);
    });
    return stored;
  }

  async function list(options: InNamespace = {}): Promise<StoredExample[]> {
    const { namespace } = validate(inNamespace, options, "options");
    return (await exampleCache.stored()).filter((example) => example.namespace === namespace);
  }

  return {
    upsert: async (example, base = {}) => upsert(example, validate(baseOptions, base, "base")),
    async preview(example) {
      const [{ reachOf }, { registry }] = await Promise.all([
        import("../planners/reuse/reach.ts"),
        published.refresh(),
      ]);
      const stored = storable(example, registry, published.tables);
      const [replaces = null] = await store.read((query) => findExamples(query, [stored]));
      return { ...reachOf(stored, registry), ...(!reuses && { shape: null }), replaces };
    },
    async keep(question, result, options = {}) {
      validate(keepOptions, options, "options");
      const { status, program } = validate(keptResult, result, "result");
      if (status !== "ok")
        throw new OptionsError(`Only a run whose status is ok can be kept; this one's is ${status}.`);
      const { namespace, baseProgram, tables = {}, variables = {} } = options;
      const names = Object.keys(variables).map((name) => name.normalize("NFKC"));
      return upsert({ question, program, namespace }, { baseProgram }, await readTables(tables), names);
    },
    async delete(id, options = {}) {
      const { namespace, ...base } = validate(deleteOptions, options, "options");
      const wanted = { id: validate(z.string().trim(), id, "id"), namespace };
      if (!(await store.read((query) => findExamples(query, [wanted])))[0]) return false;
      return store.write(async (query, revision) => {
        const [example] = await findExamples(query, [wanted]);
        if (!example) return false;
        checkExampleBase(example.id, example, base);
        await addDeleted(query, revision, [{ example }]);
        await removeExample(query, revision, example);
        return true;
      });
    },
    async calling(given) {
      const name = programName(given);
      const mentioning = (await exampleCache.stored()).filter(({ program }) =>
        program.normalize("NFKC").includes(name),
      );
      return mentioning.filter(({ program }) => stepsCalledBy(program).includes(name));
    },
    list,
    namespaces: async () =>
      [...new Set((await exampleCache.stored()).flatMap(({ namespace }) => namespace ?? []))].sort(),
    async search(question, options = {}) {
      validate(questionSchema, question, "question");
      const { namespace, limit = 5 } = validate(searchOptions, options, "options");
      await exampleCache.refresh();
      return (await exampleCache.library()).search(question, { namespace, limit });
    },
    async import(text, options = {}) {
      const { namespace, onConflict = "replace" } = validate(importOptions, options, "options");
      const { registry } = await published.refresh();
      const lines = new Map<string, number>();
      const examples = examplesFromText(validate(z.string(), text, "text")).map(({ line, example }) => {
        try {
          const stored = storable({ ...example, namespace }, registry, published.tables);
          const twin = lines.get(stored.id);
          if (twin) throw new OptionsError(`It would replace the one on line ${twin}: give one of them an "Id:".`);
          lines.set(stored.id, line);
          return stored;
        } catch (error) {
          if (!(error instanceof OptionsError)) throw error;
          throw new OptionsError(`Nothing was imported, because of the example on line ${line}. ${error.message}`);
        }
      });
      if (examples.length === 0) return 0;
      return store.write(async (query, revision) => {
        const changes = await compareExamples(query, examples);
        if (onConflict === "refuse") refuseConflicts(conflictingExamples(changes));
        const taken = changes.filter(({ replaces }) => !replaces || onConflict === "replace");
        await writeExamples(query, revision, taken);
        return taken.length;
      });
    },
    export: async (options) => examplesToText(await list(options)),
    async mine(options = {}) {
      const { namespace, minCount = 3 } = validate(mineOptions, options, "options");
      const [{ proposePrograms }, examples] = await Promise.all([import("./propose-programs.ts"), list({ namespace })]);
      return proposePrograms(examples, (await published.refresh()).registry, minCount);
    },
  };
}
