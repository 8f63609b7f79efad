import { Fragment, type ReactNode } from "react";
import { timeText } from "../../../src/text/time-text.ts";
import { defineTexts } from "../language.ts";
import { Card, clock, facts, said } from "./card.tsx";
import { Link, textOf } from "./cells.tsx";
import { StepsButton } from "./route-cards.tsx";
import type { Properties } from "./scene.ts";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  {
    day: (day: string) => `Day ${day}`,
    spare: (time: string) => `${time} to spare`,
    unknownHours: "hours unknown",
    directions: "Directions",
  },
  {
    day: (day) => `${day}日目`,
    spare: (time) => `空き時間${time}`,
    unknownHours: "営業時間は不明",
    directions: "経路",
  },
);

/** How a stop is reached. */
function Way({ stop }: { stop: Properties }): ReactNode {
  const [texts, { writer }] = [useTexts(), useView()];
  const say = (handle: string): string => said(writer, stop, handle);
  const { travel, mode } = writer.words.trip;
  const modes = new Map(Object.entries(mode));
  if (!stop.maps_url && !stop.wait_minutes) return null;
  return (
    <li className="way">
      {facts(
        Boolean(stop.maps_url) &&
          travel(say("travel_minutes"), modes.get(textOf(stop.mode)) ?? "", stop.estimated === true),
        Boolean(stop.wait_minutes) && texts.spare(say("wait_minutes")),
      )}
      {stop.maps_url && (
        <>
          {" · "}
          <Link url={textOf(stop.maps_url)}>{texts.directions}</Link>
        </>
      )}
      {stop.mode === "transit" && stop.instruction && <p>{textOf(stop.instruction)}</p>}
    </li>
  );
}

export function TripCards(): ReactNode {
  const [texts, { scene, writer }] = [useTexts(), useView()];
  const days = [...new Set(scene.rows.map(({ day }) => textOf(day)))];
  const sections = days.map((day) => {
    const stops = [...scene.rows.entries()].filter(([, stop]) => textOf(stop.day) === day);
    const date = timeText(textOf(stops[0]?.[1].arrive), writer.reader, "date");
    return (
      <section key={day} className="timeline">
        <h3 className="caption">{facts(days.length > 1 && texts.day(day), date)}</h3>
        <ol className="cards compact">
          {stops.map(([row, stop]) => {
            const { arrive, leave, hours_known } = stop;
            const name = writer.name(stop).replace(/^-?[\d.]+,-?[\d.]+$/, writer.words.answer.here);
            const title = (
              <>
                {name} {hours_known === false && <span className="badge">{texts.unknownHours}</span>}
              </>
            );
            const aside = arrive === leave ? clock(arrive) : `${clock(arrive)}–${clock(leave)}`;
            return (
              <Fragment key={row}>
                <Way stop={stop} />
                <Card
                  {...{ row, title, aside }}
                  mark={scene.numbers[row]}
                  tone={scene.numbers[row] ? undefined : "plain"}
                />
              </Fragment>
            );
          })}
        </ol>
      </section>
    );
  });
  return (
    <>
      {sections}
      <StepsButton />
    </>
  );
}
