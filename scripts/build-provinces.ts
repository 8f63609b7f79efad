// Builds data/provinces.bin: npx tsx scripts/build-provinces.ts FOLDER, where the folder holds admin1.geojson.gz
import { writeFileSync } from "node:fs";
import polyline from "@mapbox/polyline";
import type { FeatureCollection, MultiPolygon, Polygon } from "geojson";
import { merge } from "topojson-client";
import { topology } from "topojson-server";
import { presimplify, simplify } from "topojson-simplify";
import type { MultiPolygon as Arcs, GeometryCollection, Objects, Topology } from "topojson-specification";
import { BlockFile } from "../src/providers/block-file.ts";
import { BOUNDARY_DECIMALS, PROVINCES_FILE } from "../src/providers/boundaries.ts";
import { groupBy } from "./gazetteer/draft.ts";
import { type Province, readProvinces } from "./landmarks/provinces.ts";

/** Where Natural Earth has a finer level than statistics usually do, the larger regions are drawn too. */
const WITH_REGIONS = new Set(["FR", "IT", "ES", "GB", "BE", "PH"]);
const NATIONS: readonly (readonly [string, RegExp])[] = [
  ["Scotland", /^(?:Highlands and Islands|Eastern|South Western|North Eastern)$/],
  ["Wales", /Wales/],
  ["England", /^(?!Northern Ireland)/],
];
/** The area, in square degrees, of the least detail kept in a small country, and in a large one. */
const DETAIL = { small: 0.0003, large: 0.003 };
const LARGE_DEGREES = 15;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds admin1.geojson.gz.");

/** Each region's names, with the provinces that make it up. */
function regionsOf(country: string, provinces: readonly Province[]): [string[], Province[]][] {
  const single = provinces.map((province): [string[], Province[]] => {
    const { iso_3166_2, name, name_en, name_ja } = province.properties;
    return [[iso_3166_2.includes("~") ? "" : iso_3166_2, name, name_en, name_ja], [province]];
  });
  if (!WITH_REGIONS.has(country)) return single;
  const nationOf = ({ properties }: Province): string =>
    NATIONS.find(([, regions]) => regions.test(properties.region))?.[0] ?? "";
  const groups = [
    groupBy(provinces, ({ properties }) => properties.region),
    ...(country === "GB" ? [groupBy(provinces, nationOf)] : []),
  ];
  const larger = groups
    .flatMap((group) => [...group])
    .filter(([name, parts]) => name && parts.length > 1)
    .map(([name, parts]): [string[], Province[]] => {
      const code = parts[0]?.properties.region_cod ?? "";
      return [[/^\w\w-\w+$/.test(code) ? code : "", name], parts];
    });
  return [...single, ...larger];
}

function encode({ coordinates }: MultiPolygon): string[][] {
  return coordinates
    .filter(([outer = []]) => outer.length >= 4)
    .map((rings) =>
      rings
        .filter((ring) => ring.length >= 4)
        .map((ring) => polyline.fromGeoJSON({ type: "LineString", coordinates: ring }, BOUNDARY_DECIMALS)),
    );
}

// Japan's prefectures are in the file of countries.
const countries = [...groupBy(readProvinces(folder), ({ properties }) => properties.iso_a2)].filter(
  ([code, provinces]) => /^[A-Z]{2}$/.test(code) && code !== "JP" && provinces.length > 1,
);
const names: string[] = [];
const outlines = countries.map(([country, provinces], block) => {
  const collection: FeatureCollection<Polygon | MultiPolygon> = { type: "FeatureCollection", features: provinces };
  // Neighbours are simplified along their shared border, so that no gap opens between them.
  const detailed = topology({ provinces: collection }) as Topology<Objects<object>>;
  const [, south = 0, , north = 0] = detailed.bbox ?? [];
  const simple = simplify(presimplify(detailed), north - south > LARGE_DEGREES ? DETAIL.large : DETAIL.small);
  return regionsOf(country, provinces).map(([own, parts], line) => {
    const outlineIn = (source: Topology): string[][] => {
      const { geometries } = source.objects.provinces as GeometryCollection;
      return encode(
        merge(
          source,
          parts.map((part) => geometries[provinces.indexOf(part)] as Arcs),
        ),
      );
    };
    names.push([block + 1, line, country, ...own].join("\t"));
    // A city state would be simplified to nothing.
    const outline = outlineIn(simple);
    return JSON.stringify(outline.length > 0 ? outline : outlineIn(detailed));
  });
});
const packed = BlockFile.pack(null, [names, ...outlines]);
writeFileSync(new URL(`../data/${PROVINCES_FILE}`, import.meta.url), packed);
console.log(`${names.length} regions, ${packed.length} bytes`);
