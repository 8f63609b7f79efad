import { coreSteps } from "../interpreters/core/index.ts";
import { geoSteps } from "../interpreters/geo/index.ts";
import { outsideSteps } from "../interpreters/outside/index.ts";
import { tableSteps } from "../interpreters/table/index.ts";
import { sqlStep, sqlStepOver } from "../interpreters/table/sql.ts";
import { webSteps } from "../interpreters/web/index.ts";
import type { Source } from "../providers/sources/source.ts";
import { checkStep } from "../runtime/checking/check-step.ts";
import { suggest } from "../runtime/checking/suggest.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Services } from "../runtime/executing/run.ts";
import { createRegistry } from "../runtime/steps/registry.ts";
import type { Step } from "../runtime/steps/step.ts";
import type { EngineOptions } from "./engine-options.ts";

const BUILTINS: readonly Step[] = [...geoSteps, ...webSteps, ...tableSteps, ...outsideSteps, ...coreSteps];
export const BUILTIN_NAMES: readonly string[] = BUILTINS.map(({ name }) => name);
/** Only these names were ever closed to saved programs. A later step's may be in use already, so never add to them. */
const RESERVED_NAMES = new Set(
  `ADD_COLUMN ANSWER ASK_USER COMBINE COUNT CRAWLER DECLINE EVAL GEOCODE GROUP_BY HOTELS HTTP_JSON HTTP_SEND JOIN LIST
  MAP NEARBY NEAREST PARSE_REQUEST PLAN_TRIP PYTHON REACHABLE RESTAURANTS RESULT REVERSE_GEOCODE ROUTE SEARCH_GOOGLE_WEB
  SELECT_COLUMN SELECT_ROW SORT_BY SQL`.split(/\s+/),
);

/** The built-in steps that are wanted, then those of outside services, then the caller's own, which override the others. */
export function registerSteps(
  { builtins = true, steps = [] }: EngineOptions,
  sources: readonly Source[],
  outside: readonly Step[],
): Pick<Services, "registry" | "addedSteps" | "replaceableSteps"> {
  const kept = wantedBuiltins(builtins).map((step) => (step === sqlStep ? sqlStepOver(sources) : step));
  const added = [...outside, ...steps];
  const registry = createRegistry([...kept, ...added]);
  if (steps.length > 0) {
    // An example may call a built-in step that was left out; it is then not shown.
    const withAllBuiltins = createRegistry([...BUILTINS, ...added]);
    for (const step of steps) checkStep(step, withAllBuiltins);
  }
  const addedSteps = new Set(added.map(({ name }) => name).filter((name) => !RESERVED_NAMES.has(name)));
  const replaceableSteps = new Set(BUILTIN_NAMES.filter((name) => !RESERVED_NAMES.has(name) && !addedSteps.has(name)));
  return { registry, addedSteps, replaceableSteps };
}

function wantedBuiltins(wanted: boolean | readonly string[]): readonly Step[] {
  if (typeof wanted === "boolean") return wanted ? BUILTINS : [];
  const unknown = wanted.find((name) => !BUILTIN_NAMES.includes(name));
  if (unknown !== undefined) {
    throw new OptionsError(`There is no built-in step ${unknown}. ${suggest(unknown, BUILTIN_NAMES)}`);
  }
  return BUILTINS.filter(({ name }) => wanted.includes(name));
}
