import { useEffect, useRef, useState } from "react";
import type { Suggestion } from "../engine/suggest/options.ts";
import type { Client } from "./index.ts";
import { type SuggestionWatch, type WatchOptions, watchSuggestions } from "./suggestions.ts";

export interface SuggestionFeed {
  /** Newest first, and at most one for each program. */
  readonly suggestions: readonly Suggestion[];
  readonly state: "off" | "on" | "denied";
  /** Starts to follow the position. Call it when the user agrees: until then nothing is read or sent. */
  start(): void;
  stop(): void;
  dismiss(suggestion: Suggestion): void;
}

/**
 * Suggestions for where and when the user is, as React state.
 *
 * @example
 * import { useStepline, useSuggestions } from "stepline/react";
 *
 * export function Tips() {
 *   const { suggestions, start } = useSuggestions(useStepline({ url: "/stepline" }).client);
 *   return <button onClick={start}>{suggestions[0]?.result.answer ?? "Suggest things as I go"}</button>;
 * }
 */
export function useSuggestions(client: Client, options: Omit<WatchOptions, "onSuggestion"> = {}): SuggestionFeed {
  const [state, setState] = useState<SuggestionFeed["state"]>("off");
  const [suggestions, setSuggestions] = useState<readonly Suggestion[]>([]);
  // A client or options that are made anew in each render must not start the watch again.
  const latest = useRef({ client, options });
  const watch = useRef<SuggestionWatch>(undefined);
  useEffect(() => {
    latest.current = { client, options };
    watch.current?.update({ location: options.location, language: options.language, stops: options.stops });
  });
  useEffect(() => {
    if (state !== "on") return;
    const started = watchSuggestions(
      { suggest: (check) => latest.current.client.suggest(check) },
      {
        ...latest.current.options,
        onSuggestion: (next) => setSuggestions((all) => [next, ...all.filter(({ name }) => name !== next.name)]),
        onError(error, denied) {
          if (denied) setState("denied");
          latest.current.options.onError?.(error, denied);
        },
      },
    );
    watch.current = started;
    return () => {
      started.stop();
      setSuggestions([]);
    };
  }, [state]);
  return {
    suggestions,
    state,
    start: () => setState("on"),
    stop: () => setState("off"),
    dismiss: (gone) => setSuggestions((all) => all.filter((suggestion) => suggestion !== gone)),
  };
}
