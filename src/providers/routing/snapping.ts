import { messages } from "../../messages/index.ts";
import { StepError } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";

/** Routers move a point to the nearest road, however far that is. Past this, the answer is about somewhere else. */
export const SNAP_LIMIT_M = 1000;

/** A gap between a place and its road that is long enough to change an answer. */
export const NOTABLE_GAP_M = 200;

const NAMED = 5;

export function namesOf(points: readonly LatLng[]): string {
  const names = [
    ...new Set(points.map((point) => ("name" in point ? String(point.name) : `${point.lat},${point.lng}`))),
  ];
  return names.slice(0, NAMED).join(", ") + (names.length > NAMED ? ", …" : "");
}

function offRoadText(points: readonly LatLng[], language: string): string {
  return messages(language).route.noRoadNear(SNAP_LIMIT_M, namesOf(points));
}

export function offRoadError(points: readonly LatLng[], context: CallContext): StepError {
  return new StepError(offRoadText(points, context.language), { code: "place_not_found" });
}

export function warnOffRoad(points: readonly LatLng[], context: CallContext): void {
  if (points.length > 0) context.warn("off_road", offRoadText(points, context.language), { partial: true });
}

/** Names the points of a matrix whose times start or end well short of them. `gaps` has the metres for each point. */
export function warnOfGaps(points: readonly LatLng[], gaps: readonly number[], context: CallContext): void {
  const apart = points.filter((_, index) => (gaps[index] ?? 0) > NOTABLE_GAP_M && (gaps[index] ?? 0) <= SNAP_LIMIT_M);
  if (apart.length === 0) return;
  const message = messages(context.language).route.farFromRoad(NOTABLE_GAP_M, namesOf(apart));
  context.warn("off_road", message);
}
