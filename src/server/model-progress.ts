import type { Host } from "../engine/engine.ts";
import type { RunOptions } from "../options.ts";
import type { Result, RunEvent } from "../runtime/results/result.ts";

const EVERY_MS = 500;

/** A download is shared by every question that waits for the model, so each one's stream is told how far it is. */
export async function tellingOfDownload(
  host: Host | undefined,
  onEvent: RunOptions["onEvent"],
  ask: (onEvent: RunOptions["onEvent"]) => Promise<Result>,
): Promise<Result> {
  if (!onEvent) return ask(undefined);
  let attempt = 1;
  let last: RunEvent & { type: "download" } = { type: "download", attempt, downloaded: 0, total: 0 };
  const timer = setInterval(() => {
    // A download that has ended is told once more, as whole.
    const { downloaded, total } = host?.modelDownload() ?? { downloaded: last.total, total: last.total };
    if (downloaded === last.downloaded && total === last.total) return;
    last = { type: "download", attempt, downloaded, total };
    onEvent(last);
  }, EVERY_MS);
  try {
    return await ask((event) => {
      ({ attempt } = event);
      onEvent(event);
    });
  } finally {
    clearInterval(timer);
  }
}
