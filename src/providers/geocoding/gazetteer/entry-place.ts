import { inLanguage } from "../../../messages/index.ts";
import type { Attribution } from "../../../runtime/steps/context.ts";
import type { Place, Precision } from "../../../runtime/values/place.ts";
import { CREDITS } from "../landmarks/format.ts";
import type { Kind } from "./format.ts";
import { type Entry, isInJapan, lineage } from "./gazetteer.ts";
import { isSettlement } from "./read-name.ts";

const PRECISION: Readonly<Record<Kind, Precision>> = {
  continent: "country",
  country: "country",
  group: "region",
  region: "region",
  town: "town",
  ward: "town",
  district: "town",
};

export function creditsFor(entry: Entry): Attribution[] {
  const town = entry.landmark ? entry.parent : entry;
  const isMunicipality = town !== undefined && isInJapan(town) && isSettlement(town);
  return [...(entry.credits ?? []), CREDITS.geonames, ...(isMunicipality ? [CREDITS.geolonia] : [])];
}

function precisionOf({ kind, landmark }: Entry): Precision {
  if (!landmark) return PRECISION[kind];
  if (landmark.type === "expanse") return "region";
  return landmark.isRough || ["district", "island", "lake"].includes(landmark.type) ? "district" : "exact";
}

export function placeOf(entry: Entry, language: string): Place {
  const name = inLanguage(language, { en: entry.name, ja: entry.ja ?? entry.name });
  const areas = lineage(entry).filter((area) => area === entry || (area.kind !== "continent" && area.kind !== "group"));
  const address = inLanguage(language, {
    en: [...new Set(areas.map((area) => area.name))].join(", "),
    ja: japaneseAddress(entry, areas),
  });
  return { name, address, lat: entry.lat, lng: entry.lng, precision: precisionOf(entry) };
}

function japaneseAddress(entry: Entry, areas: readonly Entry[]): string {
  const spoken = areas.filter(({ ja }) => ja !== undefined || entry.ja === undefined);
  const names = [...new Set(spoken.map(({ name, ja }) => ja ?? name))].reverse();
  if (!isInJapan(entry) || names.length === 1) return names.join("、");
  // 東京 lies in 東京都, but nobody writes 東京都東京.
  const parts = names.filter((name, at) => at > 0 && names[at - 1] !== `${name}都`);
  const isBuilding = entry.landmark && entry.landmark.type !== "district";
  return isBuilding ? `${parts.slice(0, -1).join("")} ${parts.at(-1)}`.trim() : parts.join("");
}
