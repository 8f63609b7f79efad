import { execFile } from "node:child_process";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { messageOf, OptionsError, StepError } from "../../runtime/errors.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { REFUSALS, type ValhallaTransport } from "../routing/valhalla-transport.ts";

const PACKAGE = "@valhallajs/valhallajs";
export const VALHALLA_SETUP = `Street routes in a region need Valhalla: run \`npm install ${PACKAGE}@3.9\` (Linux, or macOS on Apple silicon)`;

const METHODS = { route: "route", sources_to_targets: "matrix", isochrone: "isochrone", locate: "locate" } as const;
/** Requests run in libuv's pool of four threads, which file reads need too. */
const REQUESTS_AT_ONCE = 2;
/** Each thread of a build has its own cache of tiles. */
const BUILD_THREADS = 4;

const require = createRequire(import.meta.url);

/** Nothing where the package is missing, or has no build for this machine. */
function loadValhalla(): typeof import("@valhallajs/valhallajs") | undefined {
  try {
    return require(PACKAGE);
  } catch {
    return undefined;
  }
}

export const hasValhalla = (): boolean => loadValhalla() !== undefined;

/** `data/valhalla.json` has Valhalla's defaults, which its own package can only produce with Python. */
export function valhallaConfig(tiles: string): string {
  const defaults: { mjolnir: object } = require("#data/valhalla.json");
  const concurrency = Math.min(BUILD_THREADS, availableParallelism());
  return JSON.stringify({
    ...defaults,
    mjolnir: { ...defaults.mjolnir, tile_dir: resolve(tiles), max_cache_size: 2 ** 28, concurrency },
  });
}

/** Builds the routing graph of an extract into `tiles`, in a child process. */
export async function buildGraph(extract: string, tiles: string, signal?: AbortSignal): Promise<void> {
  const program = join(dirname(require.resolve(PACKAGE)), process.platform, process.arch, "valhalla_build_tiles");
  const config = resolve(`${tiles}.json`);
  await mkdir(tiles);
  await writeFile(config, valhallaConfig(tiles));
  const running = promisify(execFile)(program, ["-c", config, resolve(extract)], {
    cwd: tiles,
    signal,
    maxBuffer: 2 ** 26,
  });
  // An abort rejects before the process has gone, and it would write on while its folder is being removed.
  const closed = new Promise((done) => running.child.once("close", done));
  try {
    await running;
  } catch (error) {
    await closed;
    signal?.throwIfAborted();
    const { stderr, signal: killedBy } = error as { stderr?: string; signal?: string };
    const reason =
      killedBy === "SIGKILL" ? "it ran out of memory" : stderr?.trim().split("\n").at(-1)?.trim() || messageOf(error);
    throw new OptionsError(`Valhalla could not build the streets of ${extract}: ${reason}`);
  } finally {
    await rm(config);
  }
}

/** Valhalla in this process. Its requests cost nothing, so they do not count against a run's budget. */
export function inProcess(tiles: string): ValhallaTransport {
  const valhalla = loadValhalla();
  if (!valhalla) throw new StepError(`${VALHALLA_SETUP}.`, { code: "missing_setting" });
  const actor = new valhalla.Actor(valhallaConfig(tiles));
  const inTurn = pLimit(REQUESTS_AT_ONCE);
  return (action, request, shape, context) =>
    inTurn(async () => {
      context.signal.throwIfAborted();
      context.attribute(OSM_ATTRIBUTION);
      try {
        return shape.parse(await actor[METHODS[action]](JSON.stringify(request)));
      } catch (error) {
        const refusal = REFUSALS[Number((error as { code?: unknown }).code)];
        if (refusal) return refusal;
        throw new StepError(`Valhalla: ${messageOf(error)}`, { code: "provider_failed" });
      }
    });
}
