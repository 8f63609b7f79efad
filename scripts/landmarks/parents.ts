import type { Position } from "geojson";
import { type Entry, type Gazetteer, isInJapan, lineage } from "../../src/providers/geocoding/gazetteer/gazetteer.ts";
import { type LatLng, metresBetween } from "../../src/runtime/values/place.ts";
import type { Municipalities } from "./municipalities.ts";
import { type Province, polygonsOf } from "./provinces.ts";
import { Grid } from "./row.ts";

/** About how far a town's built-up area reaches: 2 km for 10,000 people, and 20 km for ten million. */
function reachOf({ prominence }: Entry): number {
  return 2_000 * 10 ** ((prominence - 4) / 3);
}

function encloses(ring: readonly Position[], { lat, lng }: LatLng): boolean {
  let isIn = false;
  for (let at = 1; at < ring.length; at++) {
    const [from, to] = [ring[at - 1] as [number, number], ring[at] as [number, number]];
    if (from[1] > lat !== to[1] > lat && lng < from[0] + ((lat - from[1]) * (to[0] - from[0])) / (to[1] - from[1]))
      isIn = !isIn;
  }
  return isIn;
}

function provinceFinder(provinces: readonly Province[]): (point: LatLng) => Province | undefined {
  const cells = new Map<string, { province: Province; ring: Position[] }[]>();
  for (const province of provinces) {
    for (const [ring = []] of polygonsOf(province.geometry)) {
      const [lngs = [], lats = []] = [0, 1].map((axis) => [
        ...new Set(ring.map((corner) => Math.floor(corner[axis] ?? 0))),
      ]);
      for (let lat = Math.min(...lats); lat <= Math.max(...lats); lat++)
        for (let lng = Math.min(...lngs); lng <= Math.max(...lngs); lng++)
          cells.set(`${lat} ${lng}`, [...(cells.get(`${lat} ${lng}`) ?? []), { province, ring }]);
    }
  }
  return (point) =>
    cells
      .get(`${Math.floor(point.lat)} ${Math.floor(point.lng)}`)
      ?.filter(({ ring }) => encloses(ring, point))
      // An enclave such as Berlin lies within the outer ring of the state around it.
      .sort((a, b) => a.ring.length - b.ring.length)[0]?.province;
}

/** Gives the smallest area that a point surely lies in. The nearest town alone may be across a border. */
export function parentFinder(
  gazetteer: Gazetteer,
  towns: readonly Entry[],
  japan: Municipalities,
  provinces: readonly Province[],
): (point: LatLng) => Entry | undefined {
  const provinceAt = provinceFinder(provinces);
  const grid = new Grid(
    towns.filter((town) => town.kind === "town" && !isInJapan(town)),
    0.25,
  );
  const provincesOfTowns = new Map<Entry, Province | undefined>();
  return (point) => {
    const municipality = japan.around(point);
    if (municipality) return municipality;
    const province = provinceAt(point);
    const code = province?.properties.iso_a2;
    const isAlongside = (town: Entry): boolean => {
      if (!provincesOfTowns.has(town)) provincesOfTowns.set(town, provinceAt(town));
      return provincesOfTowns.get(town) === province;
    };
    const inCountry = (town: Entry): boolean => !code || lineage(town).some((area) => area.code === code);
    const town = grid.best(point, (other) => metresBetween(other, point) / reachOf(other));
    if (town && inCountry(town) && metresBetween(town, point) <= 1.2 * reachOf(town)) return town;
    if (town && inCountry(town) && isAlongside(town)) return town.parent;
    if (!code) return undefined;
    const areas = [province?.properties.iso_3166_2 ?? "", code].flatMap((iso) =>
      gazetteer.find(iso.toLowerCase().replace("-", ""), { codes: true }).filter((area) => area.code === iso),
    );
    return areas[0] && gazetteer.entry(areas[0].id);
  };
}
