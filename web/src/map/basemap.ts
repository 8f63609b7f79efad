import polyline from "@mapbox/polyline";
import type { Feature } from "geojson";
import type { LayerSpecification, Map as LibreMap, SourceSpecification, StyleSpecification } from "maplibre-gl";
import type { RegionTiles } from "../../../src/server/tiles.ts";
import type { Language } from "../language.ts";
import { STREET_COLOURS, STREETS_FROM_ZOOM, streetLayers } from "./street-style.ts";

export const THEMES = {
  light: { water: "#cfe3ea", land: "#f6f4ee", border: "#b9bfbb", town: "#7b8583", text: "#1b2829", halo: "#ffffff" },
  dark: { water: "#0c171c", land: "#1f2a2c", border: "#46575a", town: "#849695", text: "#e8efee", halo: "#11191a" },
};

export type Theme = (typeof THEMES)["light"];

export const SYSTEM_FONT = ["Inter", "system-ui", "sans-serif"];
const DECIMALS = 3;
const GRID_PX = 48;
/** Between these zooms the outlines give way to dotted paper: closer in, they would put a seaside pin in the sea. */
const [OUTLINES, PAPER] = [9.5, 11];

/** One tile of the dotted paper, at twice the screen's density. */
export function paperTile({ border }: Theme): ImageData | undefined {
  const pen = Object.assign(document.createElement("canvas"), { width: GRID_PX, height: GRID_PX }).getContext("2d", {
    willReadFrequently: true,
  });
  if (!pen) return undefined;
  pen.fillStyle = border;
  pen.arc(GRID_PX / 2, GRID_PX / 2, 2.2, 0, 2 * Math.PI);
  pen.fill();
  return pen.getImageData(0, 0, GRID_PX, GRID_PX);
}

const OSM_CREDIT = '<a href="https://www.openstreetmap.org/copyright" target="_blank">© OpenStreetMap contributors</a>';
const OPENFREEMAP = "https://tiles.openfreemap.org/planet";

const coloursOf = (theme: Theme) => STREET_COLOURS[theme === THEMES.dark ? "dark" : "light"];

function regionSource({ tiles, ...extent }: RegionTiles): SourceSpecification {
  return { type: "vector", tiles: [tiles], ...extent, attribution: OSM_CREDIT };
}

function regionLayers(theme: Theme, language: Language): LayerSpecification[] {
  const paint = { "fill-color": coloursOf(theme).land };
  return [
    { id: "region-ground", type: "fill", source: "region", "source-layer": "ground", paint },
    ...streetLayers("region", coloursOf(theme), language, SYSTEM_FONT),
  ];
}

/** Draws OpenFreeMap's streets under the region's. Nothing is asked of it while they are hidden. */
export function showOnlineStreets(map: LibreMap, isShown: boolean, theme: Theme, language: Language): void {
  if (isShown === Boolean(map.getSource("online"))) return;
  const colours = coloursOf(theme);
  const layers: LayerSpecification[] = [
    {
      id: "online-ground",
      type: "background",
      minzoom: STREETS_FROM_ZOOM,
      paint: { "background-color": colours.land },
    },
    ...streetLayers("online", colours, language, SYSTEM_FONT),
  ];
  if (isShown) {
    map.addSource("online", { type: "vector", url: OPENFREEMAP });
    for (const layer of layers) map.addLayer(layer, map.getLayer("region-ground") ? "region-ground" : "towns");
  } else {
    for (const { id } of layers) map.removeLayer(id);
    map.removeSource("online");
  }
}

/** Coastlines, borders and towns from the package itself, and the streets of the server's region: a map with no network. */
export async function builtInStyle(
  theme: Theme,
  language: Language,
  region?: RegionTiles,
): Promise<StyleSpecification> {
  const { water, land, border, town } = theme;
  const [boundaries, towns] = await Promise.all([import("virtual:boundaries"), import("virtual:towns")]);
  // Japan is drawn from its prefectures, whose coast is finer.
  const shapes = Object.entries(boundaries.default)
    .filter(([code]) => code !== "JP")
    .map(([, polygons]): Feature => {
      const coordinates = polygons.map((rings) => rings.map((ring) => polyline.toGeoJSON(ring, DECIMALS).coordinates));
      return { type: "Feature", properties: {}, geometry: { type: "MultiPolygon", coordinates } };
    });
  const points = towns.default.map(
    ([name, japanese, lng, lat, prominence]): Feature => ({
      type: "Feature",
      properties: { name: (language === "ja" && japanese) || name, prominence },
      geometry: { type: "Point", coordinates: [lng, lat] },
    }),
  );
  const source = (features: Feature[], attribution: string) =>
    ({ type: "geojson", data: { type: "FeatureCollection", features }, maxzoom: 11, attribution }) as const;
  return {
    version: 8,
    sources: {
      land: source(shapes, "Natural Earth"),
      towns: source(points, "GeoNames, Geolonia"),
      ...(region && { region: regionSource(region) }),
    },
    layers: [
      {
        id: "water",
        type: "background",
        paint: { "background-color": ["interpolate", ["linear"], ["zoom"], OUTLINES, water, PAPER, land] },
      },
      { id: "land", type: "fill", source: "land", maxzoom: PAPER, paint: { "fill-color": land } },
      {
        id: "borders",
        type: "line",
        source: "land",
        maxzoom: PAPER,
        paint: { "line-color": border, "line-width": 0.7 },
      },
      { id: "paper", type: "background", minzoom: PAPER, paint: { "background-pattern": "paper" } },
      ...(region ? regionLayers(theme, language) : []),
      {
        id: "towns",
        type: "symbol",
        source: "towns",
        filter: [">=", ["get", "prominence"], ["-", 7.6, ["*", 0.34, ["zoom"]]]],
        layout: {
          "text-field": ["get", "name"],
          "text-font": SYSTEM_FONT,
          "text-size": 11.5,
          "text-padding": 22,
          "symbol-sort-key": ["-", ["get", "prominence"]],
        },
        paint: { "text-color": town, "text-halo-color": land, "text-halo-width": 1 },
      },
    ],
  };
}
