import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, OptionsError } from "../../runtime/errors.ts";

// A region is `region.json` and the data folder that it names. A build fills a new data folder and then renames a
// new `region.json` over the old one, so a reader sees one whole build or the other.

export const PARTS = { timetable: "timetable", graph: "valhalla", coverage: "coverage.json" };

const FORMAT = 1;
const MANIFEST = "region.json";
/** The number is the id of the process that built it. */
const DATA_FOLDER = /^data-(\d+)-[0-9a-f]{12}$/;

const bounds = z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly();
const versioned = z.looseObject({ steplineRegion: z.int(), data: z.string().optional() });
const contentsSchema = z.object({
  osm: z
    .object({ file: z.string(), bounds, places: z.int(), addresses: z.int(), streets: z.int(), routable: z.boolean() })
    .optional(),
  timetable: z
    .object({
      files: z.array(z.string()),
      bounds,
      stops: z.int(),
      trips: z.int(),
      firstDate: z.string(),
      lastDate: z.string(),
    })
    .optional(),
});
const manifestSchema = contentsSchema.extend({
  data: z.string().regex(DATA_FOLDER),
  /** The size of each file, by which a half-copied region is known. */
  files: z.record(z.string(), z.int()),
});

export type Contents = z.infer<typeof contentsSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

async function readVersioned(folder: string): Promise<z.infer<typeof versioned> | undefined> {
  const path = join(folder, MANIFEST);
  try {
    return versioned.parse(JSON.parse(await readFile(path, "utf8")));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new OptionsError(
      code
        ? `Cannot read ${path}: ${messageOf(error)}`
        : `${path} is damaged, or is not Stepline's. Remove it, or use another folder.`,
    );
  }
}

export async function readManifest(folder: string): Promise<Manifest> {
  const found = await readVersioned(folder);
  const build = "`stepline region build FOLDER --osm city.osm.pbf --gtfs feed.zip`";
  if (!found) throw new OptionsError(`${folder} is not a region. Build one with ${build}.`);
  if (found.steplineRegion !== FORMAT)
    throw new OptionsError(
      `The region ${folder} has format ${found.steplineRegion}, and this Stepline reads format ${FORMAT}. Build it again with ${build}.`,
    );
  const damaged = (what: string): OptionsError =>
    new OptionsError(`The region ${folder} is damaged: ${what}. Copy or build it again.`);
  const manifest = manifestSchema.safeParse(found).data;
  if (!manifest) throw damaged(`${MANIFEST} is incomplete`);
  const sizes = await sizesIn(join(folder, manifest.data)).catch((): Manifest["files"] => ({}));
  const faulty = Object.keys(manifest.files).find((name) => sizes[name] !== manifest.files[name]);
  if (faulty) throw damaged(`${faulty} is missing or cut short`);
  return manifest;
}

async function sizesIn(folder: string): Promise<Manifest["files"]> {
  const names = await readdir(folder, { recursive: true });
  const entries = await Promise.all(
    names.map(async (name) => [name.replaceAll("\\", "/"), await stat(join(folder, name))] as const),
  );
  return Object.fromEntries(entries.filter(([, stats]) => stats.isFile()).map(([name, { size }]) => [name, size]));
}

/** Has `fill` write a new build, and makes it the region's only if that succeeds. */
export async function replaceRegion(
  folder: string,
  fill: (dataFolder: string) => Promise<Contents>,
): Promise<Contents> {
  const previous = await readVersioned(folder);
  const data = `data-${process.pid}-${randomBytes(6).toString("hex")}`;
  const dataFolder = join(folder, data);
  await mkdir(dataFolder, { recursive: true }).catch((error: unknown) => {
    throw new OptionsError(`Cannot write to ${folder}: ${messageOf(error)}`);
  });
  let contents: Contents;
  try {
    contents = await fill(dataFolder);
    const manifest = { steplineRegion: FORMAT, data, ...contents, files: await sizesIn(dataFolder) };
    await writeFile(join(dataFolder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
    await rename(join(dataFolder, MANIFEST), join(folder, MANIFEST));
  } catch (error) {
    await rm(dataFolder, { recursive: true, force: true });
    throw error;
  }
  // The build before this one stays, because a server may still be reading it.
  for (const name of await readdir(folder)) {
    const builder = Number(DATA_FOLDER.exec(name)?.[1]);
    const isSpent = builder > 0 && name !== data && name !== previous?.data && !isAnotherBuild(builder);
    if (isSpent) await rm(join(folder, name), { recursive: true, force: true });
  }
  return contents;
}

function isAnotherBuild(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
