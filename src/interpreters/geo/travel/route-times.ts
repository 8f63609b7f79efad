import { DateTime } from "luxon";
import type { Leg } from "../../../kit/geo.ts";
import type { CallContext } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import type { LatLng } from "../../../kit/values.ts";
import { resolveTime, timezoneAt } from "../time/resolve-time.ts";

/** A time as the clocks at `point` show it. A day alone means the present time of day on it, not its midnight. */
export async function momentAt(text: string, point: LatLng, context: CallContext): Promise<Date> {
  const zone = await timezoneAt(point);
  const { instant, hasTime, isAssumed } = await resolveTime(text, { now: context.now, timezone: zone });
  if (hasTime && !isAssumed) return instant;
  const { hour, minute, second, millisecond } = DateTime.fromJSDate(context.now, { zone });
  const moment = DateTime.fromJSDate(instant, { zone }).set(hasTime ? {} : { hour, minute, second, millisecond });
  const clock = moment.toFormat("HH:mm");
  const assumed = messages(context.language).route.assumedTime(clock);
  context.warn("assumed_time", assumed);
  return moment.toJSDate();
}

/** When each point is passed, in its own time zone, with no stay at the stops. */
export function passingTimes(
  points: readonly LatLng[],
  legs: readonly Leg[],
  anchor: { readonly moment: Date; readonly isArrival: boolean },
): Promise<(string | null)[]> {
  const elapsed = [0];
  for (const { seconds } of legs) elapsed.push((elapsed.at(-1) ?? 0) + Math.round(seconds));
  const start = anchor.moment.getTime() / 1000 - (anchor.isArrival ? (elapsed.at(-1) ?? 0) : 0);
  return Promise.all(
    points.map(async (point, index) => {
      const time = DateTime.fromSeconds(Math.floor(start + (elapsed[index] ?? 0)), { zone: await timezoneAt(point) });
      return time.toISO({ suppressMilliseconds: true });
    }),
  );
}
