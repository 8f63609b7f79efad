import { messages } from "../../messages/index.ts";
import type { PlacesSummary } from "../../runtime/catalogue.ts";
import { once } from "../../runtime/once.ts";
import type { Attribution, CallContext } from "../../runtime/steps/context.ts";
import type { LatLng, Place } from "../../runtime/values/place.ts";
import { type RowRecord, Table } from "../../runtime/values/table.ts";
import type { GeocodeQuery, Geocoder } from "../geocoding/geocoder.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import type { PlaceCatalogue } from "./place-catalogue.ts";
import type { HeldPlaces, PlaceField, PlaceFinder, PlaceSearch } from "./place-finder.ts";
import { SAME_SITE_M, samePlaceAmong } from "./same-name.ts";

/** A file whose nearest match is farther than this is about some other area. */
const LOCAL_REACH_M = 20_000;

/** The user's own places, from `--places` files. Nothing is read until it is needed. */
export class LocalPlaces implements Geocoder, PlaceFinder {
  readonly name: string = "your places";
  readonly #catalogue: () => Promise<PlaceCatalogue>;

  /**
   * For the end of a chain of geocoders. It also answers with what is only named after a town or a sight: the station
   * called 河原町, or the bus stop called 清水寺.
   */
  readonly lastResort: Geocoder = {
    name: this.name,
    geocode: async (query, context) => (await this.#catalogue()).geocode(query, true, context),
  };

  readonly summary: () => Promise<PlacesSummary> = once(async () =>
    (await import("./summarize-places.ts")).summarizePlaces((await this.#catalogue()).entries),
  );

  /** Every place as a row, with the columns that a found place has, and the credits that they need. */
  readonly table: () => Promise<{ table: Table; attributions: Attribution[] }> = once(async () => {
    const { entries } = await this.#catalogue();
    const places = entries.map((entry) => entry.sheet.placeOf(entry) as RowRecord);
    const headers = new Set(["name", "category", "address", "lat", "lng"]);
    for (const place of places) for (const key of Object.keys(place)) headers.add(key);
    const attributions = entries.some(({ sheet }) => sheet.isOsm) ? [OSM_ATTRIBUTION] : [];
    return { table: Table.fromRecords(places, [...headers]), attributions };
  });

  constructor(load: () => Promise<readonly { name: string; table: Table; title?: string }[]>) {
    this.#catalogue = once(async () => {
      const [{ PlaceCatalogue }, files] = await Promise.all([import("./place-catalogue.ts"), load()]);
      return PlaceCatalogue.read(files);
    });
  }

  /** Reads the files, once. Throws `OptionsError` for one that cannot be used. */
  async ready(): Promise<{ count: number; warnings: string[] }> {
    const { entries, warnings } = await this.#catalogue();
    return { count: entries.length, warnings: [...warnings] };
  }

  async geocode(query: GeocodeQuery, context: CallContext): Promise<readonly Place[]> {
    return (await this.#catalogue()).geocode(query, false, context);
  }

  async nearMatches({ name }: GeocodeQuery, context: CallContext): Promise<readonly string[]> {
    return (await this.#catalogue()).nearMatches(name, context);
  }

  /** Whether a place is called exactly this; with `within`, one whose address names that area. */
  async hasName(name: string, within?: string): Promise<boolean> {
    return (await this.#catalogue()).hasName(name, within);
  }

  async reverse(point: LatLng, context: CallContext): Promise<Place | undefined> {
    return (await this.#catalogue()).reverse(point, context);
  }

  async search({ query, near, radiusM, max }: PlaceSearch, context: CallContext): Promise<readonly Place[]> {
    const found = (await this.held(query, context)).index.nearest(near, { max, radiusM });
    if (radiusM !== undefined || !found[0] || !(await this.#catalogue()).isFarFrom(near, found[0])) return found;
    const text = messages(context.language).places.noneAround;
    context.warn("outside_places", text, { text, choices: [] });
    return [];
  }

  async details(place: Place, _fields: readonly PlaceField[], context: CallContext): Promise<Place | undefined> {
    const around = (await this.#catalogue()).around(place, SAME_SITE_M);
    // A bus stop borrows the name of what it stands beside.
    const entries = around.filter(({ sheet, row }) => !sheet.statedKinds(row)?.some(({ id }) => id === "bus stop"));
    const places = entries.map((entry) => entry.sheet.placeOf(entry));
    const found = samePlaceAmong(place, places);
    if (found && entries[places.indexOf(found)]?.sheet.isOsm) context.attribute(OSM_ATTRIBUTION);
    return found;
  }

  async held(query: string, context: CallContext): Promise<HeldPlaces> {
    const index = (await this.#catalogue()).matching(query, context);
    if (index.size === 0) {
      const message = messages(context.language).places.notInOwnPlaces(query);
      context.warn("not_in_places", message);
    }
    return { index, covers: () => true };
  }

  /** These places where they have an answer, and another finder's elsewhere. */
  before(other: PlaceFinder): PlaceFinder {
    const held = async (query: string, context: CallContext): Promise<HeldPlaces> => {
      const index = (await this.#catalogue()).matching(query, context);
      return { index, covers: (point) => index.nearest(point, { max: 1, radiusM: LOCAL_REACH_M }).length > 0 };
    };
    return {
      name: `${this.name}, then ${other.name}`,
      held,
      details: async (place, fields, context) =>
        (await this.details(place, fields, context)) ?? other.details?.(place, fields, context),
      async search(search, context) {
        const { index, covers } = await held(search.query, context);
        const found = covers(search.near) ? index.nearest(search.near, search) : [];
        return found.length > 0 ? found : other.search(search, context);
      },
    };
  }
}
