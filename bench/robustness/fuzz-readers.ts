import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { utils, write } from "@e965/xlsx";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { createEngine } from "../../src/index.ts";
import { importExtract } from "../../src/providers/region/osm/import.ts";
import { inspectExtract } from "../../src/providers/region/osm/pbf.ts";
import { readFeeds } from "../../src/providers/transit/gtfs/feed.ts";
import { OptionsError } from "../../src/runtime/errors.ts";
import { once } from "../../src/runtime/once.ts";
import { readTables } from "../../src/tables/files/read-tables.ts";
import { Workspace } from "../../src/tables/sql/workspace.ts";
import { dataBlock, fileBlock, osmPbf } from "../../test/support/osm-pbf.ts";
import type { Target } from "./fuzz-targets.ts";

const session = new Workspace().open();

/** A reader may refuse a file, but only with a message of its own. */
function refused(error: unknown): undefined {
  if (!(error instanceof OptionsError)) throw error;
}

async function checkFile(name: string, bytes: Uint8Array): Promise<void> {
  for (const { table } of (await readTables({ name, bytes }, {}, session).catch(refused)) ?? []) {
    for (const row of table.head) assert(row.length === table.columns.length, "a row is not as wide as its header");
    JSON.stringify(table.head, (_, cell: unknown) => {
      assert(cell !== undefined && (typeof cell !== "number" || Number.isFinite(cell)), "a cell is not JSON");
      return cell;
    });
  }
}

/** An archive's files as one text, so that the damage lands inside them and not in the zip's checksums. */
const asText = (files: Record<string, string>): string => Object.entries(files).flat().join("\f");

function asFiles(text: string): Record<string, Uint8Array> {
  const parts = text.split("\f");
  return Object.fromEntries(
    parts.flatMap((name, at) => (at % 2 ? [] : [[name.slice(0, 200), strToU8(parts[at + 1] ?? "")]])),
  );
}

const sheet = utils.aoa_to_sheet([["Fees"], ["name", "fee", "day"], ["寺", 500, new Date(0)], ["Total", 500, true]]);
const book = utils.book_new({ ...sheet, "!merges": [utils.decode_range("A1:C1")] }, "Fees");

const [XLSX = {}, ODS = {}] = (["xlsx", "ods"] as const).map((bookType) =>
  unzipSync(write(book, { type: "buffer", bookType })),
);

const partsOf = (files: Record<string, Uint8Array>, names: RegExp): string[] =>
  Object.entries(files).flatMap(([name, bytes]) => (names.test(name) ? asText({ [name]: strFromU8(bytes) }) : []));

function checkWorkbook(text: string): Promise<void> {
  const [name, files] = text.startsWith("content") ? ["a.ods", ODS] : ["a.xlsx", XLSX];
  return checkFile(name, zipSync({ ...files, ...asFiles(text) }, { level: 0 }));
}

