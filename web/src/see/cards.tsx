import { type ReactNode, useState } from "react";
import { metresBetween } from "../../../src/runtime/values/place.ts";
import { distanceText } from "../../../src/text/format.ts";
import { defineTexts, useLanguage } from "../language.ts";
import { positionsOf } from "../map/marks.ts";
import { PlaceCards } from "./place-cards.tsx";
import { repeatsCards } from "./prose.ts";
import { LegCards, StepCards } from "./route-cards.tsx";
import { TripCards } from "./trip-cards.tsx";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  {
    reach: (distance: string, name: string) => `Up to ${distance} from ${name}, in a straight line.`,
    trip: "Stops and directions",
    places: "Details of each place",
  },
  {
    reach: (distance, name) => `${name}から直線距離で最大${distance}です。`,
    trip: "立ち寄り先と経路",
    places: "各スポットの詳細",
  },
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

function AllCards(): ReactNode {
  const { kind, table } = useView().scene;
  if (kind === "places" && table) return <PlaceCards table={table} />;
  if (kind === "legs") return <LegCards />;
  if (kind === "steps") return <StepCards />;
  if (kind === "trip") return <TripCards />;
  return kind === "shapes" && <Reach />;
}

/** Cards that would repeat the answer's own table are folded away, until they or a pin are chosen. */
function Folded({ label }: { label: string }): ReactNode {
  const { row } = useView().selection;
  const [[isOpen, seen], setState] = useState<readonly [boolean, number | undefined]>([false, undefined]);
  if (row !== seen) setState([isOpen || row !== undefined, row]);
  return (
    <details
      className="fold folded-cards"
      open={isOpen}
      onToggle={({ currentTarget }) => setState([currentTarget.open, row])}
    >
      <summary>{label}</summary>
      <div className="stack">{isOpen && <AllCards />}</div>
    </details>
  );
}

export function Cards(): ReactNode {
  const [texts, { shown, scene }] = [useTexts(), useView()];
  if (!repeatsCards(shown.result, scene)) return <AllCards />;
  return <Folded key={shown.result?.program} label={scene.kind === "trip" ? texts.trip : texts.places} />;
}
