import type { Position } from "geojson";
import { z } from "zod";
import { cellText } from "./cell-text.ts";
import { colouring, colourOf } from "./colouring.ts";
import { creditsOf, type Exportable, featuresOf, type MapFeature, namesOf } from "./exportable.ts";
import { degrees, type Part, partsOf } from "./geometry.ts";
import { escapeXml, textElement, XML_DECLARATION } from "./xml.ts";

const MY_MAPS_FEATURES = 2000;
const MY_MAPS_BYTES = 5_000_000;

function styleElement(colour: string): string {
  // KML orders a colour as alpha, blue, green, red.
  const bgr = colour.slice(5, 7) + colour.slice(3, 5) + colour.slice(1, 3);
  const line = `<LineStyle><color>ff${bgr}</color><width>3</width></LineStyle>`;
  return `<Style id="c${colour.slice(1)}"><IconStyle><color>ff${bgr}</color></IconStyle>${line}<PolyStyle><color>b3${bgr}</color></PolyStyle></Style>`;
}

function coordinates(positions: readonly Position[]): string {
  return `<coordinates>${positions.map(([lng, lat]) => `${degrees(lng)},${degrees(lat)}`).join(" ")}</coordinates>`;
}

function partElement(part: Part): string {
  if (part.type === "Point") return `<Point>${coordinates([part.coordinates])}</Point>`;
  if (part.type === "LineString")
    return `<LineString><tessellate>1</tessellate>${coordinates(part.coordinates)}</LineString>`;
  const rings = part.coordinates.map((ring, index) => {
    const side = index === 0 ? "outerBoundaryIs" : "innerBoundaryIs";
    return `<${side}><LinearRing>${coordinates(ring)}</LinearRing></${side}>`;
  });
  return `<Polygon>${rings.join("")}</Polygon>`;
}

function placemark({ geometry, properties }: MapFeature, name: string, colour: string | undefined): string {
  const data = Object.entries(properties ?? {})
    .filter(([, cell]) => cell !== null && cell !== "")
    .map(([key, cell]) => `<Data name="${escapeXml(key)}">${textElement("value", cellText(cell))}</Data>`);
  const parts = partsOf(geometry).map(partElement);
  const shape = parts.length === 1 ? parts.join("") : `<MultiGeometry>${parts.join("")}</MultiGeometry>`;
  const style = colour ? `<styleUrl>#c${colour.slice(1)}</styleUrl>` : "";
  return `<Placemark>${textElement("name", name)}${style}<ExtendedData>${data.join("")}</ExtendedData>${shape}</Placemark>`;
}

/** One layer, whose `ExtendedData` becomes the columns of My Maps' data table. */
export function writeKml(result: Exportable, notes: Set<string>): string {
  const features = featuresOf(result, notes);
  const style = result.geojson?.style;
  const legend = z.object({ color: colouring }).safeParse(style).data?.color;
  const colours = legend ? features.map(({ properties }) => colourOf(properties, legend)) : [];
  const names = namesOf(features, result);
  const text = [
    XML_DECLARATION,
    '<kml xmlns="http://www.opengis.net/kml/2.2"><Document>',
    textElement("name", result.question || "Stepline"),
    // Viewers read a description as HTML, so its text is escaped once for that and once for XML.
    textElement("description", creditsOf(result).map(escapeXml).join("<br>")),
    ...[...new Set(colours)].map(styleElement),
    ...features.map((feature, index) => placemark(feature, names[index] ?? "", colours[index])),
    "</Document></kml>\n",
  ].join("\n");
  if (features.length > MY_MAPS_FEATURES) {
    notes.add(
      `Google My Maps imports at most ${MY_MAPS_FEATURES} features from a file, and this one has ${features.length}.`,
    );
  }
  if (Buffer.byteLength(text) > MY_MAPS_BYTES)
    notes.add("Google My Maps imports KML files of at most 5 MB, and this one is larger.");
  return text;
}
