import { AsyncLocalStorage } from "node:async_hooks";
import { type Access, accessSchema, type RunOptions, validate } from "../options.ts";
import { once } from "../runtime/once.ts";
import { addUsage, removeUsageBefore } from "../store/usage-rows.ts";
import { createCore } from "./core.ts";
import type { Engine } from "./engine.ts";
import { openersIn } from "./opened-files.ts";
import type { EngineParts } from "./parts.ts";
import { Rights } from "./rights.ts";
import type { SuggestOptions } from "./suggest/options.ts";

export type { Engine };

/** Usage rows outlive their period by this long, as another server's clock may run behind. */
const KEEP_USAGE_MS = 3_600_000;

/** Makes the public engine, which hands each call to a core that has only the sources that the caller may use. */
export function assembleEngine(parts: EngineParts): Engine {
  const { store, tables } = parts.published;
  const sourceNames = parts.sources.map(({ name }) => name);
  const whole = createCore(parts);
  const restricted = new Map<string, () => Promise<Engine>>();
  const scope = new AsyncLocalStorage<{ access: Access; core: Engine } | undefined>();
  const currentCore = (): Engine => scope.getStore()?.core ?? whole;
  const rights = new Rights(() => scope.getStore()?.access);
  let nextSweep = 0;

  async function coreFor({ sources = sourceNames }: Access): Promise<Engine> {
    const allowed = sourceNames.filter((name) => sources.includes(name));
    if (allowed.length === sourceNames.length) return whole;
    const key = JSON.stringify(allowed);
    const load =
      restricted.get(key) ??
      once(async () => (await import("./restricted-engine.ts")).restrictedEngine(whole, parts, allowed));
    restricted.set(key, load);
    return load();
  }

  /** A step that calls the engine is the operator's own code, so it runs outside the caller's scope. */
  const unscoped = <T>(work: () => T): T => (scope.getStore() ? scope.run(undefined, work) : work());

  function dispatch<Options extends RunOptions, T extends object>(
    method: (core: Engine) => (text: string, options?: Options) => Promise<T>,
  ): (text: string, options?: Options) => Promise<T> {
    return rights.grant(async (text, options?: Options) => {
      const access = options?.access;
      if (!access) return method(whole)(text, options);
      validate(accessSchema, access, "access");
      const core = await coreFor(access);
      return unscoped(() => method(core)(text, options));
    });
  }

  /** The same methods, each looked up on the current core when it is called. */
  function delegate<Name extends "programs" | "examples" | "store">(name: Name): Engine[Name] {
    const methods = Object.keys(whole[name]).map((method) => [
      method,
      (...given: unknown[]) => Reflect.get(currentCore()[name] as object, method)(...given),
    ]);
    return Object.fromEntries(methods);
  }

  return {
    ask: dispatch((core) => core.ask),
    run: dispatch((core) => core.run),
    check: dispatch((core) => core.check),
    suggest: (options) => dispatch((core) => (_: string, own?: SuggestOptions) => core.suggest(own))("", options),
    steps: () => currentCore().steps(),
    examples: delegate("examples"),
    programs: { ...delegate("programs"), run: dispatch((core) => core.programs.run) },
    store: delegate("store"),
    host: {
      sourceNames,
      tables: Object.fromEntries([...tables].map(([name, { columns }]) => [name, columns.map(({ header }) => header)])),
      streetMap: parts.streetMap,
      hasModel: parts.model !== undefined,
      opens: openersIn(parts.published.services.registry).map(({ extensions, variable }) => ({ extensions, variable })),
      modelDownload: () => parts.model?.download,
      async withAccess(access, work) {
        return scope.run({ access, core: await coreFor(access) }, work);
      },
      guard: (wrapper) => ({
        ...wrapper,
        ask: rights.guard((question, options) => wrapper.ask(question, options)),
        run: rights.guard((program, options) => wrapper.run(program, options)),
        suggest: (options) => rights.guard((_, own?: SuggestOptions) => wrapper.suggest(own))("", options),
        check: rights.guard((program, options) => wrapper.check(program, options)),
        programs: { ...wrapper.programs, run: rights.guard((name, options) => wrapper.programs.run(name, options)) },
      }),
      async addUsage(row, amount) {
        const { query } = await store.database();
        if (Date.now() >= nextSweep) {
          nextSweep = Date.now() + KEEP_USAGE_MS;
          await removeUsageBefore(query, Date.now() - KEEP_USAGE_MS);
        }
        return addUsage(query, row, amount);
      },
      pingStore: () => store.read(async () => {}),
    },
    close: whole.close,
  };
}
