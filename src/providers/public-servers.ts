import type { ServiceTerms } from "./service.ts";

type Pace = Pick<ServiceTerms, "intervalMs" | "concurrency">;

const ONE_A_SECOND: Pace = { intervalMs: 1_000, concurrency: 1 };

const PACES: Readonly<Record<string, Pace>> = {
  "openstreetmap.org": ONE_A_SECOND,
  "openstreetmap.de": ONE_A_SECOND,
  "project-osrm.org": ONE_A_SECOND,
  "transitous.org": ONE_A_SECOND,
  "overpass-api.de": { concurrency: 1 },
  // It publishes no rate, and bans heavy users.
  "photon.komoot.io": { intervalMs: 500, concurrency: 2 },
};

/** Wikipedia allows 200 requests a minute and three at once, which its two uses divide between them. */
const WIKIPEDIA_SHARES = {
  geocoding: { intervalMs: 400, concurrency: 2 },
  search: { intervalMs: 1_200, concurrency: 1 },
} as const;

function isUnder(url: string, domain: string): boolean {
  return `.${new URL(url).hostname}`.endsWith(`.${domain}`);
}

/** What a public server's policy allows, whether it is the default or a setting names it. Others have no pace. */
export function publicPace(url: string): Pace | undefined {
  return Object.entries(PACES).find(([domain]) => isUnder(url, domain))?.[1];
}

export function isTransitous(url: string): boolean {
  return isUnder(url, "transitous.org");
}

export function wikipediaPace(url: string, use: keyof typeof WIKIPEDIA_SHARES): Pace {
  return isUnder(url, "wikipedia.org") ? WIKIPEDIA_SHARES[use] : { concurrency: 3 };
}
