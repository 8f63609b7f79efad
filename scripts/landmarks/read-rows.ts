import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type PlaceType, typeNamed } from "../../src/providers/geocoding/kind-words.ts";
import type { Municipalities } from "./municipalities.ts";
import type { Row } from "./row.ts";

type Fields = Record<string, string>;
type Reader = (fields: Fields) => Omit<Row, "lat" | "lng"> | undefined;

/** The sources' kinds that a name may leave unsaid. */
const TYPES: Readonly<Record<string, PlaceType>> = Object.fromEntries(
  Object.entries({
    airport: "airport",
    mountain: "mountain,山,丘,火山,峰",
    church: "church,cathedral",
    museum: "museum,art museum",
    castle: "castle,palace,fortification",
    ruins: "archaeological site",
    park: "national park,park,公園",
    island: "island,島",
    lake: "lake,reservoir,alkaline lake,湖,ダム湖,lagoon",
    waterfall: "waterfall,滝",
    cape: "cape,岬",
    gorge: "gorge,谷",
    beach: "beach,浜",
    square: "square",
    bridge: "bridge",
    mosque: "mosque",
    temple: "temple",
    tower: "tower",
    district: "place,city,populated area",
    expanse: "river,sea area,extensive natural feature,山地・連峰",
  } satisfies Partial<Record<PlaceType, string>>).flatMap(([type, kinds]) =>
    kinds.split(",").map((kind) => [kind, type as PlaceType]),
  ),
);

/** These kinds have articles by the thousand, written by robots, so it takes more of them to count. */
const PLENTIFUL = /^(?:mountain|church|mosque|university|stadium|archaeological site|lighthouse|synagogue|airport)$/;
const PLAIN_AIRPORT =
  /^(?:(?:International|Regional|Municipal|County|City|Central|National|North|South|East|West|Air|Force) ?)*(?:Airport|Base|Field|Heliport)?$/;
/** Articles with coordinates that are not somewhere to go. */
const NO_PLACE =
  /(?:[郡県州省国軍藩]|地域圏|自治区|の戦い|海戦|事件|事故|地震|災害|[小中]学校|高等学校|号線?|線|道路|インターチェンジ|ジャンクション|パーキングエリア|出入口|信号場|仮乗降場|中継局|送信所|郵便局|警察署|支店|グランプリ|オリンピック)$/;

/** Japan's temples and shrines are told by their last character. */
export function typeOfNames(names: readonly string[]): PlaceType | undefined {
  const [japanese = ""] = names.filter((name) => /\p{Script=Han}/u.test(name));
  if (/(?:寺|(?<![病学美寺堂])院|大師|観音|不動尊?)$/.test(japanese)) return "temple";
  if (/(?:八幡宮|天満宮|東照宮|天神|稲荷)$/.test(japanese)) return "shrine";
  return names.map(typeNamed).find(Boolean);
}

