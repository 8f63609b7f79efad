import { describe, expect, test } from "vitest";
import { chartSchema } from "../../../src/exports/chart-schema.ts";
import { CHART_EXAMPLES } from "../../../src/interpreters/table/chart-examples.ts";
import { testEngine } from "../../support/engine.ts";

const ORDERS = {
  header: ["Date", "Region", "Product", "Units", "Revenue"],
  rows: [
    ["2025-04-03", "North", "Tea", 1, 90],
    ["2025-04-09", "South", "Cups", 2, 80],
    ["2025-05-03", "North", "Tea", 3, 100],
    ["2025-05-04", "North", "Cups", 4, 100],
    ["2025-05-20", "South", "Tea", 5, 100],
    ["2025-06-02", "North", "Cups", 6, 110],
    ["2025-06-11", "South", "Tea", 7, 40],
  ],
};

async function run(program, tables = { ORDERS }, options = {}) {
  const result = await (await testEngine()).run(program, { tables, ...options });
  if (result.chart) chartSchema.parse(result.chart);
  return result;
}
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const MONTHS = `M=SQL(query="SELECT strftime(date, '%Y-%m') AS month, sum(revenue) AS revenue FROM ORDERS GROUP BY 1 ORDER BY 1")`;

describe("CHART", () => {
  test("keeps the table as its value, and lays named bars on their side in the table's order", async () => {
    const totals = 'T=GROUP_BY(table=ORDERS, by="product", sql="sum(revenue) AS total")';
    const [plain, charted] = [await run(totals), await run(`${totals}\nC=CHART(table=T, x="product", y="total")`)];
    expect([charted.value, charted.answer, plain.chart]).toEqual([plain.value, plain.answer, undefined]);
    expect(charted.chart).toMatchObject({
      mark: { type: "bar" },
      data: {
        values: [
          { x: "Tea", y: 330 },
          { x: "Cups", y: 290 },
        ],
      },
      encoding: { x: { field: "y", title: "total" }, y: { field: "x", sort: null } },
    });
  });

  test("draws numbers as a scatter, and outlasts a line with another value", async () => {
    const { chart, value } = await run('C=CHART(table=ORDERS, x="units", y="revenue")\nN=COUNT(items=ORDERS)');
    expect([chart.mark.type, value]).toEqual(["point", 7]);
  });

  test("makes a series of each column, or of each value of color", async () => {
    const seriesOf = async (rest) => {
      const { chart } = await run(`C=CHART(table=ORDERS, x="date", ${rest})`);
      return [...new Set(chart.data.values.map(({ series }) => series))];
    };
    expect(await seriesOf('y=["units", "revenue"]')).toEqual(["Units", "Revenue"]);
    expect(await seriesOf('y="revenue", color="region"')).toEqual(["North", "South"]);
  });

  test("puts instants on the reader's clock", async () => {
    const T = { header: ["at", "n"], rows: [["2025-01-01T20:00:00Z", 1]] };
    const { chart } = await run('C=CHART(table=T, x="at", y="n", kind="line")', { T }, { timezone: "Asia/Tokyo" });
    expect(chart.data.values[0].x).toBe("2025-01-02T05:00:00Z");
  });

  test("says when rows share a key or are left out, and refuses text as a figure", async () => {
    expect(codes(await run('C=CHART(table=ORDERS, x="region", y="revenue")'))).toEqual(["chart_repeats"]);
    const T = { header: ["name", "n"], rows: Array.from({ length: 130 }, (_, index) => [`shop ${index}`, index]) };
    expect((await run('C=CHART(table=T, x="name", y="n")', { T })).answer).toContain("120 of the 130 rows");
    expect((await run('C=CHART(table=ORDERS, x="date", y="region")')).error.message).toContain("`region` has none");
    expect((await run('C=CHART(table=ORDERS, x="dat", y="units")')).error.diagnostics[0].code).toBe("unknown_column");
  });

  test("the example for a why question charts the breakdown with the largest fall", async () => {
    const { answer, chart } = await run(CHART_EXAMPLES.find(({ question }) => question.startsWith("Why")).program);
    expect(answer).toBe(
      "Revenue went from 300 in May to 150 in June (-50%). By region, North did worst (-90), and by product, Tea (-160).",
    );
    expect(chart.data.values).toEqual([
      { x: "Tea", y: -160 },
      { x: "Cups", y: 10 },
    ]);
  });
});

describe("without being asked", () => {
  test("a time series gets a line", async () => {
    const { chart } = await run(MONTHS);
    expect(chart).toMatchObject({ mark: { type: "line" }, encoding: { x: { timeUnit: "utcyearmonth" } } });
    expect(chart.data.values.map(({ y }) => y)).toEqual([170, 300, 150]);
  });

  test.each([
    ["a ranking of months", `${MONTHS}\nS=SORT_BY(table=M, by="revenue", order="desc")`],
    ["a list of orders", "R=RESULT(var=ORDERS)"],
    ["two months", `${MONTHS}\nS=SELECT_ROW(table=M, rows=[1, 2])`],
  ])("%s gets none", async (_, program) => {
    const { status, chart } = await run(program);
    expect([status, chart]).toEqual(["ok", undefined]);
  });
});
