import { describe, expect, test } from "vitest";
import { tableSteps } from "../../../src/interpreters/table/index.ts";
import { diagnose } from "../../support/run.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { tableOf, tableRunner } from "../../support/tables.ts";

const T = tableOf(
  ["Name", "Team", "Gross (US$)", "売上（税込）", "Mark"],
  ["Ana", "Red", 30, 0.1, "12 (2 pens)"],
  ["Bo", "blue", null, 0.2, "9"],
  ["Cy", "RED", 10, 5, "DNF"],
  ["Di", "Blue", 30, 1, "100"],
);
const { runTables, rowsOf } = tableRunner({ T });
const names = async (program, options) => (await rowsOf(program, options)).map(([name]) => name).join(" ");

describe("SELECT_ROW", () => {
  test.each([
    ["team = 'red'", "Ana Cy"],
    ["team LIKE 'BL%'", "Bo Di"],
    ["contains(team, 'LU')", "Bo Di"],
    ['\\"Gross (US$)\\" > 20', "Ana Di"],
    ["売上_税込 >= 1", "Cy Di"],
    ["gross_us = max(gross_us)", "Ana Di"],
    ["T.gross_us < (SELECT avg(gross_us) FROM T)", "Cy"],
    ["lag(name) OVER (ORDER BY row_no) = 'Ana'", "Bo"],
    ["row_no > 2 -- the rest", "Cy Di"],
    ["num(mark) > 10", "Ana Di"],
  ])("where %s", async (where, kept) => {
    expect(await names(`A=SELECT_ROW(table=T, where="${where}")`)).toBe(kept);
  });

  test("shows headers as they were, and no hidden column", async () => {
    const { value } = await runTables('A=SELECT_ROW(table=T, where="row_no = 1")');
    expect(value.header).toEqual(T.columns.map(({ header }) => header));
  });

  test("positions count from 1, and from the end", async () => {
    const result = await runTables("A=SELECT_ROW(table=T, rows=[-1, 1, 9])");
    expect(result.value.rows.map(([name]) => name)).toEqual(["Ana", "Di"]);
    expect(result.warnings).toMatchObject([{ code: "no_such_row" }]);
    expect((await runTables("A=SELECT_ROW(table=T, rows=[0])")).error.code).toBe("invalid_argument");
  });

  test("no rows is empty, and kana keep their marks", async () => {
    const variables = { K: tableOf(["語"], ["バス"]) };
    expect(await runTables(`A=SELECT_ROW(table=K, where="語 = 'パス'")`, { variables })).toMatchObject({
      status: "empty",
    });
  });

  test("the answer to a filter that leaves no rows names none of them", async () => {
    const variables = { K: tableOf(["name", "staff"], ["Umeda", 3], ["Namba", 5]) };
    const { status, answer } = await runTables('A=SELECT_ROW(table=K, where="staff > 9")', { variables });
    expect([status, answer]).toEqual(["empty", expect.stringMatching(/\w/)]);
    expect(answer).not.toMatch(/Umeda|Namba/);
  });

  test("a fault says what to write instead", async () => {
    expect((await runTables('A=SELECT_ROW(table=T, where="mark > 3")')).error).toMatchObject({
      code: "sql_error",
      message: expect.stringContaining("num(column)"),
    });
    expect((await runTables('A=SQL(query="SELECT nmae FROM T")')).error).toMatchObject({
      code: "unknown_column",
      message: expect.stringContaining("`name`"),
    });
  });
});

