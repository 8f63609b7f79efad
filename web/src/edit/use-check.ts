import { useEffect, useState } from "react";
import type { Client, Diagnostic, RunOptions } from "stepline/client";

const PAUSE_MS = 250;

export interface Check {
  /** The text that was checked. Positions mean nothing in any other. */
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly error?: unknown;
}

/** The server's check of the text, asked for at each pause in typing, and again when the steps on offer change. */
export function useCheck(client: Client, text: string, options: RunOptions, steps: unknown): Check | undefined {
  const [check, setCheck] = useState<Check>();
  useEffect(() => {
    if (!steps || text.trim() === "") return setCheck(undefined);
    const abort = new AbortController();
    const timer = setTimeout(() => {
      client.check(text, { ...options, signal: abort.signal }).then(
        ({ diagnostics }) => abort.signal.aborted || setCheck({ text, diagnostics }),
        (error: unknown) => abort.signal.aborted || setCheck({ text, diagnostics: [], error }),
      );
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [client, text, options, steps]);
  return check;
}
