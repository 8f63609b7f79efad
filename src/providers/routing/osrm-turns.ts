import { z } from "zod";
import type { Maneuver, Turn } from "./leg-steps.ts";
import { decodeLine } from "./polyline.ts";

export const osrmStep = z.object({
  distance: z.number(),
  duration: z.number(),
  geometry: z.string(),
  name: z.string().optional(),
  ref: z.string().optional(),
  mode: z.string().optional(),
  maneuver: z.object({ type: z.string(), modifier: z.string().optional(), exit: z.int().optional() }),
});

const BY_TYPE: Readonly<Record<string, Maneuver>> = {
  depart: "depart",
  arrive: "arrive",
  merge: "merge",
  roundabout: "roundabout",
  rotary: "roundabout",
  "exit roundabout": "straight",
  "exit rotary": "straight",
  "new name": "straight",
};
const SIDED = { fork: "keep", "on ramp": "ramp", "off ramp": "exit" } as const;
const BY_MODIFIER: Readonly<Record<string, Maneuver>> = {
  left: "left",
  right: "right",
  "slight left": "slight_left",
  "slight right": "slight_right",
  "sharp left": "sharp_left",
  "sharp right": "sharp_right",
  uturn: "u_turn",
};

/** OSRM asks that a type which a client does not know be read as a plain turn. */
function maneuverOf({ mode, maneuver: { type, modifier = "" } }: z.infer<typeof osrmStep>): Maneuver {
  if (mode === "ferry" && type !== "arrive") return "ferry";
  const side = (["left", "right"] as const).find((word) => modifier.endsWith(word));
  const sided = Object.entries(SIDED).find(([known]) => known === type)?.[1];
  return BY_TYPE[type] ?? (sided && side ? `${sided}_${side}` : BY_MODIFIER[modifier]) ?? "straight";
}

export function turnOf(step: z.infer<typeof osrmStep>): Turn {
  return {
    kind: "turn",
    maneuver: maneuverOf(step),
    street: step.name || step.ref || undefined,
    exit: step.maneuver.exit,
    metres: step.distance,
    seconds: step.duration,
    geometry: decodeLine(step.geometry, 6),
  };
}
