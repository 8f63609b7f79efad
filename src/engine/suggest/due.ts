import timezoneAt from "@photostructure/tz-lookup";
import type { Warning } from "../../runtime/results/result.ts";
import { type LatLng, metresBetween } from "../../runtime/values/place.ts";
import type { SavedProgram } from "../../saved/definition.ts";
import type { Trigger } from "../../saved/triggers.ts";
import { endOfOpening } from "./hours.ts";
import { type Fired, type Firing, idOf } from "./state.ts";

/** One trigger of a program. Its id lasts through new versions that keep the trigger. */
export interface Watched {
  readonly id: string;
  readonly saved: SavedProgram;
  readonly trigger: Trigger;
}

/** A trigger that is due, with what to remember once it has run. */
export interface Due extends Watched {
  readonly firing: Firing;
}

/** One check of where and when the user is. */
export interface Check {
  readonly now: number;
  readonly location: LatLng | undefined;
  /** The zone of the location, or else the caller's. */
  readonly timezone: string;
  readonly fired: Fired;
  readonly warnings: Warning[];
}

/** To have left a circle, one must be beyond it by this share of its radius, within these bounds. GPS wanders less. */
const MARGIN = { share: 0.25, leastM: 75, mostM: 1_000 };

export function watchedIn(programs: readonly SavedProgram[]): Watched[] {
  return programs.flatMap((saved) =>
    (saved.triggers ?? []).map((trigger) => ({ id: idOf(saved.name, trigger), saved, trigger })),
  );
}

export const isInside = ({ near }: Trigger, point: LatLng | undefined): boolean =>
  !near || (point !== undefined && metresBetween(point, near) <= near.radiusM);

function hasLeft({ near }: Trigger, location: LatLng | undefined): boolean {
  if (!near || !location) return false;
  const margin = Math.min(Math.max(near.radiusM * MARGIN.share, MARGIN.leastM), MARGIN.mostM);
  return metresBetween(location, near) > near.radiusM + margin;
}

/** Forgets the firings that are over, and those of triggers that are gone. */
export function rearm(watched: readonly Watched[], { fired, now, location }: Check): void {
  const triggers = new Map(watched.map(({ id, trigger }) => [id, trigger]));
  for (const [id, { until }] of fired) {
    const trigger = triggers.get(id);
    const isOver = until === undefined ? !trigger : now >= until;
    if (isOver || (trigger && hasLeft(trigger, location))) fired.delete(id);
  }
}

/** Whether the trigger has yet to fire here. */
function isArmed({ movedM }: Trigger, last: Firing | undefined, location: LatLng | undefined): boolean {
  if (movedM === undefined) return !last;
  return location !== undefined && (!last?.at || metresBetween(location, last.at) >= movedM);
}

export async function dueAmong(watched: readonly Watched[], check: Check): Promise<Due[]> {
  const { now, location, fired, warnings } = check;
  const due: Due[] = [];
  for (const each of watched) {
    const { hours, near, movedM } = each.trigger;
    // With no condition, a look-ahead is only for stops.
    if (!hours && !near && !movedM) continue;
    if (!isInside(each.trigger, location) || !isArmed(each.trigger, fired.get(each.id), location)) continue;
    const until = hours && (await endOfOpening(hours, now, near ? timezoneAt(near.lat, near.lng) : check.timezone));
    if (hours && until === undefined) {
      const message = `${each.saved.name} did not run: ${JSON.stringify(hours)} cannot be read for this place and day.`;
      warnings.push({ code: "trigger_skipped", message });
    }
    if (hours && !until) continue;
    // To about a metre, which keeps the state short.
    const at = movedM && location && { lat: +location.lat.toFixed(5), lng: +location.lng.toFixed(5) };
    due.push({ ...each, firing: { until: until || undefined, at: at || undefined } });
  }
  return due;
}
