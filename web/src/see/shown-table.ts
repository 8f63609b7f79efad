import type { Result, TableJson } from "stepline/client";
import type { Language } from "../language.ts";
import type { Scene } from "./scene.ts";

/** The columns that the cards show, beside those that the question is about. */
const OF_CARDS: Partial<Record<Scene["kind"], readonly string[]>> = {
  places: ["category", "distance_m", "minutes", "open", "hours", "price", "address"],
  legs: ["origin", "destination", "mode", "depart", "arrive", "minutes", "distance_m", "line", "fare"],
  steps: ["instruction", "distance_m", "minutes", "depart", "arrive", "fare"],
  trip: ["day", "name", "arrive", "leave", "mode", "travel_minutes", "hours"],
};

/** The headers that steps write. A user's own stay as they are. */
const HEADINGS: Readonly<Record<Language, ReadonlyMap<string, string>>> = {
  en: new Map(
    Object.entries({ distance_m: "distance (m)", travel_minutes: "travel (min)", stay_minutes: "stay (min)" }),
  ),
  ja: new Map(
    Object.entries({
      name: "名前",
      category: "種類",
      address: "住所",
      open: "営業中",
      hours: "営業時間",
      price: "料金",
      distance_m: "距離（m）",
      minutes: "所要時間（分）",
      origin: "出発地",
      destination: "目的地",
      mode: "移動手段",
      depart: "出発",
      arrive: "到着",
      leave: "出発",
      line: "路線",
      fare: "運賃",
      instruction: "道順",
      day: "日目",
      travel_minutes: "移動（分）",
      stay_minutes: "滞在（分）",
    }),
  ),
};

export interface ShownTable {
  readonly table: TableJson;
  /** How many more columns there are on request. */
  readonly hidden: number;
}

/** The table as the screen and its downloads have it: never its shapes, and its other columns only on request. */
export function shownTable(
  table: TableJson,
  { display }: Result,
  kind: Scene["kind"],
  language: Language,
  isWhole: boolean,
): ShownTable {
  const all = table.columns.flatMap((column, index) => (column.type === "geometry" ? [] : { ...column, index }));
  const ofCards = OF_CARDS[kind];
  const wanted = all.filter(
    ({ handle, index }) =>
      display?.columns.includes(table.header[index] ?? "") ||
      ((ofCards?.includes(handle) || (ofCards && handle === `name_${language}`)) &&
        table.rows.some((row) => row[index] !== null)),
  );
  const kept = isWhole || wanted.length === 0 ? all : wanted;
  const heading = (header = ""): string => (ofCards && HEADINGS[language].get(header)) || header;
  return {
    table: {
      ...table,
      header: kept.map(({ index }) => heading(table.header[index])),
      columns: kept.map(({ handle, type }) => ({ handle, type })),
      rows: table.rows.map((row) => kept.map(({ index }) => row[index] ?? null)),
    },
    hidden: wanted.length === 0 ? 0 : all.length - wanted.length,
  };
}
