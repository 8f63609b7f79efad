import type { Entry, Gazetteer } from "../../src/providers/geocoding/gazetteer/gazetteer.ts";
import { isSettlement } from "../../src/providers/geocoding/gazetteer/read-name.ts";
import { nameKey } from "../../src/providers/geocoding/name-key.ts";
import { readingKey, spellingKey } from "../../src/providers/geocoding/spelling.ts";
import { type LatLng, metresBetween } from "../../src/runtime/values/place.ts";
import type { Row } from "./row.ts";

/** The rows that are one place. The first has its point. */
export type Cluster = [Row, ...Row[]];

const SAME_TOWN_M = 12_000;
const SAME_REGION_M = 600_000;

/** How far apart two sources may put a place of this type. */
function spreadOf(type: Row["type"]): number {
  if (type === "expanse") return 300_000;
  if (["lake", "island", "park"].includes(type)) return 20_000;
  return ["mountain", "gorge", "nature", "airport", "cape"].includes(type) ? 6_000 : 2_000;
}

/** A station, an airport and a district are not the sight that they are named after. */
function classOf({ type, source }: Row): string {
  return type === "station" || type === "airport" || type === "town"
    ? type
    : source === "geolonia"
      ? "district"
      : "other";
}

function keysOf(names: readonly string[]): string[] {
  return [...new Set(names.flatMap((name) => [spellingKey(name), readingKey(name) || []].flat()))];
}

/** Gathers the rows that share a name and a position. */
export class Clusters {
  readonly all: Cluster[] = [];
  readonly #byKey = new Map<string, Cluster[]>();
  readonly #byTown = new Map<number, Cluster>();
  readonly #gazetteer: Gazetteer;

  constructor(gazetteer: Gazetteer) {
    this.#gazetteer = gazetteer;
  }

  add(given: Row): void {
    const town = given.type === "town" ? given.parent : this.#townOf(given);
    if (town) {
      const row: Row = {
        ...given,
        type: "town",
        parent: town,
        prominence: given.source === "wikipedia" ? 0 : given.prominence,
      };
      this.#byTown.set(town.id, this.join(row, this.#byTown.get(town.id)));
      return;
    }
    const isSame = ([first]: Cluster): boolean =>
      (classOf(first) === classOf(given) || (first.type === "district" && given.type === "district")) &&
      metresBetween(first, given) <= Math.max(spreadOf(first.type), spreadOf(given.type));
    this.join(given, this.named(given.names).find(isSame));
  }

  /** Adds a row to a cluster, or without one starts another. */
  join(row: Row, known?: Cluster): Cluster {
    const cluster = known ?? [row];
    if (known) known.push(row);
    else this.all.push(cluster);
    for (const key of keysOf([...row.names, ...(row.hidden ?? [])])) {
      const filed = this.#byKey.get(key) ?? [];
      if (!filed.includes(cluster)) this.#byKey.set(key, [...filed, cluster]);
    }
    return cluster;
  }

  /** The clusters with one of these names, in the order of the names and then by prominence. */
  named(names: readonly string[], around?: LatLng): Cluster[] {
    const most = (cluster: Cluster): number => Math.max(...cluster.map(({ prominence }) => prominence));
    return keysOf(names)
      .flatMap((key) => (this.#byKey.get(key) ?? []).toSorted((a, b) => most(b) - most(a)))
      .filter(([first]) => !around || metresBetween(first, around) <= 5_000 + spreadOf(first.type));
  }

  /** Lists of destinations and of articles repeat the gazetteer's towns and regions. */
  #townOf(row: Row): Entry | undefined {
    const mayBeTown = row.source === "wikipedia" ? ["sight", "district"] : row.source === "sights" ? ["district"] : [];
    if (!mayBeTown.includes(row.type)) return undefined;
    const twin = row.names
      .flatMap((name) => this.#gazetteer.find(nameKey(name)))
      .find((entry) => metresBetween(entry, row) <= (isSettlement(entry) ? SAME_TOWN_M : SAME_REGION_M));
    return twin && this.#gazetteer.entry(twin.id);
  }
}
