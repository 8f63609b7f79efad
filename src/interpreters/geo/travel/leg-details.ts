import { DateTime } from "luxon";
import type { Leg } from "../../../kit/geo.ts";
import { messages } from "../../../kit/text.ts";
import type { LatLng, RowRecord } from "../../../kit/values.ts";
import { timezoneAt } from "../time/resolve-time.ts";
import { lineText, stepText, type Telling } from "./step-wording.ts";

export async function tellingAt(point: LatLng, language: string, destination?: string): Promise<Telling> {
  const zone = await timezoneAt(point);
  return { language, destination, clock: (time) => DateTime.fromJSDate(time, { zone }).toFormat("HH:mm") };
}

/** The cells that say what a leg by transit rides. A fare is given only when every ride's is known. */
export async function rideCells({ steps = [] }: Leg, language: string): Promise<RowRecord> {
  const rides = steps.filter((step) => step.kind === "ride");
  const [first] = rides;
  if (!first) return steps.length > 0 ? { instruction: messages(language).directions.walkInstead } : {};
  const telling = await tellingAt(first.from, language);
  const currency = first.fare?.currency;
  const fare = rides.reduce((sum, { fare }) => sum + (fare && fare.currency === currency ? fare.amount : NaN), 0);
  return {
    instruction: messages(language).directions.inTurn(rides.map((ride) => stepText(ride, telling))),
    line: rides.map((ride) => lineText(ride, language)).join(" → "),
    changes: rides.length - 1,
    ...(currency && !Number.isNaN(fare) && { fare: Number(fare.toFixed(2)), currency }),
  };
}

/** For each way, the street that it follows farthest, out of those that tell it apart from the ways before it. */
export function mainStreets(ways: readonly (readonly Leg[])[]): (string | undefined)[] {
  const chosen: (string | undefined)[] = [];
  for (const legs of ways) {
    const lengths = new Map<string, number>();
    for (const step of legs.flatMap(({ steps = [] }) => steps))
      if (step.kind === "turn" && step.street && !chosen.includes(step.street))
        lengths.set(step.street, (lengths.get(step.street) ?? 0) + step.metres);
    chosen.push([...lengths].sort((a, b) => b[1] - a[1])[0]?.[0]);
  }
  return chosen;
}
