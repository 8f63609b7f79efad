import type { ReactNode } from "react";
import { metresBetween } from "../../../src/runtime/values/place.ts";
import { distanceText } from "../../../src/text/format.ts";
import { defineTexts, useLanguage } from "../language.ts";
import { positionsOf } from "../map/marks.ts";
import { PlaceCards } from "./place-cards.tsx";
import { LegCards, StepCards } from "./route-cards.tsx";
import { TripCards } from "./trip-cards.tsx";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  { reach: (distance: string, name: string) => `Up to ${distance} from ${name}, in a straight line.` },
  { reach: (distance, name) => `${name}から直線距離で最大${distance}です。` },
);

/** How far an area within reach extends. */
function Reach(): ReactNode {
  const [texts, language, { scene }] = [useTexts(), useLanguage(), useView()];
  const [centre, another] = scene.anchors;
  if (!centre || another || scene.rows[0]?.origin === undefined) return null;
  const furthest = scene.features
    .flatMap(({ feature }) => positionsOf(feature.geometry))
    .reduce((most, [lng = 0, lat = 0]) => Math.max(most, metresBetween(centre, { lat, lng })), 0);
  return <p className="muted">{texts.reach(distanceText(furthest, language), centre.name)}</p>;
}

export function Cards(): ReactNode {
  const { kind, table } = useView().scene;
  if (kind === "places" && table) return <PlaceCards table={table} />;
  if (kind === "legs") return <LegCards />;
  if (kind === "steps") return <StepCards />;
  if (kind === "trip") return <TripCards />;
  return kind === "shapes" && <Reach />;
}
