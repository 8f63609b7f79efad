import { z } from "zod";
import type { Result } from "../runtime/results/result.ts";
import { type LatLng, metresBetween } from "../runtime/values/place.ts";
import type { Json } from "../runtime/values/table.ts";
import { callFields } from "./calls.ts";
import { columnsOf } from "./columns.ts";
import { DEFAULT_WITHIN_KM, isAnswer, pairsUp } from "./matching.ts";

const withinKm = z.number().positive().optional();

/** Strict, because a misspelt field would make a case that cannot fail. */
export const expectationSchema = z.strictObject({
  status: z.enum(["ok", "empty", "partial", "needs_input", "unsupported", "failed"]).optional(),
  answers: z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
  ordered: z.boolean().optional(),
  places: z
    .array(z.object({ lat: z.number().min(-90).max(90), lng: z.number().min(-180).max(180), withinKm }))
    .optional(),
  withinKm,
  ...callFields,
});

export type Expectation = z.infer<typeof expectationSchema>;

/** Such a case judges the plan, so it can be scored whatever came of the step's own work. */
export function isOnlyAboutCalls({ status, answers, places, mustCall, mustNotCall }: Expectation): boolean {
  return Boolean(mustCall ?? mustNotCall) && !status && !answers && !places;
}

function pointsOf({ geojson }: Result): LatLng[] {
  return (geojson?.features ?? []).flatMap(({ geometry }) => {
    const [lng, lat] = geometry.type === "Point" ? geometry.coordinates : [];
    return lat === undefined || lng === undefined ? [] : { lat, lng };
  });
}

/** What keeps a result from meeting the expectation, if anything. */
export function unmet(expect: Expectation, result: Result): string | undefined {
  if (isOnlyAboutCalls(expect)) return result.steps.length > 0 ? undefined : "The program does not check.";
  const { status = "ok", answers, ordered, places } = expect;
  if (result.status !== status) return `The status is ${result.status}, not ${status}.`;
  if (answers) {
    const holdsThem = (column: readonly Json[]): boolean =>
      ordered
        ? column.length === answers.length && answers.every((answer, index) => isAnswer(answer, column[index] ?? null))
        : pairsUp(answers, column, isAnswer);
    if (!columnsOf(result).some(holdsThem)) return "No column holds exactly the answers.";
  }
  if (!places) return undefined;
  const points = pointsOf(result);
  const arePlaces = pairsUp(
    places,
    points,
    (place, point) => metresBetween(place, point) <= 1000 * (place.withinKm ?? expect.withinKm ?? DEFAULT_WITHIN_KM),
  );
  const shown = points.slice(0, 5).map(({ lat, lng }) => `${lat.toFixed(3)},${lng.toFixed(3)}`);
  return arePlaces ? undefined : `The map has other points (${points.length}): ${shown.join(" ")}`.trim();
}
