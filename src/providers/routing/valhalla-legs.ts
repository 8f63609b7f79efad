import { z } from "zod";
import type { Maneuver, Turn } from "./leg-steps.ts";
import { decodeLine, lineThrough } from "./polyline.ts";
import type { Leg } from "./router.ts";

/** By Valhalla's maneuver `type`. Any other goes straight on. */
const MANEUVERS: Readonly<Record<number, Maneuver>> = {
  1: "depart",
  2: "depart",
  3: "depart",
  4: "arrive",
  5: "arrive",
  6: "arrive",
  9: "slight_right",
  10: "right",
  11: "sharp_right",
  12: "u_turn",
  13: "u_turn",
  14: "sharp_left",
  15: "left",
  16: "slight_left",
  18: "ramp_right",
  19: "ramp_left",
  20: "exit_right",
  21: "exit_left",
  23: "keep_right",
  24: "keep_left",
  25: "merge",
  26: "roundabout",
  28: "ferry",
  37: "merge",
  38: "merge",
  39: "elevator",
  40: "stairs",
  41: "escalator",
};

const maneuver = z.object({
  type: z.number(),
  street_names: z.array(z.string()).default([]),
  roundabout_exit_count: z.number().optional(),
  time: z.number(),
  length: z.number(),
  begin_shape_index: z.int(),
  end_shape_index: z.int(),
});

export const valhallaLeg = z.object({
  shape: z.string().min(1),
  summary: z.looseObject({ time: z.number(), length: z.number() }),
  maneuvers: z.array(maneuver).optional(),
});

/** A street has its name in several languages, and its route numbers. A name in the reader's script is the best. */
function streetOf(names: readonly string[], language: string): string | undefined {
  const worded = names.filter((name) => /\p{L}{2}/u.test(name));
  const isJapanese = (name: string): boolean => /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(name);
  return worded.find((name) => isJapanese(name) === (language === "ja")) ?? worded[0] ?? names[0];
}

export function legOf({ shape, summary, maneuvers }: z.infer<typeof valhallaLeg>, language: string): Leg {
  const line = decodeLine(shape, 6);
  const stairs = maneuvers?.some(({ type }) => MANEUVERS[type] === "stairs");
  return {
    metres: summary.length * 1000,
    seconds: summary.time,
    line,
    // Valhalla takes `avoid` as a preference, and uses such a road where there is no other.
    uses: Object.entries({ tolls: summary.has_toll, highways: summary.has_highway, ferries: summary.has_ferry, stairs })
      .filter(([, used]) => used === true)
      .map(([kind]) => kind),
    steps: maneuvers?.map(
      (step): Turn => ({
        kind: "turn",
        maneuver: MANEUVERS[step.type] ?? "straight",
        street: streetOf(step.street_names, language),
        exit: step.roundabout_exit_count,
        metres: step.length * 1000,
        seconds: step.time,
        geometry: lineThrough(line.coordinates.slice(step.begin_shape_index, step.end_shape_index + 1)),
      }),
    ),
  };
}
