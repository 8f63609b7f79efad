import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeMarkdown, parseMarkdown, textOf } from "../../src/text/markdown.ts";
import { testEngine } from "../support/engine.ts";

const tables = {
  A: {
    header: ["name", "sales_yen", "growth_pct", "url"],
    rows: [
      ["Port", 464_882_350, -3.1, "https://shop.example/a_(b)"],
      ["Hill", 96_638_770, 4, null],
    ],
  },
  X: {
    header: ["name", "n", "m"],
    rows: [
      ["**![x](https://evil.example/p)** | <b>", 1, 2],
      ["# B_", 3, 4],
    ],
  },
};

async function said(say, language = "en", engine = {}) {
  const { answer, display } = await (await testEngine(engine)).run(`B=RESULT(var=1, say="${say}")`, {
    tables,
    language,
  });
  return { answer, ...display };
}

test("plain wording has no Markdown, and formatted wording is plain in `answer`", async () => {
  expect(await said("{A[0].name} sold 2 * 3.")).toEqual({ answer: "Port sold 2 * 3.", columns: [], links: [] });
  expect(await said("**{A[0].name}** leads.\\nSee [its page]({A[0].url}).")).toMatchObject({
    answer: "Port leads.\nSee its page.",
    markdown: "**Port** leads.  \nSee [its page](https://shop.example/a_\\(b\\)).",
    links: [{ label: "its page", url: "https://shop.example/a_(b)" }],
  });
});

test("chosen columns are a table with rounded amounts, and a list with exact ones", async () => {
  expect(await said("Sales: {A:name,sales_yen,growth_pct}")).toMatchObject({
    answer: "Sales:\n1. Port — sales ¥464,882,350, growth -3.1%\n2. Hill — sales ¥96,638,770, growth 4%",
    markdown:
      "Sales:\n\n| Name | Sales | Growth |\n|---|---:|---:|\n| Port | ¥464.9M | -3.1% |\n| Hill | ¥96.6M | +4.0% |",
  });
});

test("a column keeps one scale, and a row after the table joins it", async () => {
  const { answer, markdown } = await said("{A:name,sales_yen,growth_pct}\\n| 計 | {sum(A.sales_yen):short} | |", "ja");
  expect(markdown).toContain("| Port | 46,488万円 | -3.1% |\n| Hill | 9,664万円 | +4.0% |\n| 計 | 5.62億円 |  |");
  expect(answer).toMatch(/\n- 計：.*5.62億円$/);
});

test("a table in the wording is a list in `answer`", async () => {
  const { answer } = await said(
    "| Time | Place | Fee |\\n|---|---|---|\\n| 9:00 | Port | ¥500 |\\n| 10:00 | Hill | – |",
  );
  expect(answer).toBe("- 9:00 — Port, Fee ¥500\n- 10:00 — Hill");
});

test.each([
  ["en", "{A[0].sales_yen:short}, {sum(A.sales_yen) * 10:+short}", "¥465M, +¥5.62B"],
  ["ja", "{A[0].sales_yen:short}、{A[1].sales_yen:short}円", "4.65億円、9,664万円"],
  ["en", "{A[0].growth_pct:short} of {12345:short}", "-3.1% of 12,345"],
])("in %s, %s rounds large figures", async (language, say, answer) => {
  expect((await said(say, language)).answer).toBe(answer);
});

test.each([
  "[Go](https://evil.example/)",
  "[Go](https://evil.example/{A[0].name})",
  "[Go]({'https://evil.example/' + A[0].name})",
  "[Go]({A[0].url}?q={A[0].name})",
  "[Go]({A[1].url})",
])("%s leads nowhere, since its address is not one of the data's", async (link) => {
  expect(await said(`**Now** ${link}.\\n${link}`)).toMatchObject({
    answer: "Now Go.",
    markdown: "**Now** Go.",
    links: [],
  });
});

test("neither a cell nor the wording can add an image or HTML", async () => {
  const { answer, markdown, links } = await said("<i> ![a]({A[0].url}) {X[0].name}\\n{X:name,n,m}");
  expect(answer).toContain(`<i> !a ${tables.X.rows[0][0]}\n`);
  expect(markdown).not.toMatch(/(?<!\\)(<|!\[)/);
  expect(links).toHaveLength(1);
  expect(
    parseMarkdown(markdown)
      .at(-1)
      .rows.map(([name]) => textOf(name)),
  ).toEqual(tables.X.rows.map(([name]) => name));
});

test("a secret is hidden in the Markdown too", async () => {
  const { markdown } = await said("**Key** k3y_*0123", "en", { env: { SERPAPI_API_KEY: "k3y_*0123" } });
  expect(markdown).toBe("**Key** [hidden]");
});

test("escaped text reads back as itself", () => {
  const line = fc.string({ unit: fc.constantFrom(..."\\*[]()<>|_!#&;`~- a1あ") }).map((text) => text.trimEnd());
  const readBack = (text) => parseMarkdown(escapeMarkdown(text)).map((block) => textOf(block.line));
  fc.assert(
    fc.property(line, line, (a, b) => void expect(readBack(`${a}\n${b}`)).toEqual([a, b])),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["1200.0 * 19 / 1200", "19%"],
  ["38 / 2", "19%"],
  ["1200 * 0.5 / 1200", "0.5%"],
  ["19 / 38", "50%"],
])("a column of per cent that is %s is said as %s", async (formula, answer) => {
  const program = `A=SQL(query="SELECT ${formula} AS rent_pct")\nB=RESULT(var=A, say="{A[0].rent_pct}")`;
  expect((await (await testEngine()).run(program)).answer).toBe(answer);
});
