import { type Folder, gpx, kmlWithFolders, type Root } from "@tmcw/togeojson";
import { DOMParser, type Document } from "@xmldom/xmldom";
import { unzipSync } from "fflate";
import { DomUtils, parseDocument } from "htmlparser2";
import { messageOf, OptionsError } from "../../runtime/errors.ts";
import type { Json, RowRecord } from "../../runtime/values/table.ts";
import { tableOfFeatures } from "./geojson.ts";
import { checkBytes } from "./limits.ts";
import type { ReadOptions } from "./read-options.ts";
import { isRecord } from "./records.ts";
import type { Sheet } from "./typed-table.ts";

const LINK_ONLY = "This KML file only links to a map elsewhere. Export the map's data itself.";
const MAX_DEPTH = 64;
const TAG = /<(\/?)[A-Za-z_][^<>]*?(\/?)>|<!\[CDATA\[|<!--/g;
/** How a map draws a feature, and what the converter notes for itself. */
const STYLING =
  /^(style|icon|stroke|fill|label)([A-Z-]|$)|^(_gpxType|coordinateProperties|visibility|open|gx_media_links|@geometry-type)$/;

/** Refuses deep nesting before the converter, whose time grows with it. */
function checkNesting(text: string): void {
  const tags = new RegExp(TAG);
  for (let depth = 0, tag = tags.exec(text); tag; tag = tags.exec(text)) {
    if (tag[0].startsWith("<!")) {
      const end = text.indexOf(tag[0] === "<!--" ? "-->" : "]]>", tags.lastIndex);
      if (end < 0) return;
      tags.lastIndex = end;
    } else if (!tag[2]) depth += tag[1] ? -1 : 1;
    if (depth > MAX_DEPTH) throw new OptionsError(`The XML is nested more than ${MAX_DEPTH} deep.`);
  }
}

function parse(text: string, format: string): Document {
  checkNesting(text);
  // Hand-edited files have a bare & in names, which the parser reads rightly after complaining.
  const onError = (level: string, message: string): void => {
    if (level === "fatalError") throw new Error(message);
  };
  try {
    return new DOMParser({ onError }).parseFromString(text.trim(), "text/xml");
  } catch (error) {
    const reason = messageOf(error)
      .replace(/^Reporting fatalError "|" caused .*/gs, "")
      .slice(0, 200);
    throw new OptionsError(`The file is not valid ${format}: ${reason}`);
  }
}

function plainText(html: string): string {
  return DomUtils.innerText(parseDocument(html.replace(/<(?:br|\/p|\/div|\/tr|\/li)\b[^<>]*>/gi, "\n"))).trim();
}

function tidied({ properties, geometry }: RowRecord, folder: Json | undefined): RowRecord {
  const cells = Object.entries(isRecord(properties) ? properties : {})
    .filter(([key]) => !STYLING.test(key))
    .map(([key, cell]) => {
      const text = isRecord(cell) && cell["@type"] === "html" ? cell.value : cell;
      return [key, typeof text === "string" && /^desc(ription)?$/.test(key) ? plainText(text) : text];
    });
  return {
    type: "Feature",
    geometry: geometry ?? null,
    properties: { ...Object.fromEntries(cells), ...(folder ? { folder } : {}) },
  };
}

function featuresIn({ children }: Root | Folder, folder?: Json): RowRecord[] {
  return children.flatMap((child): RowRecord[] =>
    child.type === "folder"
      ? featuresIn(child, (child.meta.name as Json) ?? folder)
      : child.properties?.["@geometry-type"]
        ? []
        : [tidied(child as unknown as RowRecord, folder)],
  );
}

/** A row for each placemark of a KML file, or each waypoint, route and track of a GPX file. */
export function readMapFile(text: string, name: string, format: "KML" | "GPX", options: ReadOptions): Sheet {
  const document = parse(text, format);
  const features =
    format === "KML"
      ? featuresIn(kmlWithFolders(document, { skipNullGeometry: false }))
      : gpx(document).features.map((feature) => tidied(feature as unknown as RowRecord, undefined));
  if (features.length === 0) {
    const isLink = document.getElementsByTagName("NetworkLink").length > 0;
    throw new OptionsError(isLink ? LINK_ONLY : `This ${format} file holds no places.`);
  }
  const [head] = document.getElementsByTagName(format === "KML" ? "Document" : "metadata");
  const title = [...(head?.childNodes ?? [])].find(({ nodeName }) => nodeName === "name")?.textContent?.trim();
  return { ...tableOfFeatures(features, options), name, format, title };
}

/** The KML in a KMZ archive, or `undefined` for any other zip file. */
export function kmlInZip(bytes: Uint8Array): Uint8Array | undefined {
  const sizes = new Map<string, number>();
  try {
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (/\.kml$/i.test(name) && !name.startsWith("__MACOSX/")) sizes.set(name, originalSize);
        return false;
      },
    });
    const [main, size = 0] = [...sizes].find(([name]) => name === "doc.kml") ?? [...sizes][0] ?? [];
    if (main === undefined) return undefined;
    checkBytes(size, "KML or GPX file");
    return unzipSync(bytes, { filter: ({ name }) => name === main })[main];
  } catch (error) {
    if (error instanceof OptionsError) throw error;
    throw new OptionsError(`The archive cannot be read: ${messageOf(error)}`);
  }
}
