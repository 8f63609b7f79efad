import { createHash } from "node:crypto";
import { lstat, mkdtemp, readdir, readlink, realpath, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { TempError } from "../../runtime/errors.ts";
import { once } from "../../runtime/once.ts";

/** Names the machine or container, since one that shares the folder has process ids of its own. */
const prefix = once(async () => {
  const namespace = await readlink("/proc/self/ns/pid").catch(() => "");
  return `stepline-${createHash("sha256").update(hostname()).update(namespace).digest("hex").slice(0, 8)}-`;
});

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return Object(error).code === "ESRCH";
  }
}

/** Removes the folders, and so the uploads, that killed processes left. Never rejects. */
export async function removeLeftovers(): Promise<void> {
  const pattern = new RegExp(`^${await prefix()}(\\d+)-\\w{6}$`);
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const pid = Number(pattern.exec(name)?.[1]);
    if (!pid) continue;
    const path = join(tmpdir(), name);
    const isOlder = async (): Promise<boolean> =>
      ((await lstat(path).catch(() => undefined))?.mtimeMs ?? Infinity) < Date.now() - process.uptime() * 1000;
    // A process that is started again may get the id that it had.
    if (pid === process.pid ? await isOlder() : hasEnded(pid))
      await rm(path, { recursive: true, force: true }).catch(() => {});
  }
}

const sweep = once(removeLeftovers);

/** A private folder, named for this process. */
export async function makeTempFolder(): Promise<string> {
  await sweep();
  try {
    return await realpath(await mkdtemp(join(tmpdir(), `${await prefix()}${process.pid}-`)));
  } catch (error) {
    throw new TempError(error);
  }
}
