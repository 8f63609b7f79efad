import type { Server } from "node:http";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/**
 * On a signal, waits for the requests in flight and then closes the server. It listens until then, so that a load
 * balancer is told to go elsewhere. After `graceMs` or a second signal it hangs up, which cancels their runs.
 */
export function closeOnSignal(server: Server, graceMs: number, onSignal: (inFlight: number) => void): Promise<void> {
  return new Promise((resolve) => {
    let inFlight = 0;
    let patience: NodeJS.Timeout | undefined;
    const close = (): void => {
      if (!server.listening) return;
      clearTimeout(patience);
      for (const signal of SIGNALS) process.off(signal, stop);
      server.close(() => resolve());
      server.closeAllConnections();
    };
    const stop = (): void => {
      const isFirst = patience === undefined;
      patience ??= setTimeout(close, graceMs);
      if (isFirst) onSignal(inFlight);
      if (!isFirst || inFlight === 0) close();
    };
    server.prependListener("request", (_request, response) => {
      inFlight++;
      response.once("close", () => {
        if (--inFlight === 0 && patience) close();
      });
    });
    for (const signal of SIGNALS) process.on(signal, stop);
  });
}
