import type { Attribution } from "../../../runtime/steps/context.ts";

/**
 * A landmark file is a `BlockFile` of tab-separated lines. Numbers are in base 36.
 *
 *     block 0:       the keys of the well-known places, among which a typo is sought
 *     index blocks:  key, then for each place a mark and its id. Sorted, and `firstKeys` has each block's first key.
 *     place blocks:  name  Japanese-name  type  lat  lng  prominence  parent  credits  flags  twin
 *
 * `parent` is an id in the gazetteer, and `credits` a bit set over `CREDITS`. `twin` is the id of the same place in
 * the open file, which this row replaces. A row of the type `town` only gives its parent more names.
 */
export const OPEN_FILE = "landmarks.bin";
export const SHARE_ALIKE_FILE = "landmarks-share-alike.bin";

export interface Directory {
  readonly firstKeys: readonly string[];
  /** How many lines the gazetteer had, whose ids the rows use. */
  readonly gazetteerLines: number;
}

export const PLACES_A_BLOCK = 512;
/** Coordinates are whole ten-thousandths of a degree, about 10 m. */
export const DEGREE = 10_000;
/** From this prominence on, a place is known beyond its own town. */
export const WELL_KNOWN = 4.3;

/** A `core` is a name without the word for its type. A `guess` is a dictionary's, and may be a namesake's. */
export const MARKS = { "=": "name", "-": "core", "~": "guess" } as const;
export type Mark = (typeof MARKS)[keyof typeof MARKS];

/** The point is that of the neighbourhood, or of a landmark next door. */
export const ROUGH = "r";

const credit = (provider: string, text: string, url: string): Attribution => ({ provider, text, url });
const BY_SA_3 = "https://creativecommons.org/licenses/by-sa/3.0/";

export const CREDITS = {
  geonames: credit("GeoNames", "GeoNames (CC BY 4.0)", "https://www.geonames.org"),
  geolonia: credit("Geolonia", "Geolonia 住所データ (CC BY 4.0)", "https://geolonia.github.io/japanese-addresses/"),
  wikidata: credit("Wikidata", "Wikidata (CC0)", "https://www.wikidata.org"),
  airports: credit(
    "OpenTravelData",
    "OpenTravelData, GeoNames (CC BY 4.0)",
    "https://github.com/opentraveldata/opentraveldata",
  ),
  gsi: credit(
    "Geospatial Information Authority of Japan",
    "Created by editing Gazetteer of Japan, Geospatial Information Authority of Japan",
    "https://www.gsi.go.jp/kihonjohochousa/gazetteer.html",
  ),
  naturalEarth: credit("Natural Earth", "Natural Earth (public domain)", "https://www.naturalearthdata.com/"),
  stations: credit(
    "駅データ",
    "駅データ by Seo-4d696b75 (CC BY-SA 4.0)",
    "https://github.com/Seo-4d696b75/station_database",
  ),
  sights: credit("Wikivoyage", "Wikidata, Wikipedia and Wikivoyage contributors (CC BY-SA 3.0)", BY_SA_3),
  wikipedia: credit("DBpedia", "DBpedia, Wikipedia contributors (CC BY-SA 3.0)", BY_SA_3),
  dictionary: credit("EDRDG", "JMnedict and EDICT, EDRDG (CC BY-SA 3.0)", "https://www.edrdg.org/edrdg/licence.html"),
} as const;
