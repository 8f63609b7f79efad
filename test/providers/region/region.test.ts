// These run as on a machine without Valhalla. test/integration/region.test.ts has the real one.
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { VectorTile } from "@mapbox/vector-tile";
import Pbf from "pbf";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { buildRegion } from "../../../src/providers/region/build.ts";
import * as valhalla from "../../../src/providers/region/valhalla.ts";
import { createApp } from "../../../src/server/index.ts";
import { testEngine } from "../../support/engine.ts";
import { fileBlock, osmPbf } from "../../support/osm-pbf.ts";
import { at, text, town, townFiles } from "./town.ts";

const files = townFiles();
const { region } = files;
const NOW = { now: "2026-04-01T10:00:00+09:00", timezone: "Asia/Tokyo" };
const run = async (program, folder = region) => (await testEngine({ region: folder })).run(program, NOW);
const column = async (program, name) => (await run(`${program}\nZ=RESULT(var=A.${name})`)).value;
const locate = (query) => run(`A=GEOCODE(query="${query}")\nB=RESULT(var=A[0])`);
const manifest = () => JSON.parse(readFileSync(join(region, "region.json"), "utf8"));

let built;
beforeAll(async () => {
  vi.spyOn(valhalla, "hasValhalla").mockReturnValue(false);
  built = await buildRegion(region, files);
});
afterAll(() => {
  vi.restoreAllMocks();
  rmSync(files.folder, { recursive: true });
});

describe("places and addresses", () => {
  it("finds places by kind and hours, with OpenStreetMap's credit", async () => {
    const program = 'A=NEARBY(query="cafe", near="Mill Street", open_at="now")';
    expect(await column(program, "address")).toEqual(["12 Mill Street"]);
    expect((await run(program)).attributions.map(({ provider }) => provider)).toContain("OpenStreetMap");
  });

  it("credits OpenStreetMap for the table of all places", async () => {
    expect((await run("A=COUNT(items=PLACES)")).attributions).toMatchObject([{ provider: "OpenStreetMap" }]);
  });

  it("puts a hollow building's point in the building, not in its yard", async () => {
    const { lat, lng } = (await locate("Tide Museum")).value;
    const fromMiddle = Math.max(Math.abs(lat - at(0.65, 49.45).lat), Math.abs(lng - at(0.65, 49.45).lng));
    expect(fromMiddle).toBeGreaterThan(0.00025);
    expect(fromMiddle).toBeLessThan(0.00045);
  });

  it.each([
    ["12 Mill Street", at(2, 2.2)],
    ["mill st. 12", at(2, 2.2)],
    ["30b, Mill Street", at(5, 2.2)],
    ["Mill Street", at(3, 2)],
    ["港町二丁目24番1号", at(0.2, 30)],
    ["港町２－２４－１ 海ビル3F", at(0.2, 30)],
  ])("locates %s", async (query, { lat, lng }) => {
    const { value, warnings } = await locate(query);
    expect(value).toMatchObject({ lat: expect.closeTo(lat, 6), lng: expect.closeTo(lng, 6) });
    expect(warnings).toEqual([]);
  });

  it("says when only the street of an address is known", async () => {
    const { value, warnings } = await locate("99 Mill Street");
    expect(value.precision).toBe("street");
    expect(warnings.map(({ code }) => code)).toContain("approximate_place");
  });

  it.each([
    [text(5, 2.25), { name: "30 B Mill Street", precision: "exact" }],
    [text(4, 2.2), { name: "Night Owl", address: "Mill Street" }],
    [text(0.3, 15), { name: "Harbour Road", precision: "street" }],
  ])("names the point %s", async (point, expected) => {
    expect((await run(`A=REVERSE_GEOCODE(at="${point}")`)).value).toMatchObject(expected);
  });
});

describe("without Valhalla", () => {
  it("says what to install", async () => {
    expect(built.warnings.join()).toContain("npm install @valhallajs/valhallajs");
    const { error } = await run('A=ROUTE(from="Blue Cup", to="Tide Museum", mode="walk")');
    expect(error).toMatchObject({
      code: "missing_setting",
      message: expect.stringContaining("npm install @valhallajs"),
    });
  });

  it("still follows the timetable", async () => {
    const program = 'A=ROUTE(from="Blue Cup", to="Tide Museum", mode="transit", at="10:00")';
    expect(await column(program, "arrive")).toEqual([expect.stringContaining("T10:2")]);
  });
});

