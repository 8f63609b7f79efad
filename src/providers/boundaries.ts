import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { brotliDecompressSync } from "node:zlib";
import polyline from "@mapbox/polyline";
import type { MultiPolygon } from "geojson";
import { once } from "../runtime/once.ts";
import type { Attribution } from "../runtime/steps/context.ts";

export const BOUNDARY_DECIMALS = 3;

export const BOUNDARIES_ATTRIBUTION: Attribution = {
  provider: "Natural Earth",
  text: "Boundaries from Natural Earth (public domain)",
  url: "https://www.naturalearthdata.com/",
};

/** By ISO 3166 code: polygons, each a list of rings as encoded polylines. */
const load = once(async (): Promise<Map<string, string[][]>> => {
  const packed = await readFile(createRequire(import.meta.url).resolve("#data/boundaries.json.br"));
  return new Map(Object.entries(JSON.parse(brotliDecompressSync(packed).toString())));
});

/** The outline of a country (`FR`) or a Japanese prefecture (`JP-13`). */
export async function boundaryOf(code: string): Promise<MultiPolygon | undefined> {
  const coordinates = (await load())
    .get(code)
    ?.map((rings) => rings.map((ring) => polyline.toGeoJSON(ring, BOUNDARY_DECIMALS).coordinates));
  return coordinates && { type: "MultiPolygon", coordinates };
}

/** Every outline, with Japan drawn from its prefectures, whose coast is finer. */
export async function allBoundaries(): Promise<MultiPolygon[]> {
  const codes = [...(await load()).keys()].filter((code) => code !== "JP");
  return (await Promise.all(codes.map(boundaryOf))).filter((shape) => shape !== undefined);
}
