import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { messageOf, OptionsError } from "../../runtime/errors.ts";
import type { Timetable } from "./timetable.ts";

const FILE = "timetable.json.gz";
const FORMAT = 1;

export async function saveTimetable(timetable: Timetable, folder: string): Promise<void> {
  await writeFile(join(folder, FILE), await promisify(gzip)(JSON.stringify({ format: FORMAT, ...timetable })));
}

export async function loadTimetable(folder: string): Promise<Timetable> {
  const path = join(folder, FILE);
  try {
    const stored: Timetable & { format: number } = JSON.parse(String(await promisify(gunzip)(await readFile(path))));
    if (stored.format !== FORMAT) throw new Error(`it has format ${stored.format}, and this release reads ${FORMAT}`);
    return stored;
  } catch (cause) {
    throw new OptionsError(`${path} cannot be read (${messageOf(cause)}). Build the region again.`, { cause });
  }
}
