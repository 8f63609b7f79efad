import type { ReactNode } from "react";
import { messages } from "../../../src/messages/index.ts";
import { Icon } from "../icon.tsx";
import { defineTexts, useLanguage } from "../language.ts";
import { Card, CardLink, clock, facts, said } from "./card.tsx";
import { textOf } from "./cells.tsx";
import type { Properties } from "./scene.ts";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  {
    inMaps: "Open in Google Maps",
    steps: "Step by step",
    stepsOf: (option: number) => `Step by step for option ${option}`,
    start: "Your location",
    towards: (line: string, headsign: string) => `Take ${line}${headsign && ` towards ${headsign}`}`,
    board: "Board at",
    alight: "Get off at",
    about: (time: string) => `about ${time}`,
  },
  {
    inMaps: "Google マップで開く",
    steps: "道順を見る",
    stepsOf: (option) => `ルート${option}の道順を見る`,
    start: "現在地",
    towards: (line, headsign) => `${line}${headsign && `（${headsign}行き）`}に乗る`,
    board: "乗車:",
    alight: "降車:",
    about: (time) => `約${time}`,
  },
);

const COORDINATES = /^-?[\d.]+,-?[\d.]+$/;
const MOST_LEGS = 50;

const times = ({ depart, arrive }: Properties): string => (depart && arrive ? `${clock(depart)}–${clock(arrive)}` : "");

/** Asks for the turns by a written program, so that it needs no model. */
export function StepsButton({ row }: { row?: number }): ReactNode {
  const [texts, language, { follow, isLatest, scene }] = [useTexts(), useLanguage(), useView()];
  // An estimate is a straight line, which has no turns.
  if (!isLatest || scene.isEstimate) return null;
  const question = row === undefined ? texts.steps : texts.stepsOf(row + 1);
  const program = `STEPS=DIRECTIONS(route=PREVIOUS${row === undefined ? "" : `[${row}]`})`;
  return (
    <button type="button" className="more" onClick={() => follow({ question, program, language })}>
      <Icon name="route" />
      {texts.steps}
    </button>
  );
}

export function LegCards(): ReactNode {
  const [texts, { scene, writer }] = [useTexts(), useView()];
  const hasOptions = scene.rows.some(({ option }) => Number(option) > 1);
  const end = (name: string): string => (COORDINATES.test(name) ? pointName(name) : name);
  const isHere = (name: string): boolean => ["en", "ja"].some((language) => name === messages(language).answer.here);
  const pointName = (point: string): string =>
    scene.anchors.some(({ name, lat, lng }) => `${lat},${lng}` === point && isHere(name)) ? texts.start : point;
  return (
    <>
      <ol className="cards">
        {scene.rows.slice(0, MOST_LEGS).map((leg, row) => {
          const say = (handle: string): string => said(writer, leg, handle);
          const mark =
            scene.rows.length > 1 ? (
              row + 1
            ) : (
              <Icon name={leg.mode === "walk" ? "walk" : leg.line ? "ride" : "route"} />
            );
          const time = say("minutes") || say("rough_minutes");
          const isRough = leg.estimated === true || leg.minutes === null;
          const title = `${end(textOf(leg.origin))} → ${end(textOf(leg.destination))}`;
          return (
            <Card key={row} row={row} mark={mark} title={title} aside={time && isRough ? texts.about(time) : time}>
              <p>{facts(times(leg), say("mode"), say("line"), say("via"), say("distance_m"), say("fare"))}</p>
              <p className="links">
                {hasOptions && <StepsButton row={row} />}
                <CardLink url={leg.maps_url} icon="link">
                  {texts.inMaps}
                </CardLink>
              </p>
            </Card>
          );
        })}
      </ol>
      {!hasOptions && <StepsButton />}
    </>
  );
}

export function StepCards(): ReactNode {
  const [texts, { scene, writer }] = [useTexts(), useView()];
  return (
    <ol className="cards compact">
      {scene.rows.map((step, row) => {
        const say = (handle: string): string => said(writer, step, handle);
        return (
          <Card
            key={row}
            row={row}
            mark={step.line ? <Icon name="ride" /> : row + 1}
            tone={step.line ? "ride" : "plain"}
            title={step.line ? texts.towards(textOf(step.line), textOf(step.headsign)) : textOf(step.instruction)}
            aside={step.line ? facts(say("minutes"), say("fare")) : undefined}
          >
            {step.line && (
              <>
                <p>
                  <time>{clock(step.depart)}</time> {texts.board} {textOf(step.from_stop)}
                </p>
                <p>
                  <time>{clock(step.arrive)}</time> {texts.alight} {textOf(step.to_stop)}
                </p>
              </>
            )}
            {step.maps_url && (
              <p className="links">
                <CardLink url={step.maps_url} icon="link">
                  {texts.inMaps}
                </CardLink>
              </p>
            )}
          </Card>
        );
      })}
    </ol>
  );
}