describe("placeholders in SQL", () => {
  test.each([
    ["name = {X}", "Ana' OR 1=1 --", ""],
    ["name = '{X}'", "Ana", "Ana"],
    ["name LIKE '%{X}%'", "n", "Ana"],
    ["name LIKE '%{X}%'", "_", ""],
    ["name IN ({X})", ["Bo", "Di"], "Bo Di"],
    ["name NOT IN {X}", ["Bo", null], "Ana Cy Di"],
    ["name IN ({X})", [], ""],
    ["name IN ({X})", [...Array(500).keys()].map(String).concat("Cy"), "Cy"],
    ["gross_us > {X}", 10.5, "Ana Di"],
    ["gross_us = {X}", tableOf(["n"], [10]), "Cy"],
    ["DATE '{X}' > DATE '2026-01-01' AND row_no = 1", "2026-02-01", "Ana"],
  ])("%s with %j", async (where, X, kept) => {
    expect(await names(`A=SELECT_ROW(table=T, where="${where}")`, { variables: { X } })).toBe(kept);
  });

  test("a line that names a skipped table is skipped", async () => {
    const { steps } = await runTables('A=SELECT_ROW(table=T, rows=[1], only_if=False)\nB=SQL(query="SELECT * FROM A")');
    expect(steps.map(({ status }) => status)).toEqual(["skipped", "skipped"]);
  });
});

describe("SORT_BY", () => {
  test.each([
    ['by="Gross (US$)", order="desc"', "Ana Di Cy Bo"],
    ['by="gross_us"', "Cy Ana Di Bo"],
    ['by=["team", "name DESC"]', "Di Bo Cy Ana"],
    ['by="coalesce(gross_us, 0), name", limit=2', "Bo Cy"],
    ['by="mark", order="desc"', "Di Ana Bo Cy"],
  ])("%s", async (args, order) => {
    expect(await names(`A=SORT_BY(table=T, ${args})`)).toBe(order);
  });

  test("passes on the nothing that a line without a place gives", async () => {
    expect(await runTables('A=SORT_BY(table=N, by="{NOW}")', { variables: { N: tableOf([]) } })).toMatchObject({
      status: "empty",
    });
  });

  test("warns only when the limit cuts through a tie", async () => {
    const warningsAt = async (limit) =>
      (await runTables(`A=SORT_BY(table=T, by="gross_us", order="desc", limit=${limit})`)).warnings;
    expect(await warningsAt(1)).toMatchObject([{ code: "tie" }]);
    expect(await warningsAt(2)).toEqual([]);
  });

  test("keeps a plan's local times, long integers, dates and shapes", async () => {
    const header = [
      { header: "at", type: "timestamp" },
      { header: "id", type: "integer" },
      { header: "day", type: "date" },
      "shape",
    ];
    const row = ["2026-04-01T10:00:00+09:00", "9007199254740993", "2026-07-01", { type: "Point", coordinates: [1, 2] }];
    const { value } = await runTables('A=SORT_BY(table=P, by="id")', { variables: { P: tableOf(header, row) } });
    expect(value.rows).toEqual([row]);
    expect(value.columns.map(({ type }) => type)).toEqual(["timestamp", "integer", "date", "geometry"]);
  });
});

describe("GROUP_BY, ADD_COLUMN and SELECT_COLUMN", () => {
  test("groups without case, in the order of first rows", async () => {
    const rows = await rowsOf('A=GROUP_BY(table=T, by="team")');
    expect(rows.map(([team, count]) => [team.toLowerCase(), count])).toEqual([
      ["red", 2],
      ["blue", 2],
    ]);
  });

  test("totals carry no binary noise, and expressions name their columns", async () => {
    const { value } = await runTables(
      'A=SELECT_ROW(table=T, rows=[1, 2])\nB=GROUP_BY(table=A, sql="sum(売上_税込) AS total, max(gross_us), count(*)")',
    );
    expect(value).toMatchObject({ header: ["total", "max(gross_us)", "count"], rows: [[0.3, 30, 2]] });
  });

  test("adds a column by SQL or from a list, and replaces one of the same name", async () => {
    const lastCells = async (args) => (await rowsOf(`A=ADD_COLUMN(table=T, ${args})`)).map((row) => row.at(-1));
    expect(await lastCells('name="Share %", sql="round(100 * gross_us / sum(gross_us)) AS share"')).toEqual([
      43,
      null,
      14,
      43,
    ]);
    expect(await lastCells('name="n", sql="rank() OVER (ORDER BY name DESC)"')).toEqual([4, 3, 2, 1]);
    expect(await lastCells('name="mark", sql="num(mark)"')).toEqual([12, 9, null, 100]);
    expect(await lastCells('name="n", values=[1, 2, 3, 4]')).toEqual([1, 2, 3, 4]);
    expect((await runTables('A=ADD_COLUMN(table=T, name="n", values=[1])')).error.message).toContain("4 rows");
  });

  test("selects columns by header or handle", async () => {
    const { value } = await runTables('A=SELECT_COLUMN(table=T, columns=["売上（税込）", "name, team"])');
    expect(value.header).toEqual(["売上（税込）", "Name", "Team"]);
  });
});

