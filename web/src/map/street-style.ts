import type { ExpressionSpecification, LayerSpecification, SymbolLayerSpecification } from "maplibre-gl";
import type { Language } from "../language.ts";

/** Muted, so that an answer's pins and routes stand out. */
// biome-ignore format: a palette reads as a table
export const STREET_COLOURS = {
  light: {
    land: "#f3f1ea", water: "#b7d7e4", grass: "#d5e6c6", wood: "#c4dcb6", sand: "#f1e7c8", grounds: "#ece7d8",
    building: "#e4e0d6", wall: "#d4cfc2", street: "#ffffff", main: "#fdf1cd", motorway: "#f7d9a6", kerb: "#d5d0c3",
    path: "#bdb5a4", rail: "#aeb2b6", label: "#555e5d", faint: "#6c7371", green: "#47704a", blue: "#3f6690",
  },
  dark: {
    land: "#1c2628", water: "#0e2330", grass: "#1e332a", wood: "#1b3427", sand: "#2f3129", grounds: "#222c2d",
    building: "#263234", wall: "#2f3d40", street: "#3a484b", main: "#505b58", motorway: "#6b6450", kerb: "#161f20",
    path: "#526063", rail: "#566168", label: "#b4c0bf", faint: "#93a19f", green: "#8db794", blue: "#92b4d8",
  },
};

export const STREETS_FROM_ZOOM = 9;

type Expression = ExpressionSpecification;

const isA = (...classes: string[]): Expression => ["in", ["get", "class"], ["literal", classes]];
const IS_LINE: Expression = ["==", ["geometry-type"], "LineString"];
const IS_AREA: Expression = ["==", ["geometry-type"], "Polygon"];
const IS_TUNNEL: Expression = ["==", ["get", "brunnel"], "tunnel"];
const IS_PRECINCT: Expression = ["==", ["get", "subclass"], "pedestrian"];
const MAIN = ["trunk", "primary", "secondary"];
const IS_ROAD: Expression = [
  "all",
  IS_LINE,
  ["any", IS_PRECINCT, isA("motorway", ...MAIN, "tertiary", "minor", "service")],
];
const SIGHTS = ["railway", "park", "museum", "attraction", "castle", "hospital", "town_hall", "college"];

/** In pixels, by class and zoom. `extra` widens a road into its kerb. */
function roadWidth(extra: number): Expression {
  const at = (main: number, middle: number, minor: number, service: number): Expression => [
    "+",
    extra,
    [
      "match",
      ["get", "class"],
      ["motorway", "trunk", "primary"],
      main,
      ["secondary", "tertiary"],
      middle,
      "minor",
      minor,
      service,
    ],
  ];
  return [
    "interpolate",
    ["exponential", 1.5],
    ["zoom"],
    9,
    at(0.7, 0.3, 0, 0),
    13,
    at(3, 2, 0.9, 0.4),
    15,
    at(7.5, 5.5, 3.4, 1.8),
    19,
    at(44, 34, 23, 12),
  ];
}

