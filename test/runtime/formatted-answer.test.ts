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

/** The cells of the table that `{T:name,COLUMN,n}` makes of one column. */
async function cellsOf(column, figures, language = "en") {
  const T = { header: ["name", column, "n"], rows: figures.map((figure, at) => [`P${at}`, figure, at]) };
  const { display } = await (await testEngine()).run(`B=RESULT(var=T, say="{T:name,${column},n}")`, {
    tables: { T },
    language,
  });
  return parseMarkdown(display.markdown)[0].rows.map(([, cell]) => textOf(cell).replace(/\s/g, " "));
}

test.each([
  ["sales_yen", [4e8, 3e8, 2e8, 1e8, 1_400_000, 0, null], "en", "¥400M ¥300M ¥200M ¥100M ¥1.4M ¥0 –"],
  ["gain_usd", [2e6, -3e6, -40.5], "en", "+$2.00M -$3.00M -$40.50"],
  ["gain_yen", [2e8, -3e8, 4000], "ja", "+2.00億円 -3.00億円 +4,000円"],
  ["sales_yen", [4e8, 50_000, 20_000], "en", "¥400M ¥50.0K ¥20.0K"],
  ["cost", [2_500_000, 1_250_000], "en", "2.50M 1.25M"],
  ["sales_eur", [4_648_823, 1_200_000], "fi", "4 648 823 € 1 200 000 €"],
  ["growth_pct", [12, -0.04, 0], "en", "+12.0% -0.04% 0.0%"],
  ["fault_pct", [0.12, 0.14], "en", "0.12% 0.14%"],
])("a table writes %s of %j truly in %s", async (column, figures, language, cells) => {
  expect((await cellsOf(column, figures, language)).join(" ")).toBe(cells);
});

test("a line break in a heading or a cell ends no row, bold text or link", async () => {
  const row = ["Old\r\nPort", "a|\rb", 1, "https://a.example/"];
  const T = { header: ["name", "two\nlines", "n", "url"], rows: [row, row] };
  const say = "**{T[0].name}** [{T[0].name}]({T[0].url})\\n{T:name,two_lines,n}\\n| {T[0].name} | x | 2";
  const { display } = await (await testEngine()).run(`B=RESULT(var=T, say="${say}")`, { tables: { T } });
  expect(display.markdown.split("\n")).toEqual([
    "**Old Port** [Old Port](https://a.example/)",
    "",
    "| Name | Two lines | Count |",
    "|---|---|---:|",
    ...Array(2).fill("| Old Port | a\\| b | 1 |"),
    "| Old Port | x | 2 |",
  ]);
});

test.each([
  ["2**10 is {1024}.", "2**10 is 1,024."],
  ["{A:name,sales_yen}\\n| **Total** | {sum(A.sales_yen):short} | |", /\nTotal — ¥562M$/],
  ["**[Port]({A[0].url})**\\n**[Hill]({A[1].url})**", "Port\nHill"],
  ["| a | b |\\n|---|---|\\n| 1 | x |\\n| c | d |\\n|---|---|\\n| 2 | y | z |", "- 1 — x\n- 2 — y, z"],
])("%s loses nothing", async (say, answer) => {
  expect((await said(say)).answer).toMatch(answer);
});

test("a table may follow one of its own first rows", async () => {
  const T = { header: ["name", "x", "y"], rows: ["a", "b", "c"].map((name) => [name, 1, 2]) };
  const program = 'A=SQL(query="SELECT * FROM T LIMIT 2")\nB=RESULT(var=A, say="{A:name,x,y}\\nAll: {T:name,x,y}")';
  const { display } = await (await testEngine()).run(program, { tables: { T } });
  expect(parseMarkdown(display.markdown).flatMap(({ rows }) => rows?.length ?? [])).toEqual([2, 3]);
});

test.each([
  ['REACHABLE(query="temple", from="Yasaka Shrine", minutes=20, mode="walk")', "Kiyomizu", "清水寺"],
  ['REACHABLE(from="Yasaka Shrine", minutes=20, mode="walk")', "Yasaka Shrine", "八坂神社"],
  ['REVERSE_GEOCODE(at="Yasaka Shrine")', "Yasaka Shrine", "八坂神社"],
  ['REVERSE_GEOCODE(at="35.0394,135.7292")', "Kinkaku-ji", "金閣寺"],
])("%s names places in the reader's language", async (call, english, japanese) => {
  const engine = await testEngine({ places: [{ path: "samples/kyoto.csv" }] });
  const answer = async (language) => (await engine.run(`A=${call}`, { language })).answer;
  expect(await answer("en")).toContain(english);
  expect(await answer("en")).not.toContain(japanese);
  expect(await answer("ja")).toContain(japanese);
});

test("an amount and a share of the same name have different headings", async () => {
  const T = {
    header: ["name", "change_yen", "change_pct"],
    rows: [
      ["A", 10, 1],
      ["B", 20, 2],
    ],
  };
  const program = 'B=RESULT(var=T, say="{T:name,change_yen,change_pct}")';
  const { display } = await (await testEngine()).run(program, { tables: { T }, language: "en" });
  expect(display.markdown).toContain("| Name | Change | Change (%) |");
});