describe("asking the model about rows", () => {
  const cyclists = ["Alejandro (ESP)", "Davide (ITA)", "Paolo (ITA)", "Haimar (ESP)", "Samuel (ESP)"];
  const answering = (answerOf) =>
    scriptedModel(({ messages }) => {
      const rows = [...messages[1].content.matchAll(/^(\d+) \| "(.*)"$/gm)];
      return JSON.stringify(Object.fromEntries(rows.map(([, number, cell]) => [number, answerOf(cell)])));
    });

  test("Chain-of-Table's example answers Italy", async () => {
    const program = `A=ADD_COLUMN(table=C, name="Country", ask="the country of the cyclist")
      B=SELECT_ROW(table=A, where="rank <= 3")
      D=GROUP_BY(table=B, by="Country")
      E=SORT_BY(table=D, by="count", order="desc")
      F=EVAL(expr="E[0].country")`;
    const C = tableOf(["Rank", "Cyclist"], ...cyclists.map((name, index) => [index + 1, name]));
    const model = answering((cell) => (cell.includes("ITA") ? "Italy" : "Spain"));
    expect(await runTables(program, { variables: { C }, model })).toMatchObject({
      answer: expect.stringMatching(/^Italy\n"Country" comes from the AI/),
      usage: { modelCalls: 1 },
    });
  });

  test("each distinct value is sent once, in batches", async () => {
    const W = tableOf(["id", "word"], ...Array.from({ length: 3_000 }, (_, id) => [id, `w${id % 60}`]));
    const model = answering((cell) => cell === "w7");
    const rows = await rowsOf('A=SELECT_ROW(table=W, ask="the word is lucky")', { variables: { W }, model });
    expect(rows.map(([id]) => id)).toEqual(Array.from({ length: 50 }, (_, index) => 7 + 60 * index));
    expect(model.requests.flatMap(({ messages }) => messages[1].content.match(/"w\d+"/g))).toHaveLength(60);
    expect(model.requests).toHaveLength(3);
  });

  test("a reply that skips a row fails rather than shifting the others", async () => {
    const { error } = await runTables('A=SELECT_ROW(table=T, ask="the name is short")', {
      model: scriptedModel('{"1": true, "3": true}'),
    });
    expect(error.code).toBe("provider_failed");
  });
});

describe("before anything runs", () => {
  const codes = (program) => diagnose(program, { steps: tableSteps, variables: { T } }).map(({ code }) => code);

  test.each([
    'A=SELECT_ROW(table=T, where="tema = 1")',
    'A=SELECT_ROW(table=T, where="team = Red")',
    'A=GROUP_BY(table=T, by="team")\nB=SORT_BY(table=A, by="gross_us")',
    'A=SELECT_COLUMN(table=T, columns=["name"])\nB=EVAL(expr="A.team")',
    'A=JOIN(left=T, right=T, on="code")',
  ])("finds the unknown column in %s", (program) => {
    expect(codes(program)).toEqual(["unknown_column"]);
  });

  test.each([
    "extract(year FROM current_date) - gross_us::INT BETWEEN 1 AND 2",
    "CAST(mark AS DOUBLE PRECISION) IS NOT NULL AND date_of(mark) > DATE '2020-01-01' + INTERVAL 3 DAY",
    "CASE WHEN team ILIKE 'r%' THEN true ELSE false END",
    "sum(gross_us) OVER (PARTITION BY team ORDER BY row_no ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) > 1",
    "len(list_filter([1], lambda x: x > 0)) > 0",
  ])("accepts %s", (where) => {
    expect(codes(`A=SELECT_ROW(table=T, where="${where}")`)).toEqual([]);
  });
});
