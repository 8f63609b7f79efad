import type { Candidate, Geocoder } from "../../kit/geo.ts";
import type { CallContext } from "../../kit/steps.ts";

interface Lookup {
  readonly candidates: Promise<readonly Candidate[]>;
  /** What the geocoder reported, held back until it is known that the name is wanted. */
  readonly reports: ((context: CallContext) => void)[];
}

/** By the signal, which a line shares with its `prefetch` calls and with nothing else. They go when the line does. */
const LOOKUPS = new WeakMap<AbortSignal, Map<string, Lookup>>();

/** A geocoder that asks once for each name in a line, so that a name sought early is not paid for twice. */
export function onceALine(geocoder: Geocoder): Geocoder {
  return {
    name: geocoder.name,
    nearMatches: geocoder.nearMatches?.bind(geocoder),
    async geocode(query, context) {
      const lookups = LOOKUPS.get(context.signal) ?? new Map<string, Lookup>();
      LOOKUPS.set(context.signal, lookups);
      const key = JSON.stringify(query);
      let lookup = lookups.get(key);
      if (!lookup) {
        const reports: Lookup["reports"] = [];
        const candidates = geocoder.geocode(query, {
          ...context,
          warn: (...warning) => reports.push((later) => later.warn(...warning)),
          attribute: (attribution) => reports.push((later) => later.attribute(attribution)),
        });
        lookup = { candidates, reports };
        lookups.set(key, lookup);
      }
      const { candidates, reports } = lookup;
      return candidates.finally(() => {
        for (const report of reports) report(context);
      });
    },
  };
}
