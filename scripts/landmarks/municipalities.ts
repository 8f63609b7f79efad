import type { Entry, Gazetteer } from "../../src/providers/geocoding/gazetteer/gazetteer.ts";
import { readName } from "../../src/providers/geocoding/gazetteer/read-name.ts";
import { spellingKey } from "../../src/providers/geocoding/spelling.ts";
import { type LatLng, metresBetween } from "../../src/runtime/values/place.ts";
import { groupBy } from "../gazetteer/draft.ts";
import { medianPoint, readListings } from "../gazetteer/japan.ts";
import type { Sources } from "../gazetteer/sources.ts";
import { Grid } from "./row.ts";

/** Japan's municipalities, with the points of their neighbourhoods. */
export class Municipalities {
  readonly #entries = new Map<string, Entry | undefined>();
  readonly #cities;
  readonly #neighbourhoods;
  readonly #fine: Grid<LatLng & { cityCode: string }>;
  readonly #coarse: Grid<LatLng & { cityCode: string }>;

  constructor(sources: Sources, gazetteer: Gazetteer) {
    this.#cities = readListings(sources, "cities.csv");
    for (const { prefCode, cityCode, cityName } of this.#cities) {
      const [prefecture] = gazetteer.find(`jp${prefCode.padStart(2, "0")}`, { codes: true });
      this.#entries.set(cityCode, readName(gazetteer, `${prefecture?.ja}${cityName}`).entries[0]);
    }
    const listings = readListings(sources, "towns.csv").filter(({ latitude }) => Number(latitude) > 0);
    this.#neighbourhoods = groupBy(listings, ({ cityCode }) => cityCode);
    const points = listings.map((row) => ({
      lat: Number(row.latitude),
      lng: Number(row.longitude),
      cityCode: row.cityCode,
    }));
    this.#fine = new Grid(points, 0.01);
    this.#coarse = new Grid(points, 0.15);
  }

  coded(code: string): Entry | undefined {
    return this.#entries.get(code);
  }

  /** The municipality of the nearest neighbourhood, or where that is far, its prefecture. */
  around(point: LatLng): Entry | undefined {
    const nearest = this.#fine.best(point) ?? this.#coarse.best(point);
    const town = nearest && this.coded(nearest.cityCode);
    return nearest && metresBetween(nearest, point) > 4_000 ? town?.parent : town;
  }

  /** The point of a neighbourhood, such as 出雲市 and 大社町杵築東. Its numbered blocks count as one. */
  pointOf(city: string, neighbourhood: string): LatLng | undefined {
    const wanted = spellingKey(neighbourhood);
    const matches = this.#cities
      .filter(({ cityName }) => spellingKey(cityName).endsWith(spellingKey(city)))
      .map(({ cityCode }) => {
        const all = (this.#neighbourhoods.get(cityCode) ?? []).map((row) => ({
          row,
          key: spellingKey(row.town.replace(/大字|^字/g, "")),
        }));
        const exact = all.filter(({ key }) => key.replace(/[一二三四五六七八九十]+丁目$/, "") === wanted);
        return (exact.length > 0 ? exact : all.filter(({ key }) => key.startsWith(wanted))).map(({ row }) => row);
      })
      .filter((rows) => rows.length > 0);
    return matches.length === 1 && matches[0] ? medianPoint(matches[0]) : undefined;
  }
}
