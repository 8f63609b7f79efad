import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { OptionsError } from "../../runtime/errors.ts";
import { buildTimetable } from "../transit/index.ts";
import { type Contents, PARTS, replaceRegion } from "./manifest.ts";
import { importExtract } from "./osm/import.ts";
import { type Extract, inspectExtract } from "./osm/pbf.ts";
import { buildGraph, hasValhalla, VALHALLA_SETUP } from "./valhalla.ts";

export interface BuildOptions {
  readonly osm?: string;
  readonly gtfs?: readonly string[];
  readonly signal?: AbortSignal;
  readonly onProgress?: (share: number, doing: string) => void;
}

interface Job {
  readonly folder: string;
  readonly signal: AbortSignal;
  readonly warnings: string[];
  readonly report: (share: number, doing: string) => void;
}

/** Valhalla reports no progress, so the end of the bar is kept for it. */
const READING_SHARE = 0.8;

/** Builds a region, in place of any that the folder holds. A failure leaves that one as it was. */
export async function buildRegion(
  folder: string,
  { osm, gtfs = [], signal = new AbortController().signal, onProgress }: BuildOptions,
): Promise<Contents & { warnings: readonly string[] }> {
  if (osm === undefined && gtfs.length === 0) throw new OptionsError("Give --osm FILE, --gtfs ZIP or both.");
  const extract = osm === undefined ? undefined : await inspectExtract(osm);
  const split = gtfs.length === 0 ? 0 : extract ? 0.3 : 1;
  const warnings: string[] = [];
  const contents = await replaceRegion(folder, async (data) => {
    const job = (from: number, to: number): Job => ({
      folder: data,
      signal,
      warnings,
      report: (share, doing) => onProgress?.(from + share * (to - from), doing),
    });
    const timetable = gtfs.length > 0 ? await addTimetable(gtfs, job(0, split)) : undefined;
    const map = extract && (await addMap(extract, job(split, 1)));
    signal.throwIfAborted();
    return { osm: map, timetable };
  });
  onProgress?.(1, "done");
  return { ...contents, warnings };
}

async function addTimetable(zips: readonly string[], job: Job): Promise<Contents["timetable"]> {
  const folder = join(job.folder, PARTS.timetable);
  await mkdir(folder);
  const onProgress = (share: number): void => job.report(share * 0.99, "reading timetables");
  const { warnings, ...summary } = await buildTimetable(zips, folder, { signal: job.signal, onProgress });
  job.warnings.push(...warnings);
  return { files: zips.map((zip) => basename(zip)), ...summary };
}

async function addMap(extract: Extract, { folder, signal, warnings, report }: Job): Promise<Contents["osm"]> {
  const tiles = join(folder, PARTS.graph);
  const stop = new AbortController();
  const canRoute = hasValhalla();
  // Valhalla works beside the reading. Its failure waits, because ours says more plainly what is wrong with a file.
  const graph = canRoute ? buildGraph(extract.path, tiles, AbortSignal.any([signal, stop.signal])) : undefined;
  const graphEnded = graph?.catch(() => {});
  try {
    const onProgress = (share: number): void => report(share * READING_SHARE, "reading the map");
    const { coverage, warnings: own, ...summary } = await importExtract(extract, folder, signal, onProgress);
    await writeFile(join(folder, PARTS.coverage), JSON.stringify(coverage));
    warnings.push(...own);
    if (summary.streets > 0) {
      report(READING_SHARE, "connecting the streets");
      await graph;
      if (!canRoute) warnings.push(`${VALHALLA_SETUP}, and build the region again.`);
    } else {
      stop.abort();
      await graphEnded;
      await rm(tiles, { recursive: true, force: true });
    }
    return { file: basename(extract.path), ...summary, routable: canRoute && summary.streets > 0 };
  } finally {
    stop.abort();
    await graphEnded;
  }
}
