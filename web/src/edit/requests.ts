import { useCallback, useEffect, useRef, useState } from "react";
import { RequestError } from "stepline/client";
import { useRefusalText } from "../see/refusal.ts";

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const isConflict = (error: unknown): boolean => error instanceof RequestError && error.code === "conflict";

/** A refusal of what was sent has the server's own reason. Any other is told in the reader's language. */
export function useReason(): (error: unknown) => string {
  const refusalText = useRefusalText();
  return (error) =>
    error instanceof RequestError && ![400, 404, 409].includes(error.status ?? 0)
      ? refusalText(error)
      : messageOf(error);
}

/** What `load` gave, loaded again whenever it changes and on `reload`. A late reply to an earlier call is dropped. */
export function useLoaded<Value>(load: () => Promise<Value>): { value?: Value; error?: string; reload(): void } {
  const [loaded, setLoaded] = useState<{ value?: Value; error?: unknown }>({});
  const reasonOf = useReason();
  const latest = useRef(0);
  const reload = useCallback(() => {
    const turn = ++latest.current;
    load().then(
      (value) => turn === latest.current && setLoaded({ value }),
      (error: unknown) => turn === latest.current && setLoaded({ error }),
    );
  }, [load]);
  useEffect(reload, [reload]);
  return { value: loaded.value, error: loaded.error === undefined ? undefined : reasonOf(loaded.error), reload };
}

/** Runs one change at a time, so that a double press saves once, and keeps the reason if it fails. */
export function useAction(): { error: string | undefined; attempt(work: () => Promise<void>): void } {
  const [error, setError] = useState<string>();
  const isBusy = useRef(false);
  const reasonOf = useReason();
  function attempt(work: () => Promise<void>): void {
    if (isBusy.current) return;
    isBusy.current = true;
    setError(undefined);
    work()
      .catch((reason: unknown) => setError(reasonOf(reason)))
      .finally(() => {
        isBusy.current = false;
      });
  }
  return { error, attempt };
}
