import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createApp } from "../../src/server/index.ts";
import { scratchFolder } from "../support/cli.ts";
import { testEngine } from "../support/engine.ts";

const VOTES = {
  header: ["ward", "turnout"],
  rows: [
    ["North", 41],
    ["South", 50],
  ],
};
const ward = (name, south) => ({
  type: "Feature",
  properties: { name },
  geometry: {
    type: "Polygon",
    coordinates: [
      [
        [135, south],
        [136, south],
        [136, south + 1],
        [135, south],
      ],
    ],
  },
});

async function exported(options, program, format, fields = {}) {
  const app = createApp(await testEngine(options));
  const post = (path, body) =>
    app.request(path, { method: "POST", headers: { "content-type": "application/json" }, body });
  const result = await post("/v1/run", JSON.stringify({ program, tables: { VOTES }, ...fields }));
  return post(`/v1/export/${format}`, await result.text());
}

test("a choropleth of a GeoJSON file arrives as KML with its colours", async () => {
  const path = join(await scratchFolder(), "wards.geojson");
  await writeFile(
    path,
    JSON.stringify({ type: "FeatureCollection", features: [ward("South", 34), ward("North", 35)] }),
  );
  const reply = await exported(
    { tables: { WARDS: { path } } },
    'A=MAP(table=VOTES, region="ward", shapes=WARDS)',
    "kml",
  );
  expect(reply.headers.get("content-type")).toBe("application/vnd.google-earth.kml+xml");
  const kml = await reply.text();
  expect(kml).toMatch(/<name>North<\/name><styleUrl>#cd6e6f4<.*<coordinates>135,35 /);
  expect(kml).toMatch(/<name>South<\/name><styleUrl>#c0b3c7a<.*<coordinates>135,34 /);
});

test("a table that was cut short is refused", async () => {
  const reply = await exported({ limits: { resultRows: 1 } }, "A=RESULT(var=VOTES)", "csv");
  expect([reply.status, (await reply.json()).error.message]).toEqual([400, expect.stringContaining("incomplete")]);
});

test("with allRows a table is whole, and a Result larger than other bodies may be is taken back", async () => {
  const WIDE = { header: ["n", "note"], rows: Array.from({ length: 12_000 }, (_, n) => [n, "x".repeat(1_000)]) };
  const reply = await exported({ tables: { WIDE } }, "A=RESULT(var=WIDE)", "csv", { allRows: true });
  const lines = (await reply.text()).trim().split("\r\n");
  expect([lines[0], lines.length]).toEqual(["n,note", 12_001]);
});

test("a file is named after its question, and a report has the reader's headings", async () => {
  const engine = await testEngine();
  const result = await engine.run("A=RESULT(var=VOTES)", { tables: { VOTES } });
  const body = JSON.stringify({ ...result, question: '../区ごとの "投票率"?\r\n' });
  const headers = { "content-type": "application/json" };
  const reply = await createApp(engine).request("/v1/export/html", { method: "POST", headers, body });
  expect(decodeURIComponent(reply.headers.get("content-disposition"))).toMatch(/UTF-8''区ごとの-投票率\.html$/);
  expect((await reply.text()).match(/(?<=<h2>)[^<]+/g)).toEqual(["結果", "プログラム"]);
});
