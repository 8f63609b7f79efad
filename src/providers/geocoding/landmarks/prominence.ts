import { metresBetween, type Place } from "../../../runtime/values/place.ts";
import { type Landmarks, loadLandmarks } from "./landmarks.ts";

/** A large park or temple has several points that stand for it, and some are only its neighbourhood's. */
const SAME_LANDMARK_M = 2_000;
/** The prominence of a place that no list has, and of one that all the world knows. */
const UNKNOWN = 3;
const WORLD_FAMOUS = 6.2;

/** The prominence of the built-in landmark that has a place's name and lies where it does. */
export function landmarkProminence(landmarks: Landmarks, place: Place): number {
  const names = [place.name, place.local_name].flatMap((name) => (typeof name === "string" ? name : []));
  const same = [...new Set(names.flatMap((name) => [name, ...name.split(/[()（）]/, 2)]))]
    .flatMap((name) => landmarks.named(name))
    .filter((hit) => hit.landmark && hit.mark !== "core" && metresBetween(hit, place) <= SAME_LANDMARK_M);
  return Math.max(UNKNOWN, ...same.map(({ prominence }) => prominence));
}

/** How well known each place is, from 0 for one that is not among the built-in landmarks to 1 for a world-famous one. */
export async function prominenceOf(places: readonly Place[]): Promise<number[]> {
  const landmarks = await loadLandmarks();
  return places.map((place) =>
    Math.min(1, (landmarkProminence(landmarks, place) - UNKNOWN) / (WORLD_FAMOUS - UNKNOWN)),
  );
}
