import type { Suggestion, Suggestions, SuggestOptions } from "../engine/suggest/options.ts";
import { type LatLng, metresBetween } from "../runtime/values/distance.ts";

export interface WatchOptions extends Pick<SuggestOptions, "language" | "stops"> {
  /** A position that the app already has. With it, the device is not asked for one. */
  readonly location?: LatLng;
  /** Called once for each suggestion that has something to show. */
  onSuggestion(suggestion: Suggestion): void;
  /** A check failed, or the device gave no position. Watching goes on, unless permission was `denied`. */
  onError?(error: unknown, denied: boolean): void;
}

export interface SuggestionWatch {
  update(options: Pick<WatchOptions, "language" | "stops" | "location">): void;
  stop(): void;
}

interface Geolocation {
  watchPosition(
    onFix: (fix: { coords: { latitude: number; longitude: number; accuracy: number } }) => void,
    onError: (error: { code: number }) => void,
  ): number;
  clearWatch(id: number): void;
}

/** Someone who stands still is checked this often, since hours begin all the same. */
const STILL_MS = 60_000;
const MOVING_MS = 5_000;
const STEP_M = 25;
/** A fix less accurate than this counts only if it shows that the last one cannot be right. */
const ROUGH_M = 75;
const REPEAT_MS = 6 * 3_600_000;
const PERMISSION_DENIED = 1;

/** The same places from the same program are the same suggestion, however far away they now are. */
function contentOf({ name, result }: Suggestion): string {
  const places = result.geojson?.features.map(({ geometry }) => JSON.stringify(geometry)).sort();
  return JSON.stringify([name, places?.length ? places : result.answer]);
}

/**
 * Follows the device's position, and asks the server for suggestions. Call it only once the user has agreed.
 *
 * @example
 * import { createClient, watchSuggestions } from "stepline/client";
 *
 * const watch = watchSuggestions(createClient({ url: "/stepline" }), {
 *   onSuggestion: ({ result }) => console.log(result.answer),
 * });
 * watch.stop();
 */
export function watchSuggestions(
  client: { suggest(options: Omit<SuggestOptions, "access">): Promise<Suggestions> },
  first: WatchOptions,
): SuggestionWatch {
  const { geolocation } = (globalThis as { navigator?: { geolocation?: Geolocation } }).navigator ?? {};
  const stopped = new AbortController();
  const shown = new Map<string, number>();
  let options = first;
  let fix: LatLng | undefined;
  let state: string | undefined;
  let last: { readonly at: number; readonly location: LatLng; readonly stops: string } | undefined;
  let isChecking = false;
  let watchId: number | undefined;

  async function check(): Promise<void> {
    const { location = fix, language, stops } = options;
    if (!location || isChecking || stopped.signal.aborted) return;
    const next = { at: Date.now(), location, stops: JSON.stringify(stops ?? []) };
    const hasChanged = last && (metresBetween(last.location, location) >= STEP_M || last.stops !== next.stops);
    if (last && next.at - last.at < (hasChanged ? MOVING_MS : STILL_MS)) return;
    last = next;
    isChecking = true;
    try {
      const reply = await client.suggest({ location, language, stops, state, signal: stopped.signal });
      state = reply.state;
      if (!stopped.signal.aborted) reply.suggestions.forEach(show);
    } catch (error) {
      // A server that has lost its secret refuses the state.
      if ((error as { status?: number }).status === 400) state = undefined;
      if (!stopped.signal.aborted) options.onError?.(error, false);
    } finally {
      isChecking = false;
    }
  }

  function show(suggestion: Suggestion): void {
    const { status, error } = suggestion.result;
    if (error) options.onError?.(error, false);
    if (status !== "ok" && status !== "partial") return;
    for (const [content, at] of shown) if (Date.now() - at > REPEAT_MS) shown.delete(content);
    const content = contentOf(suggestion);
    if (shown.has(content)) return;
    shown.set(content, Date.now());
    options.onSuggestion(suggestion);
  }

  function follow(): void {
    if (options.location || stopped.signal.aborted) {
      if (watchId !== undefined) geolocation?.clearWatch(watchId);
      watchId = fix = undefined;
    } else if (!geolocation) options.onError?.(new Error("This device gives no position. Pass `location`."), false);
    else
      watchId ??= geolocation.watchPosition(
        ({ coords: { latitude: lat, longitude: lng, accuracy } }) => {
          if (fix && accuracy > ROUGH_M && metresBetween(fix, { lat, lng }) < 2 * accuracy) return;
          fix = { lat, lng };
          void check();
        },
        (error) => {
          if (error.code === PERMISSION_DENIED) stop();
          options.onError?.(error, error.code === PERMISSION_DENIED);
        },
      );
    void check();
  }

  function stop(): void {
    stopped.abort();
    clearInterval(timer);
    follow();
  }

  const timer = setInterval(check, MOVING_MS);
  follow();
  return {
    update(changes) {
      const hadLocation = Boolean(options.location);
      options = { ...options, ...changes };
      if (hadLocation === Boolean(options.location)) void check();
      else follow();
    },
    stop,
  };
}
