import { readFileSync } from "node:fs";
import type { Gazetteer } from "../../src/providers/geocoding/gazetteer/gazetteer.ts";
import { readName } from "../../src/providers/geocoding/gazetteer/read-name.ts";
import type { PlaceType } from "../../src/providers/geocoding/kind-words.ts";
import { isJapanese } from "../../src/providers/geocoding/name-key.ts";
import type { LatLng } from "../../src/runtime/values/place.ts";
import type { Clusters } from "./clusters.ts";
import type { Municipalities } from "./municipalities.ts";
import { typeOfNames } from "./read-rows.ts";
import type { Row } from "./row.ts";

type Anchor = LatLng & Pick<Row, "source">;

/**
 * Adds our lists of famous places, which hold names and never a coordinate. A line is names between semicolons, and
 * perhaps `@` and where the place is: a Japanese municipality and neighbourhood, or a row or a town next door. The names
 * go to a source's row of one of those names, if there is one there. Otherwise the place borrows that point.
 * A line `# 5.4 district` gives the prominence of the lines below, and their type where their names state none.
 *
 * Returns the lines that could not be placed.
 */
export function addListedNames(file: URL, clusters: Clusters, japan: Municipalities, gazetteer: Gazetteer): string[] {
  function anchorOf(text: string): Anchor | undefined {
    const [city = "", neighbourhood] = text.split(" ");
    if (isJapanese(city) && neighbourhood) {
      const point = japan.pointOf(city, neighbourhood);
      return point && { ...point, source: "geolonia" };
    }
    const [town] = text.includes(",") ? readName(gazetteer, text).entries : [];
    return town ? { lat: town.lat, lng: town.lng, source: "geonames" } : clusters.named([text])[0]?.[0];
  }

  const unplaced: string[] = [];
  let [prominence, usualType] = [0, "sight" as PlaceType];
  for (const line of readFileSync(file, "utf8").split("\n").filter(Boolean)) {
    if (line.startsWith("#")) {
      const [, level, type = "sight"] = line.split(" ");
      [prominence, usualType] = [Number(level), type as PlaceType];
      continue;
    }
    const [listed = "", where] = line.split("@");
    const names = listed.split(";");
    const type =
      usualType === "station" || usualType === "airport" ? usualType : (typeOfNames(names.slice(0, 2)) ?? usualType);
    const anchor = where === undefined ? undefined : anchorOf(where);
    const isStop = (other: Row["type"]): boolean => other === "station" || other === "airport";
    const cluster = clusters.named(names, anchor).find(([first]) => {
      if (isStop(type) || isStop(first.type)) return type === first.type;
      const isArea = first.type === "town" || (first.source === "geolonia" && !first.isListed);
      return !isArea || type === "district";
    });
    const at = anchor ?? (where === undefined ? cluster?.[0] : undefined);
    if (!at) unplaced.push(line);
    else
      clusters.join({ names, type, prominence, lat: at.lat, lng: at.lng, source: at.source, isListed: true }, cluster);
  }
  return unplaced;
}