describe("tiles", () => {
  it("serves streets, buildings and the sea, without a key", async () => {
    const app = createApp(await testEngine({ region }), { apiKeys: ["a-key-that-is-long-enough"] });
    const page = await (
      await app.request("/v1/page", { headers: { authorization: "Bearer a-key-that-is-long-enough" } })
    ).json();
    expect(page.region.bounds).toEqual([135, 35, 135.01, 35.05]);
    // A host such as Next.js drops `Content-Encoding`, so the body that it is given must be plain.
    const headers = { "accept-encoding": "gzip" };
    const reply = await app.request(`/${page.region.tiles.replace("{z}/{x}/{y}", "14/14336/6486")}`, { headers });
    const { layers } = new VectorTile(new Pbf(await reply.arrayBuffer()));
    expect(layers.transportation_name.feature(0).properties).toEqual({ class: "secondary", name: "Harbour Road" });
    expect(layers.building.feature(0).loadGeometry()).toHaveLength(2);
    const [shore] = layers.water.feature(0).toGeoJSON(14336, 6486, 14).geometry.coordinates;
    expect(Math.min(...shore.map(([lng]) => lng))).toBeCloseTo(135.006, 4);
    expect((await app.request("/tiles/20/0/0")).status).toBe(404);
  });
});

describe("a faulty build", () => {
  const whole = osmPbf(town());
  const withBlock = (group) => Buffer.concat([osmPbf([]), fileBlock("OSMData", Buffer.from([0x0a, 0, ...group]))]);
  it.each([
    ["a cut file", whole.subarray(0, -20), /cut short/],
    ["XML", Buffer.from('<?xml version="1.0"?><osm></osm>'), /not an OpenStreetMap PBF/],
    ["an empty file", Buffer.alloc(0), /not an OpenStreetMap PBF/],
    ["a damaged block", Buffer.from(whole).fill(7, whole.length - 30, whole.length - 10), /damaged/],
    ["tags with no end", withBlock([0x12, 14, 0x12, 12, 0x0a, 1, 2, 0x42, 1, 0, 0x4a, 1, 0, 0x52, 1, 1]), /damaged/],
    ["a list longer than its block", withBlock([0x12, 8, 0x1a, 6, 0x42, 255, 255, 255, 255, 15]), /damaged/],
    ["a node off the Earth", osmPbf([{ type: "node", id: 1, lat: 100, lon: 1 }]), /damaged/],
    ["an unsorted file", osmPbf(town().reverse()), /osmium sort/],
    ["no features", osmPbf([{ type: "node", id: 1, lat: 1, lon: 1 }]), /no streets and no places/],
  ])("of %s says why, and leaves the earlier build whole", async (_, bytes, message) => {
    const [osm, before] = [join(files.folder, "bad.pbf"), readdirSync(region, { recursive: true })];
    writeFileSync(osm, bytes);
    await expect(buildRegion(region, { osm, gtfs: files.gtfs })).rejects.toThrow(message);
    expect(readdirSync(region, { recursive: true })).toEqual(before);
    expect(before).toContain(manifest().data);
  });

  it("refuses an extract past the limit without reading it", async () => {
    const osm = join(files.folder, "huge.pbf");
    writeFileSync(osm, whole);
    truncateSync(osm, 601e6);
    await expect(buildRegion(region, { osm })).rejects.toThrow(/at most 600 MB/);
  });
});

describe("the folder", () => {
  it("keeps the build that a server may be reading, and the user's files", async () => {
    const folder = join(files.folder, "rebuilt");
    await buildRegion(folder, { osm: files.osm });
    writeFileSync(join(folder, "notes.txt"), "mine");
    await buildRegion(folder, { osm: files.osm });
    const serving = await testEngine({ region: folder });
    await buildRegion(folder, { gtfs: files.gtfs });
    expect((await serving.run('A=GEOCODE(query="Blue Cup")')).value.rows[0][0]).toBe("Blue Cup");
    expect(readdirSync(folder).map((name) => name.slice(0, 4))).toEqual(["data", "data", "note", "regi"]);
    expect(
      (await run('A=NEARBY(query="bus stop", near="35,135", radius_m=100)\nB=RESULT(var=A.name)', folder)).value,
    ).toEqual(["A"]);
  });

  it("is refused when it is no region, of another format, or half copied", async () => {
    await expect(testEngine({ region: files.folder })).rejects.toThrow(/is not a region/);
    truncateSync(join(region, manifest().data, "map.blocks"), 10);
    await expect(testEngine({ region })).rejects.toThrow(/map.blocks is missing or cut short/);
    writeFileSync(join(region, "region.json"), JSON.stringify({ ...manifest(), steplineRegion: 2 }));
    await expect(testEngine({ region })).rejects.toThrow(/has format 2/);
  });
});
