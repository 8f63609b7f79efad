import { DateTime } from "luxon";
import type { CallContext } from "../../../kit/steps.ts";
import type { Place, Table } from "../../../kit/values.ts";
import { withCarried } from "../places/carried.ts";
import { resolveTime, timezoneAt } from "../time/resolve-time.ts";

/** How much later than its usual hour "lunch" or "tonight" may be. */
const LEEWAY_MINUTES = 90;

/** Gives places that were found for a time of day its `earliest` and `latest`, so that a plan goes there then. */
export async function withMealtime(found: Table, at: string, near: Place, context: CallContext): Promise<Table> {
  const zone = await timezoneAt(near);
  const { instant, hasTime, hasDate, isAssumed } = await resolveTime(at, { now: context.now, timezone: zone });
  // "Open now" is no wish to be there this very minute.
  if (!hasTime || (hasDate && Math.abs(instant.getTime() - context.now.getTime()) < 60_000)) return found;
  const text = (minutes: number): string =>
    DateTime.fromJSDate(instant, { zone })
      .plus({ minutes })
      .toFormat(hasDate ? "yyyy-MM-dd'T'HH:mmZZ" : "HH:mm");
  const { name, lat, lng } = near;
  const window = { name, lat, lng, earliest: text(0), latest: text(isAssumed ? LEEWAY_MINUTES : 0) };
  return withCarried(
    found,
    Array.from({ length: found.rowCount }, () => window),
  );
}