function namesIn(...titles: (string | undefined)[]): string[] {
  return titles.map((title = "") => title.replace(/\s*[(（].*|, .*/, "").trim()).filter(Boolean);
}

function typeOf(names: readonly string[], kind: string, otherwise: PlaceType): PlaceType {
  return typeOfNames(names) ?? TYPES[kind.toLowerCase()] ?? otherwise;
}

const log = (count = "0"): number => Math.log10(1 + Number(count));

// A prominence is on the gazetteer's scale: that of a town with ten to that power people.
const READERS = (japan: Municipalities): Record<string, Reader> => ({
  landmarks({ en, ja, kind = "", sitelinks }) {
    const isPlentiful = PLENTIFUL.test(kind);
    if (!ja && Number(sitelinks) < (kind === "airport" ? 12 : isPlentiful ? 8 : 5)) return undefined;
    const names = namesIn(en, ja);
    const prominence = 1.6 + 2.3 * log(sitelinks) - (kind === "airport" ? 1 : isPlentiful ? 0.3 : 0);
    return { names, type: typeOf(names, kind, "sight"), prominence, source: "wikidata" };
  },
  airports({ iata = "", kind, en = "", en_other = "", ja = "", city = "", page_rank }) {
    const isStation = kind === "station";
    const names = namesIn(en, ...en_other.split("|"), ...ja.split("|"));
    const shortened = names.flatMap((name) => [
      ...(name.startsWith(`${city} `) ? [name.slice(city.length + 1)] : []),
      ...(/ Airport (\S+)$/.exec(name)?.slice(1) ?? []).map((last) => `${last} Airport`),
      ...(/^[^・]+・(.{4,}空港)$/.exec(name)?.slice(1) ?? []),
    ]);
    const prominence = Math.max(3.2, 6.4 + 1.2 * Math.log10(Number(page_rank) || 0.001));
    if (isStation)
      return {
        names,
        hidden: names.map((name) => `${name} Station`),
        type: "station",
        prominence: prominence + 0.3,
        source: "airports",
      };
    const hidden = [...shortened.filter((name) => !PLAIN_AIRPORT.test(name)), `${iata} Airport`];
    return { names, hidden, guesses: city ? [`${city} Airport`] : [], type: "airport", prominence, source: "airports" };
  },
  "nature-jp"({ ja, kana, romaji, kind = "", source }) {
    const names = namesIn(ja, romaji);
    const isOfficial = source === "gsi";
    const type = kind === "River" ? "expanse" : typeOf(names, kind, "nature");
    return {
      names,
      hidden: namesIn(kana),
      type,
      prominence: isOfficial ? 3.8 : 3,
      source: isOfficial ? "gsi" : "geonames",
    };
  },
  "nature-world"({ name = "", en, ja, kind = "", scalerank }) {
    const names = namesIn(en, ja, name === name.toUpperCase() ? "" : name);
    const type = TYPES[kind.toLowerCase()];
    const isVast = type === undefined || (type !== "cape" && type !== "waterfall" && Number(scalerank) <= 2);
    return {
      names,
      type: isVast ? "expanse" : type,
      prominence: 5.6 - 0.2 * Number(scalerank),
      source: "naturalEarth",
    };
  },
  "districts-jp"({ ja, romaji, city_code = "", chome }) {
    const prominence = 2.6 + 0.05 * Math.min(8, Number(chome)) + (city_code.startsWith("13") ? 0.7 : 0);
    return {
      names: namesIn(ja, romaji),
      type: "district",
      prominence,
      source: "geolonia",
      parent: japan.coded(city_code),
    };
  },
  "stations-jp"({ ja, kana, romaji, lines }) {
    const [name, reading, latin] = [ja, kana, romaji].map((text) => namesIn(text)[0]);
    const names = [`${name}駅`, ...(latin ? [`${latin} Station`] : [])];
    const prominence = Math.min(5.5, 3.6 + 0.3 * Number(lines));
    return { names, hidden: reading ? [`${reading}えき`] : [], type: "station", prominence, source: "stations" };
  },
  sights({ en, ja, kind = "", claims, languages }) {
    const names = namesIn(en, ja);
    const prominence = 3.2 + 0.6 * log(claims || "10") + (kind === "sight" ? 1.1 : 0.6) * log(languages);
    return { names, type: typeOf(names, kind, "sight"), prominence, source: "sights" };
  },
  "wikipedia-ja"({ ja = "", en, languages }) {
    const names = namesIn(ja, en);
    if (NO_PLACE.test(names[0] ?? "")) return undefined;
    // A title without a qualifier is what the name usually means.
    const prominence = (ja.includes("(") ? 3 : 3.5) + (en ? 0.3 : 0) + 0.9 * log(languages);
    const isArea = /[市区町村]$/.test(names[0] ?? "");
    return { names, type: isArea ? "district" : (typeOfNames(names) ?? "sight"), prominence, source: "wikipedia" };
  },
});

export function readTable(folder: string, name: string): Fields[] {
  const text = gunzipSync(readFileSync(join(folder, `${name}.tsv.gz`))).toString();
  const [header = [], ...lines] = text.split("\n").flatMap((line) => (line ? [line.split("\t")] : []));
  return lines.map((cells) => Object.fromEntries(header.map((field, at) => [field, cells[at] ?? ""])));
}

/** Every source's rows, the sources with the better points first. */
export function readRows(folder: string, japan: Municipalities): Row[] {
  return Object.entries(READERS(japan)).flatMap(([name, read]) =>
    readTable(folder, name).flatMap((fields) => {
      const row = read(fields);
      return row && row.names.length > 0 ? { ...row, lat: Number(fields.lat), lng: Number(fields.lng) } : [];
    }),
  );
}
