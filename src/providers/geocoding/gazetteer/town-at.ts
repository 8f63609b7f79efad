import type { LatLng } from "../../../runtime/values/place.ts";
import { lineage, loadGazetteer } from "./gazetteer.ts";

const FARTHEST_TOWN_M = 50_000;

/** The nearest town and its country, as in `Kyoto, Japan`. */
export async function townAt(point: LatLng): Promise<string | undefined> {
  const town = (await loadGazetteer()).nearestTown(point, FARTHEST_TOWN_M);
  const country = lineage(town).find(({ kind }) => kind === "country");
  return town && (country ? `${town.name}, ${country.name}` : town.name);
}
