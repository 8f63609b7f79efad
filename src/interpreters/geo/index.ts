import type { Step } from "../../kit/steps.ts";
import { directions } from "./directions.ts";
import { distance } from "./distance.ts";
import { geocode } from "./geocode.ts";
import { hotels } from "./hotels.ts";
import { map } from "./map.ts";
import { nearby } from "./nearby.ts";
import { nearest } from "./nearest.ts";
import { placeInfo } from "./place-info.ts";
import { planTrip } from "./plan-trip.ts";
import { reachable } from "./reachable.ts";
import { restaurants } from "./restaurants.ts";
import { reverseGeocode } from "./reverse-geocode.ts";
import { route } from "./route.ts";

export const geoSteps: readonly Step[] = [
  geocode,
  reverseGeocode,
  nearby,
  nearest,
  placeInfo,
  distance,
  route,
  directions,
  reachable,
  planTrip,
  restaurants,
  hotels,
  map,
];
