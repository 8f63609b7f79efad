import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { DomUtils, parseDocument } from "htmlparser2";
import { expect, test } from "vitest";
import { exportResult } from "../../src/exports/export-result.ts";
import { scratchFolder, steplineIn } from "../support/cli.ts";
import { testEngine } from "../support/engine.ts";

async function reportOf(program, T, change = {}) {
  const result = await (await testEngine()).run(program, { tables: { T } });
  const { bytes, notes } = await exportResult({ ...result, ...change }, "html");
  const page = parseDocument(new TextDecoder().decode(bytes));
  const all = (tag) => DomUtils.getElementsByTagName(tag, page);
  return { notes, all, texts: (tag) => all(tag).map(DomUtils.textContent) };
}
const places = (...rows) => ({ header: ["name", "lat", "lng"], rows });

test("each line has its inputs and output, and the map its pins, north up", async () => {
  const { all, texts } = await reportOf(
    'A=SORT_BY(table=T, by="lat")\nB=MAP(table=A, color="name")',
    places(["Oslo", 59.9, 10.7], ["Rome", 41.9, 12.5]),
  );
  expect(texts("h3")).toEqual(["In: T", "Out: A", "In: A, from line 1", "Out: B"]);
  const [rome, oslo] = all("circle").map(({ attribs }) => attribs);
  expect([rome.cy, oslo.cy]).toEqual(["432", "48"]);
  expect(rome.fill).not.toBe(oslo.fill);
  expect(all("path")[0].attribs.d.length).toBeGreaterThan(1_000);
});

test("places on both sides of the date line are drawn side by side", async () => {
  const { all } = await reportOf("A=RESULT(var=T)", places(["Fiji", -18, 178], ["Samoa", -14, -172]));
  const [fiji, samoa] = all("circle").map(({ attribs }) => Number(attribs.cx));
  expect(fiji).toBeLessThan(samoa);
});

test("markup and script addresses stay text, wherever they come from", async () => {
  const markup = '"></title></svg><script>alert(1)</script><img src=x>';
  const table = { header: ["name", "lat", "lng", markup], rows: [[markup, 1, 2, "javascript:alert(1)"]] };
  const { all, texts } = await reportOf("A=RESULT(var=T) # <script>", table, {
    question: markup,
    warnings: [{ message: markup }],
    attributions: [{ provider: "p", text: markup, url: "javascript:alert(1)" }],
  });
  expect(["script", "img", "a"].flatMap(all)).toEqual([]);
  for (const tag of ["h1", "td", "th", "p"]) expect(texts(tag)).toContain(markup);
});

test("a long table says that it is cut", async () => {
  const rows = Array.from({ length: 2_001 }, (_, n) => [n]);
  const { notes, texts } = await reportOf("A=RESULT(var=T)", { header: ["n"], rows });
  expect(notes).toEqual([expect.stringContaining("first 2000 of 2001")]);
  expect(texts("p")).toContain("The first 2000 of 2001 rows.");
});

test("--export report.html writes it", async () => {
  const cwd = await scratchFolder();
  const input = "A=EVAL(expr=6 * 7)";
  const { code } = await steplineIn(cwd, ["run", "-", "--export", "report.html"], {
    input,
    env: { STEPLINE_HOME: cwd },
  });
  expect(code).toBe(0);
  expect(await readFile(join(cwd, "report.html"), "utf8")).toMatch(/<code>A=EVAL\(expr=6 \* 7\)<\/code>.*>42</s);
});

test("a formatted answer keeps its bold text and its table, and only links to the web", async () => {
  const markdown = "**<i>** [a](javascript:x) 2\\*3\n| P | N |\n|---|---|\n| [b](https://b.example/) | 4 |";
  const { all, texts } = await reportOf("A=RESULT(var=1)", places(), { display: { markdown }, steps: [] });
  expect([texts("strong"), texts("td"), all("a").length]).toEqual([["<i>"], ["b", "4"], 1]);
  expect(texts("main")[0]).toContain("<i> a 2*3");
});
