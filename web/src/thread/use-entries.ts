import { type Dispatch, type SetStateAction, useEffect, useRef, useState } from "react";
import type { Entry } from "./entry.ts";
import { openThreadStore, type ThreadStore } from "./thread-store.ts";

export interface Entries {
  readonly entries: readonly Entry[];
  readonly setEntries: Dispatch<SetStateAction<readonly Entry[]>>;
  readonly isLoaded: boolean;
  /** The browser refused to store the thread, so it lasts only for this visit. */
  readonly isUnsaved: boolean;
  clear(): void;
}

/** The thread of one key, kept in step with the browser's database. */
export function useEntries(url: string, apiKey: string | undefined): Entries {
  const [entries, setEntries] = useState<readonly Entry[]>([]);
  const [opened, setOpened] = useState<{ apiKey: string | undefined; store?: ThreadStore }>();
  const [isUnsaved, setUnsaved] = useState(false);
  const saved = useRef<readonly Entry[]>([]);
  const isLoaded = opened !== undefined && opened.apiKey === apiKey;
  const store = isLoaded ? opened.store : undefined;

  useEffect(() => {
    let isWanted = true;
    setOpened(undefined);
    // A question that still waits belongs to whoever has just given the key.
    setEntries((present) => present.filter(({ state }) => state === "waiting"));
    function begin(store: ThreadStore | undefined, loaded: readonly Entry[]): void {
      if (!isWanted) return;
      saved.current = loaded;
      setEntries((present) => [...loaded, ...present]);
      setOpened({ apiKey, store });
      setUnsaved(!store);
    }
    openThreadStore(url, apiKey)
      .then(async (store) => begin(store, await store.load()))
      .catch(() => begin(undefined, []));
    return () => {
      isWanted = false;
    };
  }, [url, apiKey]);

  useEffect(() => {
    if (!store) return;
    const [before, sent] = [saved.current, entries.filter(({ state }) => state !== "waiting")];
    saved.current = sent;
    const gone = before.filter(({ id }) => !sent.some((entry) => entry.id === id));
    const changed = sent.filter((entry) => !before.includes(entry));
    Promise.all([...gone.map(({ id }) => store.remove(id)), ...changed.map(store.save)]).catch(() => setUnsaved(true));
  }, [store, entries]);

  return {
    entries,
    setEntries,
    isLoaded,
    isUnsaved,
    clear() {
      setEntries([]);
      // Also what other tabs have added.
      store?.clear().catch(() => setUnsaved(true));
    },
  };
}
