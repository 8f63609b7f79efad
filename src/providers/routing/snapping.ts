import { StepError } from "../../runtime/errors.ts";
import { inLanguage } from "../../runtime/language.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng } from "../../runtime/values/place.ts";

/** Routers move a point to the nearest road, however far that is. Past this, the answer is about somewhere else. */
export const SNAP_LIMIT_M = 1000;

/** A gap between a place and its road that is long enough to change an answer. */
export const NOTABLE_GAP_M = 200;

const NAMED = 5;

function namesOf(points: readonly LatLng[]): string {
  const names = [
    ...new Set(points.map((point) => ("name" in point ? String(point.name) : `${point.lat},${point.lng}`))),
  ];
  return names.slice(0, NAMED).join(", ") + (names.length > NAMED ? ", …" : "");
}

function offRoadText(points: readonly LatLng[], language: string): string {
  return inLanguage(language, {
    en: `The router knows no road within ${SNAP_LIMIT_M} m of ${namesOf(points)}.`,
    ja: `${namesOf(points)}から${SNAP_LIMIT_M} m以内の道路が経路データにありません。`,
  });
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
  const message = inLanguage(context.language, {
    en: `Over ${NOTABLE_GAP_M} m from the nearest road, a stretch that the times leave out: ${namesOf(apart)}`,
    ja: `最寄りの道路から${NOTABLE_GAP_M} m以上離れており、その区間は所要時間に含まれていません: ${namesOf(apart)}`,
  });
  context.warn("off_road", message);
}
