// Turns share the processes, but a short job would still share the cores with every thread of the long ones.
import { readdir } from "node:fs/promises";
import { constants, setPriority } from "node:os";

const LONG_JOB_MS = 200;
/** How long an account counts as present after it began a job. */
const PRESENT_MS = 5_000;

/** The last two accounts to begin a job in any pool, since they share the cores. */
let latest: readonly { readonly account: string; readonly at: number }[] = [];

/** Calls `onLong` once if the job that begins now runs long while another account is present. Gives what ends the watch. */
export function watchJob(account: string | undefined, onLong: () => void): () => void {
  if (account === undefined) return () => {};
  const other = () => latest.find((each) => each.account !== account);
  latest = [{ account, at: performance.now() }, ...[other() ?? []].flat()];
  const timer = setInterval(() => {
    if (performance.now() - (other()?.at ?? -Infinity) > PRESENT_MS) return;
    clearInterval(timer);
    onLong();
  }, LONG_JOB_MS);
  return () => clearInterval(timer);
}

/** Lowers a process's priority for good, since raising it again takes privileges. Never rejects. */
export async function giveWay(pid: number): Promise<void> {
  // On Linux each thread has its own.
  for (const id of await readdir(`/proc/${pid}/task`).catch(() => [pid])) {
    try {
      setPriority(Number(id), constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // It has ended, or is already lower.
    }
  }
}
