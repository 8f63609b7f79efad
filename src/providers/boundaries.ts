import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { brotliDecompressSync } from "node:zlib";
import polyline from "@mapbox/polyline";
import type { MultiPolygon } from "geojson";
import { once } from "../runtime/once.ts";
import type { Attribution } from "../runtime/steps/context.ts";
import { BlockFile } from "./block-file.ts";

export const BOUNDARY_DECIMALS = 3;
/** Its first block lists the provinces: block, line, country, ISO code and names. Each other block has a country's outlines. */
export const PROVINCES_FILE = "provinces.bin";

export interface Province {
  /** What `boundaryOf` calls it, since many have no ISO code. */
  readonly id: string;
  readonly country: string;
  readonly code: string;
  readonly names: readonly string[];
}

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

const loadProvinces = once(() => BlockFile.open(PROVINCES_FILE));

/** The world's states and provinces, except Japan's prefectures. */
export async function allProvinces(): Promise<Province[]> {
  return (await loadProvinces()).lines(0).map((text) => {
    const [block, line, country = "", code = "", ...names] = text.split("\t");
    return { id: `${block}:${line}`, country, code, names };
  });
}

async function polygonsOf(code: string): Promise<string[][] | undefined> {
  const [block = 0, line] = code.split(":").map(Number);
  return line === undefined ? (await load()).get(code) : JSON.parse((await loadProvinces()).lines(block)[line] ?? "[]");
}

/** The outline of a country (`FR`), a Japanese prefecture (`JP-13`), or a province by its `id`. */
export async function boundaryOf(code: string): Promise<MultiPolygon | undefined> {
  const coordinates = (await polygonsOf(code))?.map((rings) =>
    rings.map((ring) => polyline.toGeoJSON(ring, BOUNDARY_DECIMALS).coordinates),
  );
  return coordinates && { type: "MultiPolygon", coordinates };
}

/** Every outline, with Japan drawn from its prefectures, whose coast is finer. */
export async function allBoundaries(): Promise<MultiPolygon[]> {
  const codes = [...(await load()).keys()].filter((code) => code !== "JP");
  return (await Promise.all(codes.map(boundaryOf))).filter((shape) => shape !== undefined);
}
