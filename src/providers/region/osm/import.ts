import type { MultiPolygon, Polygon, Position } from "geojson";
import polylabel from "polylabel";
import { OptionsError } from "../../../runtime/errors.ts";
import { type Address, groupOf, houseIn, namedIn } from "../address-text.ts";
import { BlockWriter } from "../blocks.ts";
import { type Bounds, boundsOf, cornersOf, intersection, isEmpty, NOWHERE, union } from "../bounds.ts";
import { Coverage } from "../coverage.ts";
import { writeFeature } from "../map-features.ts";
import { isPlace, PLACES_GROUP, placeRecord } from "../places.ts";
import { areaDrawing, labelDrawing, lineDrawing, MAX_ZOOM, MIN_ZOOM } from "./layers.ts";
import { type Element, type Extract, elementsOf, type Tags } from "./pbf.ts";
import { seaWithin } from "./sea.ts";
import { Shapes } from "./shapes.ts";

export interface Imported {
  readonly bounds: Bounds;
  readonly places: number;
  readonly addresses: number;
  readonly streets: number;
  readonly coverage: Coverage;
  readonly warnings: readonly string[];
}

const ORDER = { node: 0, way: 1, relation: 2 };
const DRY_SAMPLES = 200;

/** Reads an extract in one pass, and writes its places, addresses and map features into `folder`. */
export async function importExtract(
  extract: Extract,
  folder: string,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Imported> {
  const importer = new Importer(new BlockWriter(folder));
  let previous: Element | undefined;
  let done = 0;
  for await (const elements of elementsOf(extract)) {
    signal.throwIfAborted();
    for (const element of elements) {
      if (previous && (ORDER[element.type] - ORDER[previous.type] || element.id - previous.id) < 0)
        throw new OptionsError(`${extract.path} is not sorted by type and id. Sort it with \`osmium sort\`.`);
      importer.add(element);
      previous = element;
    }
    await importer.blocks.flushIfFull();
    onProgress(++done / extract.blobs.length);
  }
  const imported = importer.finish(extract.bounds);
  if (!imported) throw new OptionsError(`${extract.path} has no streets and no places. It may be cut short.`);
  await importer.blocks.finish();
  return imported;
}

class Importer {
  readonly blocks: BlockWriter;
  readonly #shapes = new Shapes();
  readonly #coverage = new Coverage();
  readonly #coast: Position[][] = [];
  readonly #counts = { places: 0, addresses: 0, streets: 0 };
  /** An even sample of the streets' points, which is thinned as it grows. */
  #dry = { points: [] as Position[], every: 1 };
  #streetBounds = NOWHERE;
  #placeBounds = NOWHERE;

  constructor(blocks: BlockWriter) {
    this.blocks = blocks;
  }

  add(element: Element): void {
    const { id, tags } = element;
    if (element.type === "node") {
      this.#shapes.addNode(id, element.lon, element.lat);
      if (tags) this.#addPoint(tags, () => [element.lon, element.lat]);
    } else if (element.type === "way") {
      this.#shapes.addWay(id, element.refs);
      if (tags) this.#addWay(id, tags, element.refs.length > 3 && element.refs[0] === element.refs.at(-1));
    } else if (tags?.type === "multipolygon") {
      const area = this.#shapes.areaOf(id, element.members);
      if (area) this.#addArea(tags, area);
    }
  }

  finish(stated: Bounds | undefined): Imported | undefined {
    const found = isEmpty(this.#streetBounds) ? this.#placeBounds : this.#streetBounds;
    if (isEmpty(found)) return undefined;
    // A road that crosses the extract's edge is kept whole, and may run on for miles.
    const cropped = intersection(found, stated ?? found);
    const bounds = isEmpty(cropped) ? found : cropped;
    const corners = cornersOf(bounds);
    const ground: Polygon = { type: "Polygon", coordinates: [[...corners, ...corners.slice(0, 1)]] };
    writeFeature(this.blocks, { layer: "ground", zoom: MIN_ZOOM, properties: {} }, ground, bounds);
    const sea = seaWithin(bounds, this.#coast, this.#dry.points);
    if (sea) writeFeature(this.blocks, { layer: "water", zoom: MIN_ZOOM, properties: { class: "ocean" } }, sea, bounds);
    const warnings =
      this.#coast.length > 0 && !sea ? ["The extract's coastline is incomplete, so the map shows no sea."] : [];
    return { bounds, ...this.#counts, coverage: this.#coverage, warnings };
  }

  #addWay(id: number, tags: Tags, isClosed: boolean): void {
    const { stretches } = this.#shapes.stretchesOf(id);
    const [longest] = stretches.toSorted((a, b) => b.length - a.length);
    if (!longest) return;
    if (tags.natural === "coastline") this.#coast.push(...stretches);
    const drawing = lineDrawing(tags);
    for (const coordinates of drawing ? stretches : []) {
      const bounds = boundsOf(coordinates);
      if (drawing) writeFeature(this.blocks, drawing, { type: "LineString", coordinates }, bounds);
      if (tags.highway) this.#addStreet(coordinates, bounds);
    }
    const middle = longest[longest.length >> 1] as Position;
    if (tags.highway && (drawing || tags.area))
      for (const street of namedIn(tags, "street")) this.#addAddress(street, middle);
    const ring = stretches.flat();
    if (!isClosed || ring.length < 3) this.#addPoint(tags, () => middle);
    else
      this.#addArea(tags, {
        type: "Polygon",
        coordinates: [String(ring[0]) === String(ring.at(-1)) ? ring : [...ring, ...ring.slice(0, 1)]],
      });
  }

  #addStreet(line: readonly Position[], bounds: Bounds): void {
    this.#coverage.add(line);
    this.#streetBounds = union(this.#streetBounds, bounds);
    const { points, every } = this.#dry;
    if (this.#counts.streets++ % every === 0) points.push(line[0] as Position);
    if (points.length > DRY_SAMPLES) this.#dry = { points: points.filter((_, at) => at % 2 === 0), every: every * 2 };
  }

  #addArea(tags: Tags, area: Polygon | MultiPolygon): void {
    const polygons = area.type === "Polygon" ? [area.coordinates] : area.coordinates;
    const bounds = boundsOf(polygons.flatMap(([outer]) => outer ?? []));
    const drawing = areaDrawing(tags, extentOf(bounds));
    if (drawing) writeFeature(this.blocks, drawing, area, bounds);
    // The middle of a bent or hollow shape can lie outside it.
    this.#addPoint(tags, () => {
      const sizeOf = ([outer]: Position[][]): number => extentOf(boundsOf(outer ?? []));
      const largest = polygons.reduce((best, other) => (sizeOf(other) > sizeOf(best) ? other : best));
      return polylabel(largest as [number, number][][], Math.max(1e-6, sizeOf(largest) / 20));
    });
  }

  /** Adds whatever the tags say is at a point. `locate` is called only if there is something. */
  #addPoint(tags: Tags, locate: () => Position): void {
    const [house, label, isListed] = [houseIn(tags), labelDrawing(tags), isPlace(tags)];
    if (!house && !label && !isListed) return;
    const [lng = 0, lat = 0] = locate().map((degrees) => Math.round(degrees * 1e7) / 1e7);
    const [point, bounds] = [{ type: "Point" as const, coordinates: [lng, lat] }, [lng, lat, lng, lat] as const];
    if (label) writeFeature(this.blocks, label, point, bounds);
    if (label?.layer === "place")
      for (const district of namedIn(tags, "district")) this.#addAddress(district, point.coordinates);
    if (house) {
      this.#counts.addresses++;
      this.#addAddress(house, point.coordinates);
      const properties = { housenumber: tags["addr:housenumber"], name: house.name, address: house.address };
      writeFeature(this.blocks, { layer: "housenumber", zoom: MAX_ZOOM, properties }, point, bounds);
    }
    if (isListed) {
      this.#placeBounds = union(this.#placeBounds, bounds);
      this.blocks.add(
        PLACES_GROUP,
        String(this.#counts.places++ >> 12),
        bounds,
        placeRecord(tags, { lat, lng }, house?.address),
      );
    }
  }

  #addAddress(address: Omit<Address, "lat" | "lng">, [lng = 0, lat = 0]: Position): void {
    this.blocks.add(groupOf(address.key), "", [lng, lat, lng, lat], { ...address, lat, lng });
  }
}

function extentOf([west, south, east, north]: Bounds): number {
  return Math.max(east - west, north - south);
}
