import { join } from "node:path";
import { type EngineOptions, engineOptionsSchema, withoutUndefined } from "./config/engine-options.ts";
import { adoptModel } from "./config/model.ts";
import { type Outside, openOutside } from "./config/outside.ts";
import { openProviders } from "./config/providers.ts";
import { Resources } from "./config/resources.ts";
import { reuseFromSettings } from "./config/reuse.ts";
import { loadSources } from "./config/sources.ts";
import { registerSteps } from "./config/steps.ts";
import { callTableLoader, loadShared } from "./config/tables.ts";
import { warmer } from "./config/warmer.ts";
import type { EngineParts } from "./engine/parts.ts";
import { validate } from "./options.ts";
import { storable } from "./prompts/examples.ts";
import {
  embedderFromSettings,
  homeFolder,
  isSlowModel,
  type ModelDefaults,
  modelFromSettings,
} from "./providers/model/from-settings.ts";
import type { Region } from "./providers/region/region.ts";
import type { Settings } from "./providers/settings.ts";
import { OptionsError } from "./runtime/errors.ts";
import type { Services } from "./runtime/executing/run.ts";
import { DEFAULT_LIMITS } from "./runtime/limits.ts";
import { once } from "./runtime/once.ts";
import { ExampleCache } from "./saved/example-cache.ts";
import { Published } from "./saved/published.ts";
import { Store } from "./store/store.ts";
import { Workspace } from "./tables/sql/workspace.ts";

export type { EngineOptions };

export interface Configuration extends EngineParts {
  /** Read-only. An engine takes its services from `published`, so change them with `published.withServices`. */
  readonly services: Services;
  readonly outside: Outside;
  readonly region?: Region;
  readonly settings: Settings;
  readonly apiKeys: readonly string[];
}

const SLOW_MODEL_DEADLINE_MS = 3_600_000;
const SECRET_SETTING = /_(API_KEYS?|ACCESS_KEY|APPLICATION_ID|STATE_SECRET)$/;

/** Turns options and settings into an engine's parts. `modelDefaults` says whether the default model may be downloaded. */
export async function configure(
  options: EngineOptions,
  modelDefaults: ModelDefaults,
  defaults: Settings = {},
): Promise<Configuration> {
  validate(engineOptionsSchema, options, "options");
  const resources = new Resources();
  try {
    return await openParts(options, { ...defaults, ...settingsOf(options) }, modelDefaults, resources);
  } catch (error) {
    // A failure to close must not hide the original error.
    await resources.close().catch(() => {});
    throw error;
  }
}

async function openParts(
  options: EngineOptions,
  settings: Settings,
  modelDefaults: ModelDefaults,
  resources: Resources,
): Promise<Configuration> {
  const region =
    options.region === undefined
      ? undefined
      : await (await import("./providers/region/region.ts")).Region.open(options.region);
  const workspace = resources.add(new Workspace());
  const store = resources.add(
    new Store(options.store ?? (modelDefaults.embedded ? commandLineStore(settings) : undefined)),
  );
  const givenModel = options.model === undefined ? undefined : await adoptModel(options.model);
  const ownModel = givenModel ? undefined : resources.add(modelFromSettings(settings, modelDefaults));
  const embedder = embedderFromSettings(settings);
  const { sources, secrets: sourceSecrets } = await loadSources(options.sources ?? {}, settings, workspace.open());
  for (const source of sources) resources.add(source);
  const outside = await openOutside(options, settings, resources);
  const steps = registerSteps(options, sources, outside.steps);
  const { shared, local } = await loadShared(options, workspace, region);

  const isSlow = ownModel !== undefined && isSlowModel(settings, modelDefaults);
  const lexicon = once(async () => (await import("./config/lexicon.ts")).createLexicon(local));
  const services: Services = {
    ...steps,
    lexicon,
    ...(await openProviders(options, settings, { local, region }, resources)),
    model: givenModel ?? ownModel,
    limits: {
      ...DEFAULT_LIMITS,
      ...(isSlow && { deadlineMs: SLOW_MODEL_DEADLINE_MS }),
      ...withoutUndefined(options.limits),
    },
    openSql: (account) => workspace.open(account),
    secrets: [...secretsIn(settings), ...sourceSecrets, ...outside.secrets],
    sources,
  };
  const published = new Published(store, services, shared.tables);
  const withSaved = (await published.refresh()).registry;
  const examples = (options.examples ?? []).map((example) => storable(example, withSaved, shared.tables));
  return {
    services,
    published,
    exampleCache: new ExampleCache(store, services.registry, examples, embedder),
    hasCustomSql: options.steps?.some(({ name }) => name === "SQL") ?? false,
    allowWrites: options.allowWrites ?? false,
    reuse: reuseFromSettings(settings, lexicon),
    warm: warmer(workspace),
    loadTables: callTableLoader(shared, workspace),
    stateSecret: stateSecretIn(settings),
    close: () => resources.close(),
    model: services.model,
    streetMap: region?.streetMap(),
    region,
    settings,
    sources,
    outside,
    apiKeys: listIn(settings.STEPLINE_API_KEYS),
  };
}

function settingsOf({ env = process.env, contact }: EngineOptions): Settings {
  const given = Object.entries({ ...env, ...(contact && { STEPLINE_CONTACT: contact }) });
  return Object.fromEntries(given.map(([name, value]) => [name, value?.trim()]).filter(([, value]) => value));
}

/** A local model server takes a word such as `none` for its key, and hiding that word would garble answers. */
function secretsIn(settings: Settings): string[] {
  return Object.entries(settings)
    .filter(
      ([name, value]) =>
        SECRET_SETTING.test(name) && !(name === "OPENAI_API_KEY" && /^[a-z]{1,12}$/i.test(value ?? "")),
    )
    .flatMap(([, value]) => listIn(value));
}

function stateSecretIn({ STEPLINE_STATE_SECRET: secret }: Settings): string | undefined {
  if (secret === undefined || secret.length >= 16) return secret;
  throw new OptionsError("STEPLINE_STATE_SECRET must have at least 16 characters.");
}

function commandLineStore(settings: Settings): string {
  return settings.STEPLINE_STORE ?? join(homeFolder(settings), "store.db");
}

function listIn(setting: string | undefined): string[] {
  return (setting ?? "")
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}
