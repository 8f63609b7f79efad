import { LRUCache } from "lru-cache";
import { messages } from "../../messages/index.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { type LatLng, metresBetween, type Place } from "../../runtime/values/place.ts";
import type { Table } from "../../runtime/values/table.ts";
import { foldName } from "../../text/fold.ts";
import { type Candidate, type GeocodeQuery, matched } from "../geocoding/geocoder.ts";
import { OSM_ATTRIBUTION } from "../openstreetmap.ts";
import { matchEntries, matchedPlace } from "./match-entries.ts";
import { NameIndex } from "./name-index.ts";
import { namesArea } from "./names-area.ts";
import { nearestFirst } from "./nearest-first.ts";
import { readQuery } from "./place-query.ts";
import { type Entry, PlaceSheet } from "./place-sheet.ts";
import { PointIndex } from "./point-index.ts";

interface Matches {
  readonly index: PointIndex<Place>;
  readonly fromOsm: boolean;
  /** A file in which the kind of some match was read from its name. */
  readonly guessedIn: string | undefined;
}

/** Nearer than this, the nearest place is still worth naming, however small the files' area is. */
const FAR_M = 100_000;
const KEPT_PLACES = 1_000_000;
const REVERSE_REACH_M = 100;
const CANDIDATES = 10;
/** Rows of one name this close together are one place, such as a station listed once for each line. */
const SAME_PLACE_M = 600;

/** The user's places in memory. Each index is built when it is first needed. */
export class PlaceCatalogue {
  readonly entries: readonly Entry[];
  readonly warnings: readonly string[];
  readonly #matches = new LRUCache<string, Matches>({
    max: 100,
    maxSize: KEPT_PLACES,
    sizeCalculation: ({ index }) => index.size + 1,
  });
  #names: NameIndex | undefined;
  #everything: PointIndex<Entry> | undefined;

  private constructor(entries: readonly Entry[], warnings: readonly string[]) {
    this.entries = entries;
    this.warnings = warnings;
  }

  static async read(files: readonly { name: string; table: Table; title?: string }[]): Promise<PlaceCatalogue> {
    const sheets = await Promise.all(
      files.map(async ({ name, table, title }) => new PlaceSheet(name, table, title).read()),
    );
    return new PlaceCatalogue(
      sheets.flatMap(({ entries }) => entries),
      sheets.flatMap(({ warnings }) => warnings),
    );
  }

  /** The places within a distance of a point, in no order. */
  around(point: LatLng, radiusM: number): Entry[] {
    this.#everything ??= new PointIndex(this.entries);
    return this.#everything.within(point, radiusM);
  }

  /** Whether a point is so far from its nearest match that the files cannot be about its area. */
  isFarFrom(point: LatLng, nearest: LatLng): boolean {
    const gap = metresBetween(point, nearest);
    // A few rows with a wrong coordinate must not stretch the area.
    return gap > FAR_M && this.around(nearest, gap).length >= this.entries.length * 0.98;
  }

  matching(query: string, context: CallContext): PointIndex<Place> {
    const { index, fromOsm, guessedIn } = this.#matches.get(query) ?? this.#match(query);
    if (fromOsm) context.attribute(OSM_ATTRIBUTION);
    if (guessedIn !== undefined) {
      const message = messages(context.language).places.kindFromName(guessedIn);
      context.warn("kind_from_name", message);
    }
    return index;
  }

  #match(query: string): Matches {
    const readings = readQuery(query);
    const found = matchEntries(this.entries, readings);
    const byKind = readings.every(({ categories }) => categories.length > 0);
    const matches = {
      index: new PointIndex(found.map(matchedPlace)),
      fromOsm: found.some(({ entry }) => entry.sheet.isOsm),
      guessedIn: byKind
        ? found.find(({ entry: { sheet, row } }) => !sheet.statedKinds(row))?.entry.sheet.name
        : undefined,
    };
    this.#matches.set(query, matches);
    return matches;
  }

  geocode({ name, within, near }: GeocodeQuery, borrowed: boolean, context: CallContext): Candidate[] {
    this.#names ??= new NameIndex(this.entries);
    const called = this.#names.called(name, { borrowed });
    const fitting = called.length > 0 ? called : this.#names.sightsEndingWith(name);
    const mistyped = borrowed && fitting.length === 0;
    const named = inArea(mistyped ? this.#names.mistyped(name) : fitting, within);
    const distinct: Entry[] = [];
    for (const entry of near ? nearestFirst(named, { near, max: Infinity }) : named) {
      if (distinct.every((other) => metresBetween(entry, other) > SAME_PLACE_M)) distinct.push(entry);
      if (distinct.length === CANDIDATES) break;
    }
    const places = distinct.map((entry) => located(entry, context));
    return borrowed || called.length === 0 ? places.map((place) => matched(place, { weak: true, mistyped })) : places;
  }

  nearMatches(name: string, context: CallContext): string[] {
    this.#names ??= new NameIndex(this.entries);
    return this.#names.resembling(name).map((entry) => located(entry, context).name);
  }

  hasName(name: string, within = ""): boolean {
    this.#names ??= new NameIndex(this.entries);
    const isInArea = ({ sheet, row }: Entry): boolean => namesArea(sheet.addressOf(row), within);
    return this.#names.called(name, { borrowed: false }).some(isInArea);
  }

  reverse(point: LatLng, context: CallContext): Place | undefined {
    this.#everything ??= new PointIndex(this.entries);
    const [entry] = this.#everything.nearest(point, { max: 1, radiusM: REVERSE_REACH_M });
    return entry && located(entry, context);
  }
}

function located(entry: Entry, context: CallContext): Place {
  if (entry.sheet.isOsm) context.attribute(OSM_ATTRIBUTION);
  return { precision: "exact", ...entry.sheet.placeOf(entry) };
}

/** Rows whose address names the area; failing that, those whose address does not name another prefecture or city. */
function inArea(entries: readonly Entry[], area: string | undefined): readonly Entry[] {
  if (!area) return entries;
  const wanted = foldName(area);
  const addressOf = ({ sheet, row }: Entry): string => foldName(sheet.addressOf(row));
  const inside = entries.filter((entry) => namesArea(addressOf(entry), area));
  if (inside.length > 0) return inside;
  const unit = /[都道府県市]$/.exec(wanted)?.[0];
  return unit
    ? entries.filter((entry) => !(unit === "市" ? /市/ : /^.{2,3}[都道府県]/).test(addressOf(entry)))
    : entries;
}
