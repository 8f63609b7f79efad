import type { MultiPolygon, Polygon, Position } from "geojson";
import osm2geojson from "osm2geojson-lite";
import type { Member } from "./pbf.ts";

const PAGE = 2 ** 18;
const UNITS = 1e7;

/** A list of numbers in pages, so that growing never holds two copies. */
class Column {
  length = 0;
  readonly #pages: (Float64Array | Int32Array)[] = [];
  readonly #Page: Float64ArrayConstructor | Int32ArrayConstructor;

  constructor(Page: Float64ArrayConstructor | Int32ArrayConstructor) {
    this.#Page = Page;
  }

  push(value: number): void {
    if (this.length % PAGE === 0) this.#pages.push(new this.#Page(PAGE));
    (this.#pages.at(-1) as Float64Array)[this.length++ % PAGE] = value;
  }

  at(index: number): number {
    return this.#pages[Math.floor(index / PAGE)]?.[index % PAGE] ?? Number.NaN;
  }

  /** By bisection, so the list must ascend. */
  indexOf(value: number): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.at(middle) < value) low = middle + 1;
      else high = middle;
    }
    return low < this.length && this.at(low) === value ? low : -1;
  }
}

/** The geometry of every node and way read so far, at 16 bytes a node. Each kind must come in order of id. */
export class Shapes {
  // Ids have passed 2^32.
  readonly #nodeIds = new Column(Float64Array);
  readonly #coordinates = new Column(Int32Array);
  readonly #wayIds = new Column(Float64Array);
  readonly #wayEnds = new Column(Int32Array);
  readonly #wayNodes = new Column(Int32Array);

  addNode(id: number, lng: number, lat: number): void {
    this.#nodeIds.push(id);
    this.#coordinates.push(Math.round(lng * UNITS));
    this.#coordinates.push(Math.round(lat * UNITS));
  }

  addWay(id: number, refs: readonly number[]): void {
    let node = -1;
    for (const ref of refs) {
      // A way's nodes were mostly made one after another.
      node = this.#nodeIds.at(node + 1) === ref ? node + 1 : this.#nodeIds.indexOf(ref);
      this.#wayNodes.push(node);
    }
    this.#wayIds.push(id);
    this.#wayEnds.push(this.#wayNodes.length);
  }

  /** The stretches of a way that the extract has. A way that crosses the extract's edge lacks some nodes. */
  stretchesOf(id: number): { stretches: Position[][]; isWhole: boolean } {
    const last = this.#wayIds.length - 1;
    const way = this.#wayIds.at(last) === id ? last : this.#wayIds.indexOf(id);
    if (way < 0) return { stretches: [], isWhole: false };
    const stretches: Position[][] = [[]];
    for (let at = way === 0 ? 0 : this.#wayEnds.at(way - 1); at < this.#wayEnds.at(way); at++) {
      const node = this.#wayNodes.at(at);
      if (node < 0) stretches.push([]);
      else stretches.at(-1)?.push([this.#coordinates.at(2 * node) / UNITS, this.#coordinates.at(2 * node + 1) / UNITS]);
    }
    return { stretches: stretches.filter(({ length }) => length > 1), isWhole: stretches.length === 1 };
  }

  /** The rings of a multipolygon that close within the extract. */
  areaOf(id: number, members: readonly Member[]): Polygon | MultiPolygon | undefined {
    const ways = members.flatMap((member) => {
      if (member.type !== "way") return [];
      const { stretches, isWhole } = this.stretchesOf(member.ref);
      const geometry = isWhole && stretches[0]?.map(([lon, lat]) => ({ lon, lat }));
      return geometry ? [{ ...member, role: member.role || "outer", geometry }] : [];
    });
    if (!ways.some(({ role }) => role === "outer")) return undefined;
    const relation = { type: "relation", id, tags: { type: "multipolygon" }, members: ways };
    return osm2geojson({ elements: [relation] }, { completeFeature: true })
      .features.map(({ geometry }) => geometry)
      .find((geometry) => geometry?.type === "Polygon" || geometry?.type === "MultiPolygon");
  }
}
