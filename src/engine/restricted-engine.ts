import { sqlStepOver } from "../interpreters/table/sql.ts";
import type { Registry } from "../runtime/steps/registry.ts";
import { signatureOf } from "../runtime/steps/signature.ts";
import type { SavedProgram } from "../saved/definition.ts";
import type { Linked } from "../saved/link.ts";
import { Published } from "../saved/published.ts";
import { createCore } from "./core.ts";
import type { Engine } from "./engine.ts";
import type { EngineParts } from "./parts.ts";
import { restrictedExamples, restrictedPrograms, restrictedStore } from "./restricted-store.ts";
import { Visibility } from "./visibility.ts";

/**
 * An engine that was never given the other sources, so that no planner, step or saved program can reach them. It shares
 * the model, the providers and the store, and has prompts and learned shapes of its own.
 */
export async function restrictedEngine(whole: Engine, parts: EngineParts, allowed: readonly string[]): Promise<Engine> {
  const { store, tables, base } = parts.published;
  const sources = parts.sources.filter(({ name }) => allowed.includes(name));
  const direct = new Visibility(allowed);
  const registry: Registry = new Map(
    [...base.registry].map(([name, signature]) => {
      if (name === "SQL" && !parts.hasCustomSql) return [name, signatureOf(sqlStepOver(sources))];
      const shown = signature.step.examples?.filter((example) => direct.shows(example));
      const isSame = shown?.length === signature.step.examples?.length;
      return [name, isSame ? signature : { ...signature, step: { ...signature.step, examples: shown } }];
    }),
  );
  const services = { ...base, registry, sources };

  class VisiblePrograms extends Published {
    override link(programs: readonly SavedProgram[]): Linked {
      const visibility = new Visibility(allowed, programs);
      return super.link(programs.filter((saved) => visibility.shows(saved)));
    }
  }
  const published = new VisiblePrograms(store, services, tables);
  await published.current();
  // An example that calls a hidden program does not check here, which keeps it from prompts and from reuse.
  const exampleCache = parts.exampleCache.filtered(registry, (example) => direct.shows(example));
  const engine = createCore({ ...parts, published, exampleCache });
  const visibility = async (): Promise<Visibility> => new Visibility(allowed, await whole.programs.list());
  return {
    ...engine,
    programs: restrictedPrograms(whole.programs, engine.programs, visibility),
    examples: restrictedExamples(whole.examples, engine.examples, visibility),
    store: restrictedStore(whole.store, visibility),
  };
}
