import { type ReactNode, useState } from "react";
import type { TableJson } from "stepline/client";
import { meaningOf } from "../../../src/runtime/results/meaning.ts";
import { nameColumn } from "../../../src/runtime/results/writer.ts";
import { defineTexts } from "../language.ts";
import { Card, CardLink, clock, facts, said } from "./card.tsx";
import { textOf } from "./cells.tsx";
import type { Properties } from "./scene.ts";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  {
    open: "Open",
    closed: "Closed",
    until: (time: string) => `Open until ${time}`,
    unknownHours: "Hours unknown",
    free: "Free",
    directions: "Directions",
    website: "Website",
    more: (count: number) => `Show ${count} more`,
    kinds: {} as Record<string, string>,
  },
  {
    open: "営業中",
    closed: "営業時間外",
    until: (time) => `${time}まで営業`,
    unknownHours: "営業時間は不明",
    free: "無料",
    directions: "経路",
    website: "ウェブサイト",
    more: (count) => `さらに${count}件を表示`,
    kinds: {
      temple: "寺",
      shrine: "神社",
      castle: "城",
      museum: "博物館・美術館",
      park: "公園",
      garden: "庭園",
      market: "市場",
      station: "駅",
      cafe: "カフェ",
      restaurant: "レストラン",
      hotel: "ホテル",
      pharmacy: "薬局",
      convenience: "コンビニ",
      supermarket: "スーパー",
    },
  },
);

const AT_ONCE = 8;
/** A sentence needs no label. */
const SENTENCE = /\s.+\s.+\s.+[.!?]$|。$/s;
/** The columns that have their own place on a card. */
const PLACED = /^(category|kind|distance_m|minutes|open|closes|hours|price|address|name_[a-z]{2})$/;

function PlaceCard({ place, row, details }: { place: Properties; row: number; details: Details }): ReactNode {
  const [texts, { writer, scene, shown }] = [useTexts(), useView()];
  const say = (handle: string): string => said(writer, place, handle);
  const name = writer.name(place);
  const own = textOf(place[nameColumn(Object.keys(place)) ?? ""]);
  const kind = textOf(place.category ?? place.kind);
  const asked = details.filter(({ handle }) => say(handle));
  const labelled = asked.filter(({ handle }) => !SENTENCE.test(say(handle)));
  const isInAnswer = (text: string): boolean => scene.rows.length === 1 && Boolean(shown.result?.answer.includes(text));
  const closes = clock(place.closes);
  const hasPoint = typeof place.lat === "number" && typeof place.lng === "number";
  const way = hasPoint ? `https://www.google.com/maps/dir/?api=1&destination=${place.lat},${place.lng}` : null;
  const what = facts(
    Object.hasOwn(texts.kinds, kind) ? texts.kinds[kind] : kind.replaceAll("_", " "),
    place.price === 0 ? texts.free : say("price"),
    own !== name && own,
  );
  const lines = [
    ...asked.map(({ handle }) => say(handle)).filter((text) => SENTENCE.test(text) && !isInAnswer(text)),
    say("address"),
  ];
  return (
    <Card
      row={row}
      mark={scene.rows.length > 1 && scene.numbers[row]}
      title={name || "–"}
      aside={facts(say("minutes"), say("distance_m"))}
    >
      {what && <p>{what}</p>}
      {labelled.length > 0 && (
        <p className="details">
          {labelled.map(({ handle, header }) => (
            <span key={handle}>
              {writer.label(header, meaningOf(handle))} <b>{say(handle)}</b>{" "}
            </span>
          ))}
        </p>
      )}
      {lines.map((line) => line && <p key={line}>{line}</p>)}
      {("open" in place || place.hours) && (
        <p>
          {place.open === true && <span className="open">{closes ? texts.until(closes) : texts.open}</span>}
          {place.open === false && <span className="closed">{texts.closed}</span>}
          {!closes && ` ${say("hours") || (place.open === null ? texts.unknownHours : "")}`}
        </p>
      )}
      <p className="links">
        <CardLink url={place.maps_url ?? way} icon="route">
          {texts.directions}
        </CardLink>
        <CardLink url={textOf(place.url ?? place.website).replace(/^www\./, "https://$&")} icon="link">
          {texts.website}
        </CardLink>
      </p>
    </Card>
  );
}

type Details = readonly { readonly handle: string; readonly header: string }[];

/** The other columns that the question is about. */
function detailsOf({ header, columns }: TableJson, shown: readonly string[]): Details {
  const name = nameColumn(columns.map(({ handle }) => handle));
  return shown.flatMap((wanted) => {
    const { handle } = columns[header.indexOf(wanted)] ?? {};
    return handle === undefined || handle === name || PLACED.test(handle) ? [] : { handle, header: wanted };
  });
}

export function PlaceCards({ table }: { table: TableJson }): ReactNode {
  const [texts, { scene, selection, shown }] = [useTexts(), useView()];
  const [count, setCount] = useState(AT_ONCE);
  const details = detailsOf(table, shown.result?.display?.columns ?? []);
  const listed = [...scene.rows.slice(0, count).keys()];
  // A pin may be chosen whose card is far down the list.
  if (selection.row !== undefined && selection.row >= count) listed.push(selection.row);
  const more = Math.min(scene.rows.length - count, 3 * AT_ONCE);
  return (
    <>
      <ol className="cards">
        {listed.map((row) => (
          <PlaceCard key={row} row={row} place={scene.rows[row] ?? {}} details={details} />
        ))}
      </ol>
      {more > 0 && (
        <button type="button" className="more" onClick={() => setCount(count + more)}>
          {texts.more(more)}
        </button>
      )}
    </>
  );
}
