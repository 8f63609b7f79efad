import type { Leg, LegStep, Router } from "../../../kit/geo.ts";
import { ROUTING_SETUP } from "../../../kit/geo.ts";
import { type CallContext, exceeded } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import type { Cell, RowRecord } from "../../../kit/values.ts";
import { tellingAt } from "./leg-details.ts";
import { isoAt } from "./route-times.ts";
import { journeysIn, legOf } from "./row-legs.ts";
import { bearingText, stepText, type Telling, withoutIdleTurns } from "./step-wording.ts";
import { minutesOf } from "./wording.ts";

/** A row's point is where its step begins. */
function stretchCells({ metres, seconds, geometry }: Pick<LegStep, "metres" | "seconds" | "geometry">): RowRecord {
  const [lng = null, lat = null] = geometry.coordinates[0] ?? [];
  return {
    distance_m: Math.round(metres),
    minutes: minutesOf(seconds),
    lat,
    lng,
    geometry: metres > 0 && lat !== null ? (geometry as unknown as Cell) : null,
  };
}

async function rowOf(step: LegStep, telling: Telling): Promise<RowRecord> {
  const row = { instruction: stepText(step, telling), ...stretchCells(step) };
  if (step.kind !== "ride") return { ...row, street: step.kind === "turn" ? (step.street ?? null) : null };
  return {
    ...row,
    line: step.line,
    headsign: step.headsign ?? null,
    from_stop: step.from.name,
    to_stop: step.to.name,
    depart: await isoAt(step.depart, step.from),
    arrive: await isoAt(step.arrive, step.to),
    fare: step.fare?.amount ?? null,
    currency: step.fare?.currency ?? null,
  };
}

/** A walk is told turn by turn where its turns are known, and ends by naming the stop. */
function rowsOf({ steps = [] }: Leg, telling: Telling): Promise<RowRecord>[] {
  if (steps.every((step) => step.kind === "turn")) return withoutIdleTurns(steps).map((turn) => rowOf(turn, telling));
  return steps.flatMap((step) => {
    if (step.kind !== "walk") return rowOf(step, telling);
    if (step.metres < 1) return [];
    if (!step.turns?.length) return rowOf(step, telling);
    const toStop = { ...telling, destination: step.to?.name ?? telling.destination };
    return withoutIdleTurns(step.turns).map((turn) => rowOf(turn, toStop));
  });
}

export async function directionRows(
  route: readonly RowRecord[],
  router: Router,
  context: CallContext,
): Promise<RowRecord[]> {
  const { language } = context;
  const say = messages(language).directions;
  const journeys = journeysIn(route, language);
  if (journeys.length > context.limits.fanOut) throw exceeded("fanOut", context.limits);
  const rows: RowRecord[] = [];
  for (const journey of journeys) {
    const leg = await legOf(journey, router, context);
    const [from = { lat: 0, lng: 0 }] = journey.request.points;
    const telling = await tellingAt(from, language, journey.destination);
    if (leg?.steps?.length) {
      rows.push(...(await Promise.all(rowsOf(leg, telling))));
      continue;
    }
    const text = journey.request.mode === "transit" ? say.noRides : say.noTurns;
    context.warn("no_directions", `${text} ${ROUTING_SETUP}`, { partial: true, text });
    const instruction = leg ? bearingText(leg, telling) : say.unknownWay(journey.destination);
    rows.push({
      instruction,
      ...(leg && stretchCells({ ...leg, geometry: leg.line })),
      maps_url: journey.row.maps_url ?? null,
    });
  }
  return rows;
}
