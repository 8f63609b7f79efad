import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { utils, write } from "@e965/xlsx";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { createEngine } from "../../src/index.ts";
import { readFeeds } from "../../src/providers/transit/gtfs/feed.ts";
import { OptionsError } from "../../src/runtime/errors.ts";
import { once } from "../../src/runtime/once.ts";
import { readTables } from "../../src/tables/files/read-tables.ts";
import { Workspace } from "../../src/tables/sql/workspace.ts";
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

function workbookTarget(bookType: "xlsx" | "ods", damaged: RegExp): Target {
  const files = unzipSync(write(book, { type: "buffer", bookType }));
  const parts = Object.entries(files).filter(([name]) => damaged.test(name));
  return {
    seeds: parts.map(([name, bytes]) => asText({ [name]: strFromU8(bytes) })),
    pieces: [
      ...XML,
      ' r="XFD1048576"',
      ' t="s"',
      ' t="e"',
      "<f>A1</f>",
      "<row>",
      ' table:number-rows-repeated="99999"',
    ],
    check: (text) => checkFile(`a.${bookType}`, zipSync({ ...files, ...asFiles(text) }, { level: 0 })),
  };
}

const NUMBERS = [..."019-.,e ", "1e999", "NaN", "99999"];
const XML = [...NUMBERS, ..."<>/\"'&=\n", "&#0;", "&amp;", "<![CDATA[", "]]>", "<!--", "<a>", "</a>", "<!DOCTYPE a ["];
const KML = `<kml><Document><name>Trip</name><Folder><Placemark><name>寺</name><description><![CDATA[<b>Old</b>]]></description><ExtendedData><Data name="fee"><value>500</value></Data></ExtendedData><Point><coordinates>135.7,35.0,0</coordinates></Point></Placemark><Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>1,1 2,1 2,2 1,1</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></Folder></Document></kml>`;
const GPX = `<gpx><wpt lat="35.0" lon="135.7"><name>Gate</name><ele>12</ele></wpt><trk><name>Walk</name><trkseg><trkpt lat="35" lon="135"><time>2026-01-02T03:04:05Z</time></trkpt><trkpt lat="35.1" lon="135"/></trkseg></trk></gpx>`;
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
  return join(folder, "feed.zip");
});

async function checkFeed(text: string): Promise<void> {
  writeFileSync(await scratch(), zipSync({ ...asFiles(asText(FEED)), ...asFiles(text) }, { level: 0 }));
  const read = await readFeeds([await scratch()]).catch(refused);
  for (const { calls } of read?.timetable.patterns ?? [])
    for (const { stop } of calls) assert(read?.timetable.stops[stop], "a trip calls at a stop that is not there");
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
    seeds: [KML, GPX],
    pieces: [...XML, "<Folder>", "<MultiGeometry>", "<Placemark>", "<coordinates>", "<trkpt>", "<gx:Track>"],
    check: (text) => checkFile("a.kml", strToU8(text)),
  },
  wkt: {
    seeds: ["POINT (135.7 35.0)", "SRID=4326;LINESTRING Z (1 2 3, 4 5 6)", "MULTIPOLYGON (((1 1, 2 1, 2 2, 1 1)))"],
    pieces: [...NUMBERS, ..."()", "EMPTY", " ZM ", "POINT", "GEOMETRYCOLLECTION("],
    check: (text) => checkFile("a.csv", strToU8(`name,wkt\na,POINT (1 2)\nb,"${text.replaceAll('"', '""')}"`)),
  },
  xlsx: workbookTarget("xlsx", /sheet1\.xml$|workbook\.xml|styles/),
  ods: workbookTarget("ods", /^content/),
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
