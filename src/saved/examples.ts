import { z } from "zod";
import { askFields, questionSchema, type RunOptions, runOptionsSchema, type TableInput, validate } from "../options.ts";
import { type NewExample, storable } from "../prompts/examples.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import type { ScoredExample, StoredExample } from "../runtime/steps/step.ts";
import type { Table } from "../runtime/values/table.ts";
import { hasExample, putExamples, removeExample } from "../store/example-rows.ts";
import type { ExampleCache } from "./example-cache.ts";
import { examplesFromText, examplesToText } from "./example-text.ts";
import type { Proposal } from "./propose-programs.ts";
import type { Published } from "./published.ts";

interface InNamespace {
  /** Without one, the examples that serve every namespace. */
  readonly namespace?: string;
}

/** The examples that a model may be shown. Whatever adds one rejects it if its program does not check. */
export interface Examples {
  upsert(example: NewExample): Promise<StoredExample>;
  /** Stores a run whose status was `ok` as the example for its question. `tables` and `variables` are that run's. */
  keep(
    question: string,
    result: Pick<Result, "status" | "program">,
    options?: InNamespace & Pick<RunOptions, "tables" | "variables">,
  ): Promise<StoredExample>;
  /** Resolves to whether there was such a stored example. */
  delete(id: string, options?: InNamespace): Promise<boolean>;
  /** One namespace's stored examples, in the order of their last change. */
  list(options?: InNamespace): Promise<StoredExample[]>;
  /** The namespaces that have stored examples. */
  namespaces(): Promise<string[]>;
  /** The nearest among a namespace's examples, the shared ones and the steps' own. */
  search(question: string, options?: InNamespace & { readonly limit?: number }): Promise<ScoredExample[]>;
  /** Upserts every example of a `Question:` / `Program:` text, or none. Resolves to how many there were. */
  import(text: string, options?: InNamespace): Promise<number>;
  export(options?: InNamespace): Promise<string>;
  /** Proposes programs to save, from sequences of lines that recur in at least `minCount` stored examples. */
  mine(options?: InNamespace & { readonly minCount?: number }): Promise<Proposal[]>;
}

/** Reads a call's tables, and adds those that every call sees. */
export type ReadTables = (inputs: Readonly<Record<string, TableInput>>) => Promise<ReadonlyMap<string, Table>>;

export const inNamespace = z.strictObject({ namespace: askFields.namespace });
export const searchOptions = inNamespace.extend({ limit: z.int().min(1).max(1_000).optional() });
export const keptResult = z.looseObject({ status: z.string(), program: z.string() });
const keepOptions = inNamespace.extend(runOptionsSchema.pick({ tables: true, variables: true }).shape);
const mineOptions = inNamespace.extend({ minCount: z.int().min(2).optional() });

export function manageExamples(published: Published, exampleCache: ExampleCache, readTables: ReadTables): Examples {
  const { store } = published;
  const put = (examples: readonly StoredExample[]): Promise<void> =>
    store.write((query, revision) => putExamples(query, revision, examples));

  async function upsert(example: NewExample, tables = published.tables, variables?: string[]): Promise<StoredExample> {
    const stored = storable(example, (await published.refresh()).registry, tables, variables);
    await put([stored]);
    return stored;
  }

  async function list(options: InNamespace = {}): Promise<StoredExample[]> {
    const { namespace } = validate(inNamespace, options, "options");
    return (await exampleCache.stored()).filter((example) => example.namespace === namespace);
  }

  return {
    upsert: (example) => upsert(example),
    async keep(question, result, options = {}) {
      validate(keepOptions, options, "options");
      const { status, program } = validate(keptResult, result, "result");
      if (status !== "ok")
        throw new OptionsError(`Only a run whose status is ok can be kept; this one's is ${status}.`);
      const { namespace, tables = {}, variables = {} } = options;
      const names = Object.keys(variables).map((name) => name.normalize("NFKC"));
      return upsert({ question, program, namespace }, await readTables(tables), names);
    },
    async delete(id, options = {}) {
      const example = { id: validate(z.string().trim(), id, "id"), ...validate(inNamespace, options, "options") };
      if (!(await store.read((query) => hasExample(query, example)))) return false;
      return store.write((query, revision) => removeExample(query, revision, example));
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
      const { namespace } = validate(inNamespace, options, "options");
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
      if (examples.length > 0) await put(examples);
      return examples.length;
    },
    export: async (options) => examplesToText(await list(options)),
    async mine(options = {}) {
      const { namespace, minCount = 3 } = validate(mineOptions, options, "options");
      const [{ proposePrograms }, examples] = await Promise.all([import("./propose-programs.ts"), list({ namespace })]);
      return proposePrograms(examples, (await published.refresh()).registry, minCount);
    },
  };
}