function checkMap(text: string): Promise<void> {
  if (/^[<{]/.test(text)) return checkFile(text.startsWith("<") ? "a.kml" : "a.geojson", strToU8(text));
  return checkFile("a.csv", strToU8(`name,wkt\na,POINT (1 2)\nb,"${text.replaceAll('"', '""')}"`));
}

const NUMBERS = [..."019-.,e ", "1e999", "NaN", "99999"];
const XML = [...NUMBERS, ..."<>/\"'&=\n", "&#0;", "&amp;", "<![CDATA[", "]]>", "<!--", "<a>", "</a>", "<!DOCTYPE a ["];
const KML = `<kml><Document><name>Trip</name><Folder><Placemark><name>寺</name><description><![CDATA[<b>Old</b>]]></description><ExtendedData><Data name="fee"><value>500</value></Data></ExtendedData><Point><coordinates>135.7,35.0,0</coordinates></Point></Placemark><Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>1,1 2,1 2,2 1,1</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></Folder></Document></kml>`;
const GPX = `<gpx><wpt lat="35.0" lon="135.7"><name>Gate</name><ele>12</ele></wpt><trk><name>Walk</name><trkseg><trkpt lat="35" lon="135"><time>2026-01-02T03:04:05Z</time></trkpt><trkpt lat="35.1" lon="135"/></trkseg></trk></gpx>`;
const GEOJSON = `{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"name":"寺","fee":500,"tags":[1]},"geometry":{"type":"Point","coordinates":[135.7,35]}},{"type":"Feature","id":2,"geometry":{"type":"LineString","coordinates":[[1,2],[3,4,5]]}}]}`;
const WKT = ["POINT (135.7 35.0)", "SRID=4326;LINESTRING Z (1 2 3, 4 5 6)", "MULTIPOLYGON (((1 1, 2 1, 2 2, 1 1)))"];
const FEED = {
  "agency.txt": "agency_name,agency_timezone\nTown Bus,Asia/Tokyo",
  "stops.txt": "stop_id,stop_name,stop_lat,stop_lon,parent_station\nA,A,35,135,\nB,B,35.05,135,\nC,C,35.1,135,",
  "routes.txt": "route_id,route_short_name,route_type\nR,1,3",
  "calendar.txt":
    "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\nS,1,1,1,1,1,0,0,20260301,20260430",
  "calendar_dates.txt": "service_id,date,exception_type\nS,20260404,1",
  "trips.txt": "route_id,service_id,trip_id,shape_id\nR,S,T,P",
  "stop_times.txt":
    "trip_id,arrival_time,departure_time,stop_id,stop_sequence\nT,8:00:00,8:00:00,A,1\nT,,,B,2\nT,25:10:00,25:10:00,C,3",
  "frequencies.txt": "trip_id,start_time,end_time,headway_secs\nT,08:00:00,10:00:00,600",
  "shapes.txt": "shape_id,shape_pt_lat,shape_pt_lon,shape_pt_sequence\nP,35,135,1\nP,35.1,135,2",
  "transfers.txt": "from_stop_id,to_stop_id,transfer_type,min_transfer_time\nA,B,2,120",
};

const scratch = once(async () => {
  const folder = mkdtempSync(join(tmpdir(), "stepline-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  return folder;
});

async function checkFeed(text: string): Promise<void> {
  const path = join(await scratch(), "feed.zip");
  writeFileSync(path, zipSync({ ...asFiles(asText(FEED)), ...asFiles(text) }, { level: 0 }));
  const read = await readFeeds([path]).catch(refused);
  for (const { calls } of read?.timetable.patterns ?? [])
    for (const { stop } of calls) assert(read?.timetable.stops[stop], "a trip calls at a stop that is not there");
}

const corner = (id: number, tags?: object) => ({
  type: "node",
  id,
  lat: 35 + (id >> 1) / 1e3,
  lon: 135 + (id % 2) / 1e3,
  tags,
});
const NODES = [
  corner(1, { amenity: "cafe", name: "寺" }),
  corner(2, { "addr:housenumber": "1", "addr:street": "A" }),
  corner(3),
  corner(4),
];
const WAYS = [
  { type: "way", id: 1, refs: [1, 2, 3], tags: { highway: "primary", name: "A" } },
  { type: "way", id: 2, refs: [1, 2, 4, 3, 1], tags: { natural: "coastline" } },
];
const PARK = { type: "multipolygon", leisure: "park", name: "P" };
const RELATIONS = [{ type: "relation", id: 1, members: [{ type: "way", ref: 2, role: "outer" }], tags: PARK }];
/** One character for each byte, before it is compressed. */
const BLOCKS = [NODES, WAYS, RELATIONS].map((elements) => Buffer.from(dataBlock(elements)).toString("latin1"));

/** The first character says which block the rest replaces. */
async function checkExtract(text: string): Promise<void> {
  const folder = mkdtempSync(join(await scratch(), "region-"));
  const blocks = BLOCKS.with((text.charCodeAt(0) || 0) % BLOCKS.length, text.slice(1));
  const path = join(folder, "a.osm.pbf");
  writeFileSync(
    path,
    Buffer.concat([osmPbf([]), ...blocks.map((block) => fileBlock("OSMData", Buffer.from(block, "latin1")))]),
  );
  const read = await inspectExtract(path)
    .then((extract) => importExtract(extract, folder, new AbortController().signal, () => {}))
    .catch(refused)
    .finally(() => rmSync(folder, { recursive: true }));
  assert(read?.bounds.every((degrees) => Math.abs(degrees) <= 180) ?? true, "a region is not on Earth");
}

const engine = once(() => createEngine({ env: {} }));
const PLACES = {
  header: ["name", "price", "distance_m"],
  rows: [
    ["寺", 500, 1200],
    ["Gate", null, 80],
  ],
};

async function checkSay(text: string): Promise<void> {
  const program = `R=RESULT(var=A, say=${JSON.stringify(text)})`;
  const { error, answer } = await (await engine()).run(program, { tables: { A: PLACES } });
  assert(error?.code !== "step_crashed", error?.message);
  for (const leak of ["undefined", "NaN", "[object"])
    assert(text.includes(leak) || !answer.includes(leak), `said ${leak}`);
}

export const READERS: Readonly<Record<string, Target>> = {
  maps: {
    seeds: [KML, GPX, GEOJSON, ...WKT],
    pieces: [
      ...[...XML, "<Folder>", "<MultiGeometry>", "<Placemark>", "<coordinates>", "<trkpt>", "<gx:Track>"],
      ...[..."()[]", "null", "e999", "EMPTY", " ZM ", "POINT", "GEOMETRYCOLLECTION("],
    ],
    check: checkMap,
  },
  workbooks: {
    seeds: [
      ...partsOf(XLSX, /sheet1\.xml$|workbook\.xml$|styles/),
      ...partsOf(ODS, /^content/),
      ...partsOf(ODS, /^content/),
    ],
    pieces: [
      ...XML,
      ' r="XFD1048576"',
      ' t="s"',
      ' t="e"',
      "<f>A1</f>",
      "<row>",
      ' table:number-rows-repeated="99999"',
    ],
    check: checkWorkbook,
  },
  pbf: {
    seeds: BLOCKS.map((block, at) => String.fromCharCode(at) + block),
    pieces: [..."\x00\x01\x02\x08\x0a\x12\x1a\x42\x7f\x80\xff", "\xff\xff\xff\xff\x0f"],
    overwrites: true,
    check: checkExtract,
  },
  gtfs: {
    seeds: Object.entries(FEED).map(([name, text]) => asText({ [name]: text })),
    pieces: [...NUMBERS, ...':"\n\r\ufeffABST', "99:99:99", "20260231", "00000000"],
    check: checkFeed,
  },
  say: {
    seeds: [
      "The nearest is {A[0].name}, {A[0].distance_m} away: {A:name,price}",
      "{len(A)} for {sum(A.price):JPY}, {A[0].price / 3:.1f} or {0.125:%}. {'Yes' if A[1].price else 'No'} {A.name}",
    ],
    pieces: [...NUMBERS, ..."{}[]():'\"%f\\\n", "{A}", "{{", ".name", " if ", "**", "None", ".__proto__", ":.99f"],
    check: checkSay,
  },
};
