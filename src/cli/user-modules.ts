import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { EngineOptions } from "../config.ts";
import type { TableInput } from "../options.ts";
import type { McpServerInput } from "../providers/mcp/server-input.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import { once } from "../runtime/once.ts";
import type { Step } from "../runtime/steps/step.ts";

const CONFIG_FILE = "stepline.config.ts";

/** `stepline` is the running copy: no install is needed, and there is one `Table` and one `StepError`. */
const loader = once(async () => {
  const [{ createJiti }, stepline, kit] = await Promise.all([
    import("jiti"),
    import("../index.ts"),
    import("../kit/index.ts"),
  ]);
  const virtualModules = { stepline, "stepline/kit": kit };
  return createJiti(import.meta.url, { virtualModules, fsCache: false, interopDefault: false });
});

export async function importModule(file: string): Promise<Record<string, unknown>> {
  const filename = resolve(file);
  try {
    const [source, jiti] = await Promise.all([readFile(filename, "utf8"), loader()]);
    // Left to itself, jiti hands a JavaScript module to Node, which knows nothing of the running copy.
    return Object(await jiti.evalModule(source, { filename, async: true, forceTranspile: true }));
  } catch (error) {
    throw new OptionsError(`Cannot load ${file}: ${messageOf(error).replace(/\nRequire stack:.*/s, "")}`);
  }
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The steps that a module exports, singly or in lists. Incomplete ones are included, so that the registry reports them. */
export async function importSteps(file: string): Promise<Step[]> {
  const looksLikeStep = (value: unknown): value is Step =>
    isObject(value) && ["name", "summary", "input", "output", "run"].filter((part) => part in value).length >= 3;
  const steps = new Set(
    Object.values(await importModule(file))
      .flat()
      .filter(looksLikeStep),
  );
  if (steps.size === 0) throw new OptionsError(`${file} exports no step. Export what defineStep returns.`);
  return [...steps];
}

/** The options in the named file, or else in the working folder's own. `false` reads none. */
export async function importConfig(named: string | false | undefined): Promise<EngineOptions> {
  const file = named ?? (existsSync(CONFIG_FILE) && CONFIG_FILE);
  if (file === false) return {};
  const { default: options } = await importModule(file);
  if (!isObject(options) || "run" in options) {
    throw new OptionsError(`${file} must export the engine's options, as in: export default { steps: [weather] }`);
  }
  const besideFile = (table: TableInput): TableInput =>
    isObject(table) && "path" in table && typeof table.path === "string"
      ? { ...table, path: resolve(dirname(file), table.path) }
      : table;
  // An MCP client starts Stepline in a folder of its own choosing, from which a server's script would not be found.
  const startedBesideFile = (server: McpServerInput): McpServerInput =>
    isObject(server) && "command" in server && typeof (server.cwd ?? "") === "string"
      ? { ...server, cwd: resolve(dirname(file), server.cwd ?? "") }
      : server;
  // These are merged with the flags before the engine validates them, so their outer shape is checked here.
  const { steps = [], places = [], tables = {}, sources = {}, limits = {}, store }: EngineOptions = options;
  const { endpoints = {}, mcpServers = {} }: EngineOptions = options;
  if (![steps, places].every(Array.isArray) || ![tables, sources, limits, endpoints, mcpServers].every(isObject)) {
    throw new OptionsError(
      `In ${file}, steps and places must be lists, and tables, sources, limits, endpoints and mcpServers objects.`,
    );
  }
  return {
    ...options,
    store: typeof store === "string" && /^(?!\w{2,}:)[^:]/.test(store) ? resolve(dirname(file), store) : store,
    places: places.map(besideFile),
    ...(typeof options.region === "string" && { region: resolve(dirname(file), options.region) }),
    tables: Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, besideFile(table)])),
    mcpServers: Object.fromEntries(Object.entries(mcpServers).map(([name, one]) => [name, startedBesideFile(one)])),
  };
}

/** Adds the flags' steps, tables, sources and places to the file's. Any other flag that is given takes the file's place. */
export function overConfig(config: EngineOptions, flags: EngineOptions): EngineOptions {
  const given = <T extends object>(values: T | undefined): Partial<T> =>
    Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
  return {
    ...config,
    ...given(flags),
    steps: [...(config.steps ?? []), ...(flags.steps ?? [])],
    places: [...(config.places ?? []), ...(flags.places ?? [])],
    ...(flags.examples && { examples: [...(config.examples ?? []), ...flags.examples] }),
    tables: { ...config.tables, ...flags.tables },
    sources: { ...config.sources, ...flags.sources },
    limits: { ...config.limits, ...given(flags.limits) },
  };
}
