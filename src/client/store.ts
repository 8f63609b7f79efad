import type { NewExample } from "../prompts/examples.ts";
import type { Result } from "../runtime/results/result.ts";
import type { StoredExample } from "../runtime/steps/step.ts";
import type { Json } from "../runtime/values/table.ts";
import type { ExampleBase, OnConflict, ProgramBase } from "../saved/conflict.ts";
import type { DeletedItem, ImportReport, StoreContents } from "../saved/contents.ts";
import type { ProgramDefinition, SavedProgram } from "../saved/definition.ts";
import type { ExamplePreview } from "../saved/examples.ts";
import type { RunOptions } from "./types.ts";

type InNamespace = { readonly namespace?: string };
type CallOptions = Omit<RunOptions, "variables"> & {
  readonly arguments?: Readonly<Record<string, Json>>;
  readonly version?: number;
};
type Match = { readonly example: StoredExample; readonly score: number };

/** `engine.programs`, over HTTP. */
export interface Programs {
  list(): Promise<SavedProgram[]>;
  /** By default the published version, or else the latest. */
  get(name: string, version?: number): Promise<SavedProgram>;
  /** Newest first. */
  versions(name: string): Promise<SavedProgram[]>;
  /** Adds a version. A program's first is published and later ones are not, unless `publish` says otherwise. */
  save(
    name: string,
    definition: ProgramDefinition & ProgramBase & { readonly publish?: boolean },
  ): Promise<SavedProgram>;
  publish(name: string, version: number | null, base?: ProgramBase): Promise<SavedProgram>;
  delete(name: string, base?: Pick<ProgramBase, "baseVersion">): Promise<boolean>;
  run(name: string, options?: CallOptions): Promise<Result>;
}

/** `engine.examples`, over HTTP. */
export interface Examples {
  list(
    options?: InNamespace & { readonly offset?: number; readonly limit?: number },
  ): Promise<{ examples: StoredExample[]; total: number; namespaces: string[] }>;
  search(question: string, options?: InNamespace & { readonly limit?: number }): Promise<Match[]>;
  upsert(example: NewExample, base?: ExampleBase): Promise<StoredExample>;
  /** What storing an example would do. Nothing is written. */
  preview(example: NewExample): Promise<ExamplePreview>;
  /** The stored examples, of every namespace, that call a saved program. */
  calling(name: string): Promise<StoredExample[]>;
  /** Stores a good run as the example for its question. Of `tables`, only the headers are kept. */
  keep(
    question: string,
    result: Pick<Result, "status" | "program">,
    options?: InNamespace & ExampleBase & Pick<RunOptions, "tables">,
  ): Promise<StoredExample>;
  delete(id: string, options?: InNamespace & { readonly baseProgram?: string }): Promise<boolean>;
  /** Takes `Question:` / `Program:` text, and gives how many examples it held. */
  import(text: string, options?: InNamespace & OnConflict): Promise<number>;
  export(options?: InNamespace): Promise<string>;
}

/** `engine.store`, over HTTP. */
export interface WholeStore {
  export(): Promise<StoreContents>;
  import(contents: StoreContents, options?: OnConflict): Promise<ImportReport>;
  deleted(): Promise<DeletedItem[]>;
  restore(id: string, options?: OnConflict): Promise<ImportReport>;
  purge(id: string): Promise<boolean>;
}

interface Transport {
  request<Reply>(method: string, path: string, body?: object): Promise<Reply>;
  text(path: string): Promise<string>;
  answer(path: string, subject: object, options?: RunOptions): Promise<Result>;
}

function query(fields: Readonly<Record<string, string | number | undefined>> = {}): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return given.map(([name, value = ""], index) => `${index ? "&" : "?"}${name}=${encodeURIComponent(value)}`).join("");
}

export function storeClient({ request, text, answer }: Transport): {
  programs: Programs;
  examples: Examples;
  store: WholeStore;
} {
  const field = async <Value>(name: string, ...call: Parameters<typeof request>): Promise<Value> =>
    (await request<Record<string, Value>>(...call))[name] as Value;
  const program = (name: string): string => `/v1/programs/${encodeURIComponent(name)}`;
  const examples = "/v1/examples";
  return {
    programs: {
      list: () => field("programs", "GET", "/v1/programs"),
      get: (name, version) => request("GET", program(name) + query({ version })),
      versions: (name) => field("versions", "GET", `${program(name)}/versions`),
      save: (name, definition) => request("POST", `${program(name)}/versions`, definition),
      publish: (name, version, base) => request("PUT", `${program(name)}/published`, { version, ...base }),
      delete: (name, base) => field("deleted", "DELETE", program(name) + query(base)),
      run: (name, options) => answer(`${program(name)}/run`, {}, options),
    },
    examples: {
      list: (options) => request("GET", examples + query(options)),
      search: (question, options) => field("matches", "POST", `${examples}/search`, { question, ...options }),
      upsert: (example, base) => request("POST", examples, { ...example, ...base }),
      preview: (example) => request("POST", `${examples}/preview`, example),
      calling: (name) => field("examples", "GET", `${program(name)}/examples`),
      keep: (question, { status, program }, options) =>
        request("POST", `${examples}/keep`, { question, result: { status, program }, ...options }),
      delete: (id, options) => field("deleted", "DELETE", examples + query({ id, ...options })),
      import: (text, options) => field("imported", "POST", `${examples}/import`, { text, ...options }),
      export: (options) => text(`${examples}/export${query(options)}`),
    },
    store: {
      export: () => request("GET", "/v1/store/export"),
      import: (contents, options) => request("POST", "/v1/store/import", { contents, ...options }),
      deleted: () => field("items", "GET", "/v1/store/deleted"),
      restore: (id, options) => request("POST", "/v1/store/restore", { id, ...options }),
      purge: (id) => field("deleted", "DELETE", `/v1/store/deleted${query({ id })}`),
    },
  };
}
