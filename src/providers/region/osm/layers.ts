import type { Tags } from "./pbf.ts";

// Layers and classes are a subset of the OpenMapTiles schema, so that one style draws these tiles and OpenFreeMap's.

export const MIN_ZOOM = 9;
export const MAX_ZOOM = 15;
/** `ground` is our own: the region's box. */
export const LAYERS = [
  "ground",
  "landuse",
  "landcover",
  "water",
  "waterway",
  "building",
  "transportation",
  "place",
  "poi",
  "housenumber",
] as const;
export type Layer = (typeof LAYERS)[number];

export interface Drawing {
  readonly layer: Layer;
  /** The first zoom that shows it. */
  readonly zoom: number;
  readonly properties: Readonly<Record<string, string | number | undefined>>;
}

type Rule = readonly [tags: string, layer: Layer, kind: string, zoom: number];

/** Turns rules such as `highway=primary,primary_link` into a lookup that gives the first rule that some tags meet. */
function lookup(rules: readonly Rule[]): (tags: Tags) => Rule | undefined {
  const tests = rules.map((rule) => {
    const [key = "", values] = rule[0].split("=");
    return { rule, key, values: values && new Set(values.split(",")) };
  });
  return (tags) =>
    tests.find(({ key, values }) => {
      const value = tags[key];
      return value !== undefined && (values ? values.has(value) : value !== "no");
    })?.rule;
}

const lineRule = lookup([
  ["highway=motorway", "transportation", "motorway", 9],
  ["highway=motorway_link", "transportation", "motorway", 12],
  ["highway=trunk", "transportation", "trunk", 9],
  ["highway=primary", "transportation", "primary", 9],
  ["highway=secondary", "transportation", "secondary", 10],
  ["highway=tertiary", "transportation", "tertiary", 11],
  ["highway=trunk_link,primary_link,secondary_link,tertiary_link", "transportation", "tertiary", 13],
  ["highway=residential,unclassified,living_street,road,busway", "transportation", "minor", 12],
  ["highway=service", "transportation", "service", 14],
  ["highway=track", "transportation", "track", 14],
  ["highway=pedestrian", "transportation", "path", 13],
  ["highway=footway,path,steps,cycleway,bridleway", "transportation", "path", 14],
  ["railway=rail,narrow_gauge", "transportation", "rail", 10],
  ["railway=subway,light_rail,tram,monorail,funicular", "transportation", "transit", 13],
  ["waterway=river,canal", "waterway", "river", 10],
  ["waterway=stream", "waterway", "stream", 13],
  ["man_made=pier,breakwater", "transportation", "pier", 13],
]);

const areaRule = lookup([
  ["building", "building", "building", 14],
  ["natural=water", "water", "lake", 9],
  ["waterway=riverbank,dock", "water", "river", 9],
  ["landuse=reservoir,basin", "water", "lake", 9],
  ["natural=wood", "landcover", "wood", 9],
  ["landuse=forest", "landcover", "wood", 9],
  ["leisure=park,garden,golf_course", "landcover", "grass", 9],
  ["landuse=grass,meadow,village_green,recreation_ground,allotments", "landcover", "grass", 11],
  ["natural=grassland,scrub,heath", "landcover", "grass", 11],
  ["natural=beach,sand", "landcover", "sand", 11],
  ["landuse=cemetery", "landuse", "cemetery", 11],
  ["leisure=pitch,playground,stadium", "landuse", "pitch", 13],
  ["amenity=school,college,university", "landuse", "school", 12],
  ["amenity=hospital", "landuse", "hospital", 12],
  ["man_made=pier,breakwater", "transportation", "pier", 13],
  ["highway=pedestrian,footway", "transportation", "path", 14],
]);

const labelRule = lookup([
  ["place=suburb,borough", "place", "suburb", 11],
  ["place=quarter", "place", "quarter", 13],
  ["place=neighbourhood", "place", "neighbourhood", 14],
  ["railway=station,halt", "poi", "railway", 13],
  ["leisure=park,garden", "poi", "park", 14],
  ["tourism=museum,gallery", "poi", "museum", 14],
  ["tourism=attraction,zoo,aquarium,theme_park", "poi", "attraction", 14],
  ["historic=castle", "poi", "castle", 14],
  ["amenity=hospital", "poi", "hospital", 14],
  ["amenity=townhall", "poi", "town_hall", 14],
  ["amenity=university", "poi", "college", 14],
  ["amenity=place_of_worship", "poi", "place_of_worship", 15],
  ["amenity=library", "poi", "library", 15],
  ["amenity=theatre", "poi", "theatre", 15],
  ["tourism=hotel", "poi", "lodging", 15],
  ["highway=bus_stop", "poi", "bus", 15],
  ["amenity=cafe", "poi", "cafe", 15],
  ["amenity=restaurant,fast_food,bar,pub", "poi", "restaurant", 15],
  ["shop", "poi", "shop", 15],
]);

const namesOf = (tags: Tags): Tags => ({ name: tags.name, "name:en": tags["name:en"], "name:ja": tags["name:ja"] });
const has = (value: string | undefined): boolean => value !== undefined && value !== "no";

export function lineDrawing(tags: Tags): Drawing | undefined {
  const rule = lineRule(tags);
  if (!rule || tags.area === "yes") return undefined;
  const [, layer, kind, zoom] = rule;
  const brunnel = has(tags.tunnel) ? "tunnel" : has(tags.bridge) ? "bridge" : undefined;
  const subclass = kind === "path" ? tags.highway : undefined;
  // Pavements, crossings and sidings would crowd out the streets and lines that they run beside.
  const isMinor = tags.footway !== undefined || (tags.railway !== undefined && tags.service !== undefined);
  return { layer, zoom: isMinor ? MAX_ZOOM : zoom, properties: { class: kind, subclass, brunnel, ...namesOf(tags) } };
}

/** `degrees` is the area's extent. It is left out of the zooms at which it would be a speck. */
export function areaDrawing(tags: Tags, degrees: number): Drawing | undefined {
  const rule = areaRule(tags);
  if (!rule || tags.location === "underground" || Number(tags.layer) < 0) return undefined;
  const [, layer, kind, zoom] = rule;
  // A closed footway is a loop, unless it is marked as an area.
  if (kind === "path" && tags.area !== "yes" && tags.type !== "multipolygon") return undefined;
  const visibleFrom = Math.min(14, Math.ceil(Math.log2(3 / degrees)));
  return { layer, zoom: Math.max(zoom, visibleFrom), properties: { class: kind } };
}

export function labelDrawing(tags: Tags): Drawing | undefined {
  const rule = tags.name ? labelRule(tags) : undefined;
  return rule && { layer: rule[1], zoom: rule[3], properties: { class: rule[2], ...namesOf(tags) } };
}
