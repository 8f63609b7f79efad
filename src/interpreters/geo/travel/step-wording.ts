import type { LineString } from "geojson";
import type { Leg, LegStep, Ride, Turn } from "../../../kit/geo.ts";
import { distanceText, durationText, messages } from "../../../kit/text.ts";
import { metresBetween } from "../../../kit/values.ts";

/** Who reads the directions, and where they lead. */
export interface Telling {
  readonly language: string;
  /** Absent when the leg ends at a bare point. */
  readonly destination?: string;
  clock(time: Date): string;
}

const COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"] as const;
/** The first few metres of a line may run any way. */
const HEADING_M = 15;
const JOG_M = 10;

function headingOf({ coordinates }: LineString): (typeof COMPASS)[number] {
  const points = coordinates.map(([lng = 0, lat = 0]) => ({ lat, lng }));
  const [from = { lat: 0, lng: 0 }] = points;
  const to = points.find((point) => metresBetween(from, point) >= HEADING_M) ?? points.at(-1) ?? from;
  const angle = Math.atan2((to.lng - from.lng) * Math.cos((from.lat * Math.PI) / 180), to.lat - from.lat);
  return COMPASS[(Math.round(angle / (Math.PI / 4)) + 8) % 8] ?? "N";
}

/** Nobody paces out 137 m. */
function roundedDistance(metres: number, language: string): string {
  return distanceText(metres < 20 ? Math.max(1, metres) : Math.round(metres / 10) * 10, language);
}

function turnText(turn: Turn, { language, destination }: Telling): string {
  const say = messages(language).directions;
  const { maneuver, street, instruction } = turn;
  const distance = roundedDistance(turn.metres, language);
  if (instruction) return say.told(instruction.replaceAll("\n", " / "), distance);
  if (maneuver === "arrive") return say.arrive(destination);
  if (maneuver === "depart") return say.head(say.compass[headingOf(turn.geometry)], street, distance);
  if (maneuver === "straight") return say.straight(street, distance);
  if (maneuver === "roundabout") return say.turn(say.roundabout(turn.exit), street, distance);
  if (maneuver === "ferry" || maneuver === "stairs" || maneuver === "escalator" || maneuver === "elevator")
    return say.take[maneuver];
  return say.turn(say.maneuver[maneuver], street, distance);
}

export function lineText({ vehicle, line }: Ride, language: string): string {
  const say = messages(language).directions;
  return say.line(say.vehicle[vehicle], line);
}

function rideText(ride: Ride, { language, clock }: Telling): string {
  const say = messages(language).directions;
  const { from, to, headsign, stops, headwaySeconds } = ride;
  const boarding = from.platform ? say.platform(from.name, from.platform) : from.name;
  const text = say.ride(
    lineText(ride, language),
    headsign,
    boarding,
    clock(ride.depart),
    to.name,
    clock(ride.arrive),
    stops,
  );
  return headwaySeconds ? say.atIntervals(text, durationText(headwaySeconds / 60, language)) : text;
}

export function stepText(step: LegStep, telling: Telling): string {
  if (step.kind === "turn") return turnText(step, telling);
  if (step.kind === "ride") return rideText(step, telling);
  const { language, destination } = telling;
  const [time, distance] = [durationText(step.seconds / 60, language), roundedDistance(step.metres, language)];
  return messages(language).directions.walk(step.to?.name ?? destination, time, distance, step.estimated === true);
}

/** All that can be said of a leg whose turns are unknown. */
export function bearingText({ line: { coordinates }, metres }: Leg, { language, destination }: Telling): string {
  const say = messages(language).directions;
  const ends = coordinates.filter((_, index) => index === 0 || index === coordinates.length - 1);
  return say.bearing(
    destination,
    say.compass[headingOf({ type: "LineString", coordinates: ends })],
    roundedDistance(metres, language),
  );
}

function joined(first: Turn, second: Turn): Pick<Turn, "metres" | "seconds" | "geometry"> {
  const coordinates = [...first.geometry.coordinates, ...second.geometry.coordinates.slice(1)];
  return {
    metres: first.metres + second.metres,
    seconds: first.seconds + second.seconds,
    geometry: { type: "LineString", coordinates },
  };
}

const sideOf = ({ maneuver }: Turn): string | undefined => /^(?:slight_|keep_)?(left|right)$/.exec(maneuver)?.[1];

/** A few steps out of a door, or to one side and back at a crossing, become part of the stretch after them. */
function withoutJogs(turns: readonly Turn[]): Turn[] {
  const kept: Turn[] = [];
  for (const turn of turns) {
    const last = kept.at(-1);
    const isShort = last && last.metres < JOG_M && !last.instruction && sideOf(turn);
    if (isShort && (last.maneuver === "depart" || (sideOf(last) && sideOf(last) !== sideOf(turn)))) {
      const maneuver = last.maneuver === "depart" ? "depart" : "straight";
      kept[kept.length - 1] = { ...turn, ...joined(last, turn), maneuver };
    } else kept.push(turn);
  }
  return kept;
}

/** Folds into the turn before it each one that asks nothing of the traveller: going straight on with no new name. */
export function withoutIdleTurns(turns: readonly Turn[]): Turn[] {
  const kept: Turn[] = [];
  for (const turn of withoutJogs(turns)) {
    const last = kept.at(-1);
    const isIdle =
      turn.maneuver === "straight" &&
      !turn.instruction &&
      (!turn.street || turn.street === last?.street || last?.maneuver === "roundabout");
    if (!last || !isIdle || /^(?:ferry|stairs|escalator|elevator)$/.test(last.maneuver)) {
      kept.push(turn);
      continue;
    }
    kept[kept.length - 1] = {
      ...last,
      // After a roundabout, the street to name is the one that leaves it.
      street: last.maneuver === "roundabout" ? turn.street : last.street,
      ...joined(last, turn),
    };
  }
  return kept;
}
