import type { Position } from "geojson";
import { type LatLng, metresBetween, type Place } from "../../runtime/values/place.ts";
import { loadGazetteer } from "../geocoding/gazetteer/gazetteer.ts";
import { heldToArea } from "../geocoding/gazetteer/held-to-area.ts";
import { type Candidate, type GeocodeQuery, matched } from "../geocoding/geocoder.ts";
import { type Address, groupOf, type Reading, readingsOf } from "./address-text.ts";
import type { BlockReader } from "./blocks.ts";
import { around, METRES_A_DEGREE } from "./bounds.ts";
import { type MapFeature, readLayer } from "./map-features.ts";

/** Stretches of one name that are farther apart than this are different streets. */
const SAME_STREET_M = 1500;
const TOWN_REACH_M = 20_000;
const CANDIDATES = 10;
const HOUSE_REACH_M = 30;
const STREET_REACH_M = 150;

/** The houses, streets or districts that a typed address may mean. */
export async function findAddress(blocks: BlockReader, { name, within }: GeocodeQuery): Promise<readonly Candidate[]> {
  for (const reading of readingsOf(name)) {
    const named = (await blocks.read<Address>(groupOf(reading.key))).filter(({ key }) => key === reading.key);
    const found = await toldApart(candidatesIn(named, reading));
    const area = within ?? reading.area;
    if (found.length > 0) return area ? heldToArea(found, area) : found;
  }
  return [];
}

/** Streets of one name differ by their towns. */
async function toldApart(places: readonly Candidate[]): Promise<readonly Candidate[]> {
  if (places.length < 2) return places;
  const gazetteer = await loadGazetteer();
  return places.map((place) => {
    const town = place.address === place.name && gazetteer.nearestTown(place, TOWN_REACH_M);
    return town ? { ...place, address: `${place.name}, ${town.name}` } : place;
  });
}

function candidatesIn(named: readonly Address[], { number }: Reading): Candidate[] {
  const exact = named.filter(
    (address) => address.number === number || address.number?.split(/[;,]/).includes(number ?? ""),
  );
  if (exact.length > 0) return distinct(exact);
  // Failing the house, its block or its chōme, and then its street.
  const parts = number?.match(/\d+/g) ?? [];
  for (let kept = parts.length; kept > 0; kept--) {
    const start = new RegExp(`^${parts.slice(0, kept).join("-")}(?!\\d)`);
    const close = named.filter((address) => start.test(address.number ?? ""));
    if (close.length > 0) return standIns(close);
  }
  const streets = named.filter((address) => address.number === undefined);
  return standIns(streets.length > 0 ? streets : named);
}

function standIns(addresses: readonly Address[]): Candidate[] {
  return distinct(addresses).map((place) => matched({ ...place, precision: "street" }, { inexact: true }));
}

/** One place for each cluster of addresses: the one nearest to its middle. The largest cluster comes first. */
function distinct(addresses: readonly Address[]): Place[] {
  const clusters: Address[][] = [];
  const left = new Set(addresses);
  for (const seed of left) {
    left.delete(seed);
    const cluster = [seed];
    for (const member of cluster) {
      for (const other of left)
        if (metresBetween(member, other) < SAME_STREET_M && left.delete(other)) cluster.push(other);
    }
    clusters.push(cluster);
  }
  return clusters
    .sort((a, b) => b.length - a.length)
    .slice(0, CANDIDATES)
    .map((cluster) => {
      const mean = (axis: keyof LatLng): number => cluster.reduce((sum, one) => sum + one[axis], 0) / cluster.length;
      const middle = { lat: mean("lat"), lng: mean("lng") };
      const { name, address, lat, lng, precision } = cluster.reduce((best, one) =>
        metresBetween(one, middle) < metresBetween(best, middle) ? one : best,
      );
      return { name, lat, lng, address, precision };
    });
}

/** The house at a point, or else the street that it is on. */
export async function addressAt(blocks: BlockReader, point: LatLng): Promise<Place | undefined> {
  const house = nearest(await readLayer(blocks, "housenumber", around(point, HOUSE_REACH_M)), point, HOUSE_REACH_M);
  const ways = house ? [] : await readLayer(blocks, "transportation", around(point, STREET_REACH_M));
  const streets = ways.filter(
    ({ properties }) => !["rail", "transit"].includes(String(properties.class)) && properties.brunnel !== "tunnel",
  );
  const found = house ?? nearest(streets, point, STREET_REACH_M);
  if (!found) return undefined;
  const { name, address = name } = found.properties;
  return {
    name: String(name),
    lat: point.lat,
    lng: point.lng,
    address: String(address),
    precision: house ? "exact" : "street",
  };
}

function nearest(features: readonly MapFeature[], point: LatLng, reachM: number): MapFeature | undefined {
  let [best, least]: [MapFeature | undefined, number] = [undefined, reachM];
  for (const feature of features) {
    const { geometry, properties } = feature;
    if (!properties.name || (geometry.type !== "Point" && geometry.type !== "LineString")) continue;
    const metres = metresToLine(point, geometry.type === "Point" ? [geometry.coordinates] : geometry.coordinates);
    if (metres < least) [best, least] = [feature, metres];
  }
  return best;
}

/** On a plane, which is near enough over a few streets. */
function metresToLine({ lat, lng }: LatLng, line: readonly Position[]): number {
  const squeeze = Math.cos((lat * Math.PI) / 180);
  const points = line.map(([x = 0, y = 0]) => [(x - lng) * squeeze, y - lat] as const);
  const gaps = points.map(([x, y], at) => {
    const [nextX, nextY] = points[at + 1] ?? [x, y];
    const [dx, dy] = [nextX - x, nextY - y];
    const along = Math.max(0, Math.min(1, -(x * dx + y * dy) / (dx * dx + dy * dy) || 0));
    return Math.hypot(x + along * dx, y + along * dy);
  });
  return Math.min(...gaps) * METRES_A_DEGREE;
}
