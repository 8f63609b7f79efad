import { type Configuration, configure } from "../config.ts";
import { assembleEngine, type Engine } from "../engine/index.ts";
import type { Settings } from "../providers/settings.ts";
import { type Flags, readOptionsOf, tablesOf } from "./flags.ts";
import { endpointsOf, mcpServersOf } from "./outside-flags.ts";
import { sourcesOf } from "./source-flags.ts";
import { ProgressBar, printError } from "./terminal.ts";
import { importConfig, importSteps, overConfig } from "./user-modules.ts";

const EXPORTED_ROWS = 1_000_000;

function downloadReporter(): (progress: { name: string; downloaded: number; total: number }) => void {
  let bar: ProgressBar | undefined;
  return ({ name, downloaded, total }) => {
    if (!bar) printError(`Downloading the model ${name}. This happens once.`);
    bar ??= new ProgressBar();
    bar.update(downloaded, total, `${Math.round(downloaded / 1e6)} of ${Math.round(total / 1e6)} MB`);
  };
}

/** Makes the engine that the flags describe, and closes it after use. */
export async function withEngine(
  flags: Flags,
  use: (engine: Engine, configuration: Configuration) => Promise<void> | void,
  defaults: Settings = {},
): Promise<void> {
  const config = await importConfig(flags.config);
  const configuration = await configure(
    overConfig(config, {
      steps: (await Promise.all((flags.steps ?? []).map(importSteps))).flat(),
      tables: tablesOf(flags),
      sources: await sourcesOf(flags, config.sources),
      endpoints: { ...config.endpoints, ...endpointsOf(flags) },
      mcpServers: { ...config.mcpServers, ...mcpServersOf(flags) },
      allowWrites: flags.allowWrites,
      places: flags.places?.map((path) => ({ path, ...readOptionsOf(flags) })),
      area: flags.area,
      examples: flags.examples,
      region: flags.region,
      contact: flags.contact,
      store: flags.store,
      limits: {
        deadlineMs: flags.timeout && flags.timeout * 1000,
        queryMs: flags.queryTimeout && flags.queryTimeout * 1000,
        resultRows: flags.export ? EXPORTED_ROWS : undefined,
      },
    }),
    // A person at a terminal can interrupt a long wait. The callers of `serve`, which has a port, cannot.
    { embedded: true, savesPrefix: true, waitsForLocalServer: !("port" in flags), onDownload: downloadReporter() },
    defaults,
  );
  const { extraTriggered, isShortLived } = flags;
  const engine = assembleEngine({ ...configuration, extraTriggered, isShortLived });
  try {
    await use(engine, configuration);
  } finally {
    await engine.close();
  }
}
