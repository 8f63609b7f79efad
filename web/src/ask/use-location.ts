import { useEffect, useState } from "react";
import type { RunOptions } from "stepline/client";

type Location = NonNullable<RunOptions["location"]>;

interface State {
  readonly status: "off" | "finding" | "on" | "denied" | "unavailable";
  readonly location?: Location;
  /** The browser is asked for it, for as long as this is set. */
  readonly isWatched?: boolean;
  /** The name of a place that was typed in. */
  readonly name?: string;
  /** Google found it, so it is not drawn on the other map. */
  readonly isGoogles?: boolean;
}

export interface Locator extends State {
  find(): void;
  set(location: Location, name: string, isGoogles: boolean): void;
  clear(): void;
}

const WAIT_MS = 15_000;

/** A shared location follows the reader, so that "near me" means where they are now. */
export function useLocation(): Locator {
  const [state, setState] = useState<State>({ status: "off" });
  const { isWatched } = state;
  useEffect(() => {
    if (!isWatched) return;
    const watch = navigator.geolocation.watchPosition(
      ({ coords }) => setState({ status: "on", isWatched, location: { lat: coords.latitude, lng: coords.longitude } }),
      (error) =>
        setState((last) => {
          if (error.code === error.PERMISSION_DENIED) return { status: "denied" };
          // A watch times out while the reader stands still.
          return last.location && error.code === error.TIMEOUT ? last : { status: "unavailable", isWatched };
        }),
      { timeout: WAIT_MS },
    );
    return () => navigator.geolocation.clearWatch(watch);
  }, [isWatched]);
  return {
    ...state,
    find: () => setState((last) => (last.isWatched ? last : { status: "finding", isWatched: true })),
    set: (location, name, isGoogles) => setState({ status: "on", location, name, isGoogles }),
    clear: () => setState({ status: "off" }),
  };
}
