import { expect, test } from "vitest";
import { exportResult } from "../../src/exports/export-result.ts";
import { createEngine } from "../../src/index.ts";

const HOSTILE = '<script>"\\"+alert(1)+"';
const T = {
  header: ["month", HOSTILE],
  rows: [
    ["2025-01", 5],
    ["2025-02", 7],
    ["2025-03", 6],
  ],
};
const engine = await createEngine({ env: {} });
const result = await engine.run("R=RESULT(var=T)", { tables: { T } });
await engine.close();
const textOf = async (given, format) => new TextDecoder().decode((await exportResult(given, format)).bytes);

test.each(["svg", "html"])("%s draws the chart, and keeps a header as text", async (format) => {
  const text = await textOf(result, format);
  expect(text).toContain('class="mark-line');
  expect(text).toContain(">2025-02</text>");
  expect(text).toContain("&lt;script&gt;");
  expect(text).not.toContain("<script");
});

test("a result with no chart has no SVG", async () => {
  await expect(textOf({ ...result, chart: undefined }, "svg")).rejects.toThrow("no chart");
});

const { encoding } = result.chart;
const names = Array.from({ length: 500 }, (_, index) => ({ x: `n${index}`, y: 1 }));

test.each([
  ["data from a URL", { data: { url: "data.json" } }],
  ["generated data", { data: { sequence: { start: 0, stop: 1e9 } } }],
  ["a transform", { transform: [{ calculate: "1", as: "y" }] }],
  ["an image", { mark: { type: "image", tooltip: true } }],
  ["a size", { width: 1e9 }],
  ["an expression", { encoding: { ...encoding, y: { ...encoding.y, axis: { labelExpr: "1" } } } }],
  ["a title that leaves its quotes", { encoding: { ...encoding, y: { ...encoding.y, title: HOSTILE } } }],
  ["too many names", { data: { values: names }, encoding: { ...encoding, color: { ...encoding.x, type: "nominal" } } }],
])("a client's chart with %s is refused", async (_, change) => {
  await expect(textOf({ ...result, chart: { ...result.chart, ...change } }, "svg")).rejects.toThrow("not valid (chart");
});