/** The layers of a street map over a source of OpenMapTiles' schema. Labels use the fonts of the reader's machine. */
export function streetLayers(
  source: string,
  colours: (typeof STREET_COLOURS)["light"],
  language: Language,
  font: string[],
): LayerSpecification[] {
  const from = (id: string, layer: string, minzoom = STREETS_FROM_ZOOM) => ({
    id: `${source}-${id}`,
    source,
    "source-layer": layer,
    minzoom,
  });
  const round = { "line-cap": "round", "line-join": "round" } as const;
  const roadColour: Expression = [
    "match",
    ["get", "class"],
    "motorway",
    colours.motorway,
    MAIN,
    colours.main,
    colours.street,
  ];
  const label = (
    base: ReturnType<typeof from> & { filter?: Expression },
    colour: string | Expression,
    layout: SymbolLayerSpecification["layout"],
  ): SymbolLayerSpecification => ({
    ...base,
    type: "symbol",
    layout: {
      "text-field": ["coalesce", ["get", `name:${language}`], ["get", "name"]],
      "text-font": font,
      "text-size": 11,
      "text-max-width": 8,
      ...layout,
    },
    paint: { "text-color": colour, "text-halo-color": colours.land, "text-halo-width": 1.3 },
  });
  const roads = (id: string, filter: Expression): LayerSpecification[] => [
    {
      ...from(`${id}-kerbs`, "transportation"),
      type: "line",
      filter,
      layout: { "line-join": "round" },
      paint: { "line-color": colours.kerb, "line-width": roadWidth(1.2) },
    },
    {
      ...from(id, "transportation"),
      type: "line",
      filter,
      layout: { ...round, "line-sort-key": ["match", ["get", "class"], "motorway", 2, MAIN, 1, 0] },
      paint: { "line-color": roadColour, "line-width": roadWidth(0) },
    },
  ];
  return [
    {
      ...from("grounds", "landuse"),
      type: "fill",
      filter: isA("school", "hospital", "cemetery", "pitch"),
      paint: { "fill-color": ["case", isA("cemetery", "pitch"), colours.grass, colours.grounds] },
    },
    {
      ...from("green", "landcover"),
      type: "fill",
      filter: isA("grass", "wood", "sand"),
      paint: { "fill-color": ["match", ["get", "class"], "wood", colours.wood, "sand", colours.sand, colours.grass] },
    },
    { ...from("water", "water"), type: "fill", paint: { "fill-color": colours.water } },
    {
      ...from("rivers", "waterway"),
      type: "line",
      filter: ["!", IS_TUNNEL],
      layout: round,
      paint: { "line-color": colours.water, "line-width": ["interpolate", ["linear"], ["zoom"], 10, 0.8, 18, 6] },
    },
    {
      ...from("squares", "transportation", 13),
      type: "fill",
      filter: ["all", IS_AREA, isA("path", "pier")],
      paint: { "fill-color": ["case", isA("pier"), colours.land, colours.grounds] },
    },
    {
      ...from("piers", "transportation", 13),
      type: "line",
      filter: ["all", IS_LINE, isA("pier")],
      paint: { "line-color": colours.land, "line-width": roadWidth(0) },
    },
    {
      ...from("tunnels", "transportation", 12),
      type: "line",
      filter: ["all", IS_ROAD, IS_TUNNEL],
      paint: { "line-color": colours.kerb, "line-opacity": 0.4, "line-width": roadWidth(0) },
    },
    {
      ...from("buildings", "building", 14),
      type: "fill",
      paint: { "fill-color": colours.building, "fill-outline-color": colours.wall },
    },
    {
      ...from("paths", "transportation", 14),
      type: "line",
      filter: ["all", IS_LINE, isA("path", "track"), ["!", IS_PRECINCT], ["!", IS_TUNNEL]],
      paint: {
        "line-color": colours.path,
        "line-dasharray": [2, 1.5],
        "line-width": ["interpolate", ["linear"], ["zoom"], 14, 0.5, 18, 1.6],
      },
    },
    ...roads("roads", ["all", IS_ROAD, ["!", ["has", "brunnel"]]]),
    {
      ...from("rails", "transportation", 10),
      type: "line",
      filter: ["all", isA("rail", "transit"), ["!", IS_TUNNEL]],
      paint: { "line-color": colours.rail, "line-width": ["interpolate", ["linear"], ["zoom"], 10, 0.5, 18, 1.8] },
    },
    ...roads("bridges", ["all", IS_ROAD, ["==", ["get", "brunnel"], "bridge"]]),
    // Where labels collide, the later layer's stays.
    label(from("numbers", "housenumber", 17.5), colours.faint, {
      "text-field": ["get", "housenumber"],
      "text-size": 9.5,
    }),
    label(
      { ...from("shops", "poi", 16.5), filter: ["!", isA(...SIGHTS)] },
      ["case", isA("bus"), colours.blue, colours.faint],
      { "text-size": 10.5, "text-padding": 14 },
    ),
    label(
      { ...from("street-names", "transportation_name", 13), filter: ["all", IS_ROAD, ["!", IS_TUNNEL]] },
      colours.label,
      {
        "symbol-placement": "line",
        "text-size": ["interpolate", ["linear"], ["zoom"], 13, 9.5, 18, 13],
      },
    ),
    label(
      { ...from("sights", "poi", 14), filter: isA(...SIGHTS) },
      ["match", ["get", "class"], "park", colours.green, "railway", colours.blue, colours.label],
      {
        "text-padding": 12,
        "symbol-sort-key": ["case", isA("railway"), 0, 1],
      },
    ),
    label({ ...from("districts", "place", 11), filter: isA("suburb", "quarter", "neighbourhood") }, colours.faint, {
      "text-transform": "uppercase",
      "text-letter-spacing": 0.1,
      "text-padding": 16,
    }),
  ];
}
