import { inLanguage, messages } from "../../../messages/index.ts";
import type { Attribution } from "../../../runtime/steps/context.ts";
import { metresBetween, type Place, type Precision } from "../../../runtime/values/place.ts";
import { type Geocoder, matched } from "../geocoder.ts";
import { isJapanese } from "../name-key.ts";
import type { Kind } from "./format.ts";
import { type Entry, isInside, lineage, loadGazetteer } from "./gazetteer.ts";
import { mayBeNamesake } from "./namesake.ts";
import { isSettlement, liesIn, readName } from "./read-name.ts";

const GEONAMES: Attribution = { provider: "GeoNames", text: "GeoNames (CC BY 4.0)", url: "https://www.geonames.org" };
const GEOLONIA: Attribution = {
  provider: "Geolonia",
  text: "Geolonia 住所データ (CC BY 4.0)",
  url: "https://geolonia.github.io/japanese-addresses/",
};

const PRECISION: Readonly<Record<Kind, Precision>> = {
  continent: "country",
  country: "country",
  group: "region",
  region: "region",
  town: "town",
  ward: "town",
  district: "town",
};

const FARTHEST_TOWN_M = 100_000;
/** An area that is smaller than about 30,000 people may be a namesake of one that the gazetteer lacks. */
const SURE_AREA = 4.5;
/** How far below the likeliest reading of an area another still counts. */
const AREA_SPREAD = 2;
/** A name in Japanese script is a little likelier to mean Matsue than Songjiang, though both are 松江. */
const AT_HOME = 0.7;
/** A town stands for the region of its name unless it is this much less prominent, as Okinawa City is. */
const NAMESAKE_SPREAD = 0.25;

/** Towns, regions and countries, offline. */
export const gazetteerGeocoder: Geocoder = {
  name: "the built-in gazetteer",

  async geocode({ name, within }, context) {
    const gazetteer = await loadGazetteer();
    const { entries, townOnly } = readName(gazetteer, name);
    const areas = within === undefined ? [] : readName(gazetteer, within).entries;
    const likeliest = areas[0]?.prominence ?? 0;
    const likely = areas.filter(({ prominence }) => prominence >= likeliest - AREA_SPREAD);
    const inside = entries.filter((entry) => likely.some((area) => liesIn(entry, area) || isInside(area, entry)));
    const isSure = likely.some((area) => !isSettlement(area) || area.prominence >= SURE_AREA);
    const checked = inside.length > 0 || isSure;
    const prominenceOf = (entry: Entry): number =>
      entry.prominence + (isJapanese(name) && isInJapan(entry) ? AT_HOME : 0);
    const ranked = withoutNamesakes(checked ? inside : entries).sort((a, b) => prominenceOf(b) - prominenceOf(a));
    return ranked.map((entry) => {
      const idOf = (kind: Kind): string | undefined =>
        lineage(entry)
          .find((area) => area.kind === kind)
          ?.id.toString();
      const $match = {
        prominence: prominenceOf(entry),
        country: idOf("country"),
        region: idOf("region"),
        inexact: townOnly,
        areaUnchecked: within !== undefined && !checked,
        namesake: inside.length === 0 && mayBeNamesake(name, entry),
      };
      for (const credit of creditsFor(entry)) context.attribute(credit);
      return matched(placeOf(entry, context.language), $match);
    });
  },

  async reverse(point, context) {
    const town = (await loadGazetteer()).nearestTown(point, FARTHEST_TOWN_M);
    if (!town) return undefined;
    const place = placeOf(town, context.language);
    const km = (metresBetween(point, town) / 1000).toFixed(1);
    const message = messages(context.language).geocoding.nearestTown(place.name, km);
    context.warn("approximate_place", message);
    for (const credit of creditsFor(town)) context.attribute(credit);
    return place;
  },
};

/** Kyoto the city and Kyoto the prefecture are one answer, not rivals. */
function withoutNamesakes(entries: readonly Entry[]): Entry[] {
  const standsFor = (inner: Entry, outer: Entry): boolean =>
    outer.kind === "region" && inner.prominence >= outer.prominence - NAMESAKE_SPREAD;
  const beats = (other: Entry, entry: Entry): boolean =>
    isInside(other, entry) ? standsFor(other, entry) : isInside(entry, other) && !standsFor(entry, other);
  return entries
    .filter((entry) => !entries.some((other) => other.id !== entry.id && beats(other, entry)))
    .map((entry) => {
      const around = entries.filter((other) => isInside(entry, other));
      return { ...entry, prominence: Math.max(...around.map(({ prominence }) => prominence)) };
    });
}

function isInJapan(entry: Entry): boolean {
  return lineage(entry).some(({ code }) => code === "JP");
}

function creditsFor(entry: Entry): Attribution[] {
  return isInJapan(entry) && isSettlement(entry) ? [GEONAMES, GEOLONIA] : [GEONAMES];
}

function placeOf(entry: Entry, language: string): Place {
  const nameOf = ({ name, ja }: Entry): string => inLanguage(language, { en: name, ja: ja ?? name });
  const areas = lineage(entry).filter((area) => area === entry || (area.kind !== "continent" && area.kind !== "group"));
  const address = inLanguage(language, {
    en: [...new Set(areas.map(({ name }) => name))].join(", "),
    ja: japaneseAddress(entry, areas),
  });
  return { name: nameOf(entry), address, lat: entry.lat, lng: entry.lng, precision: PRECISION[entry.kind] };
}

function japaneseAddress(entry: Entry, areas: readonly Entry[]): string {
  const spoken = areas.filter(({ ja }) => ja !== undefined || entry.ja === undefined);
  const names = [...new Set(spoken.map(({ name, ja }) => ja ?? name))].reverse();
  if (!isInJapan(entry) || names.length === 1) return names.join("、");
  // 東京 lies in 東京都, but nobody writes 東京都東京.
  return names.filter((name, at) => at > 0 && names[at - 1] !== `${name}都`).join("");
}
