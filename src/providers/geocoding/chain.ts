import { endsTheRun, messageOf } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { metresBetween } from "../../runtime/values/place.ts";
import { type Candidate, doubtsAbout, type Geocoder } from "./geocoder.ts";
import { KeyRejected } from "./key-rejected.ts";

export interface Link {
  readonly geocoder: Geocoder;
  /** A free public service may be down. Its failure is a warning if a later link has the answer, as any refused key is. */
  readonly dispensable?: boolean;
}

/** A near miss that lies farther than this from the town in the address is some other place. */
const IN_TOWN_M = 50_000;

type Answer = readonly [Candidate, ...Candidate[]];

/** Asks each geocoder in turn. The first sure answer wins, or else the least doubtful one. */
export function chain(links: readonly Link[]): Geocoder {
  /** By the signal, which the lookups of one line share. A refused key is not sent again for that line's other names. */
  const refusals = new WeakMap<AbortSignal, Map<Geocoder, KeyRejected>>();

  async function firstAnswer(
    context: CallContext,
    ask: (geocoder: Geocoder) => Promise<readonly Candidate[]>,
  ): Promise<readonly Candidate[]> {
    const failures: unknown[] = [];
    const refused = refusals.get(context.signal) ?? new Map<Geocoder, KeyRejected>();
    refusals.set(context.signal, refused);
    let best: Answer | undefined;
    for (const { geocoder, dispensable } of links) {
      const [first, ...others] = await (refused.has(geocoder)
        ? Promise.reject(refused.get(geocoder))
        : ask(geocoder)
      ).catch((error: unknown) => {
        if (error instanceof KeyRejected) refused.set(geocoder, error);
        else if (!dispensable || endsTheRun(error)) throw error;
        failures.push(error);
        return [];
      });
      if (first === undefined) continue;
      if (best === undefined || beats(first, best[0])) best = [first, ...others];
      if (doubtsAbout(first) === 0) break;
    }
    if (best === undefined && failures.length > 0) throw failures[0];
    for (const failure of failures) context.warn("provider_failed", `${messageOf(failure)}. Another source answered.`);
    return best ?? [];
  }

  return {
    name: [...new Set(links.map(({ geocoder }) => geocoder.name))].join(", "),
    geocode: (query, context) => firstAnswer(context, (geocoder) => geocoder.geocode(query, context)),
    async reverse(point, context) {
      const [place] = await firstAnswer(context, async (geocoder) => {
        const found = await geocoder.reverse?.(point, context);
        return found ? [found] : [];
      });
      return place;
    },
    async nearMatches(query, context) {
      const names = await Promise.all(links.map(({ geocoder }) => geocoder.nearMatches?.(query, context) ?? []));
      return [...new Set(names.flat())];
    },
  };
}

function beats(later: Candidate, earlier: Candidate): boolean {
  if (doubtsAbout(later) !== doubtsAbout(earlier)) return doubtsAbout(later) < doubtsAbout(earlier);
  const isTownOfAddress =
    later.$match?.inexact === true && (later.precision === "town" || later.precision === "district");
  return isTownOfAddress && metresBetween(later, earlier) > IN_TOWN_M;
}
