import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { read, readAll } from "./reading.ts";

const placemark = (name, shape, more = "") => `<Placemark><name>${name}</name>${more}${shape}</Placemark>`;
const point = (coordinates) => `<Point><coordinates>${coordinates}</coordinates></Point>`;
const kml = (body) =>
  `<?xml version="1.0"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Cafes</name>${body}</Document></kml>`;
const TRIP = kml(
  `<Folder><name>Day 1</name>${placemark("葵", point("135.77,35.01,0"), "<description><![CDATA[<b>Quiet</b><br>Cash &amp; card]]></description><styleUrl>#a</styleUrl>")}</Folder>`,
);
const records = async (...file) => (await readAll(...file))[0].table.records();

describe("KML and GPX", () => {
  it.each([
    ["KML", TRIP, "trip.kml"],
    ["KML under another name", `\ufeff${TRIP}`, "trip.xml"],
    ["KMZ", zipSync({ "images/a.png": new Uint8Array(3), "doc.kml": strToU8(TRIP) }), "trip.kmz"],
  ])("reads %s, with plain descriptions and no styling", async (_, content, name) => {
    const [sheet] = await readAll(content, {}, name);
    expect(sheet.title).toBe("Cafes");
    expect(await sheet.table.records()).toEqual([
      { name: "葵", description: "Quiet\nCash & card", folder: "Day 1", lat: 35.01, lng: 135.77 },
    ]);
  });

  it("reads waypoints and tracks", async () => {
    const track = '<trk><name>Walk</name><trkseg><trkpt lat="1" lon="2"/><trkpt lat="3" lon="4"/></trkseg></trk>';
    const rows = await records(
      `<gpx version="1.1"><wpt lat="35" lon="135"><name>Hut</name></wpt>${track}</gpx>`,
      {},
      "a.gpx",
    );
    expect(rows).toContainEqual({ name: "Hut", lat: 35, lng: 135, geometry: null });
    expect(rows.find(({ name }) => name === "Walk").geometry.coordinates).toEqual([
      [2, 1],
      [4, 3],
    ]);
  });

  it("names one impossible placemark, and keeps the rest", async () => {
    const marks = [
      placemark("A", point("135,35")),
      placemark("B", point("13674703,36")),
      placemark("C", point("136,36")),
    ];
    const [sheet] = await readAll(kml(marks.join("")), {}, "a.kml");
    expect(await sheet.table.column("lat")).toEqual([35, null, 36]);
    expect(sheet.warnings[0].message).toContain("Feature 2 (B)");
  });

  it.each([
    [TRIP.slice(0, -30), /not valid KML/],
    [kml("<NetworkLink><name>Map</name></NetworkLink>"), /only links to a map/],
    [kml(""), /holds no places/],
    [kml("<Folder>".repeat(5_000) + "</Folder>".repeat(5_000)), /nested more than 64/],
  ])("refuses a file that has no places to give (%#)", async (content, cause) => {
    await expect(read(content, {}, "a.kml")).rejects.toThrow(cause);
  });
});

describe("positions in other forms", () => {
  it.each([
    ["WKT", 'WKT,name\n"POINT (135.77 35.01)",A\n'],
    ["a pair", 'name,座標\nA,"35.01, 135.77"\n'],
    ["a pair, longitude first", 'name,lng_lat\nA,"135.77,35.01"\n'],
    ["decimal commas", "name;lat;lng\nA;35,010;135,770\n"],
    ["a Takeout list", 'Title,Note,URL\nA,,"https://www.google.com/maps/search/35.01,135.77"\n'],
  ])("reads %s", async (_, content) => {
    expect(await records(content)).toMatchObject([{ lat: 35.01, lng: 135.77 }]);
  });

  it("leaves a point that is no number without a position", async () => {
    const [, row] = await records('WKT,name\n"POINT (1 2)",A\n"POINT (1 2e999)",B\n');
    expect(row).toMatchObject({ lat: null, lng: null });
  });

  it("keeps WKT's other shapes as geometry", async () => {
    const [row] = await records('WKT,name\n"LINESTRING (1 2, 3 4)",Path\n');
    expect(row.geometry).toEqual({
      type: "LineString",
      coordinates: [
        [1, 2],
        [3, 4],
      ],
    });
  });

  it.each(["name,location\nA,Kyoto\n", 'name,geom\nA,"POINT (-20345.1 -110234.5)"\n'])(
    "adds nothing to %j",
    async (content) => {
      expect((await read(content)).header).toHaveLength(2);
    },
  );

  it("takes Takeout's 0,0 for no position, unless the link has one", async () => {
    const saved = (url) => ({
      type: "Feature",
      geometry: { type: "Point", coordinates: [0, 0] },
      properties: { google_maps_url: url },
    });
    const features = [saved("http://maps.google.com/?cid=1"), saved("http://maps.google.com/?q=45.76,4.83")];
    const rows = await records(JSON.stringify({ type: "FeatureCollection", features }), {}, "Saved Places.json");
    expect(rows.map(({ lat }) => lat)).toEqual([null, 45.76]);
  });
});
