import { expect, test } from "vitest";
import { tableOf, tableRunner } from "../../support/tables.ts";

const T = tableOf(
  ["Name", "Team", "Points", "Mark", "Held"],
  ["Ana", "Red", 10, "100", "3 May 2020"],
  ["Bo", "red", 20, "20", "1 April 2021"],
  ["Cy", "Blue", null, "DNF", "TBD"],
  ["Di", null, 5, "9", "20 June 2019"],
);
const { runTables, rowsOf } = tableRunner({ T, FIFTY: 50 });
const firsts = async (program, options) => (await rowsOf(program, options)).map(([cell]) => cell).join(" ");
const sorted = (cells) =>
  runTables('A=SORT_BY(table=C, by="c")', { variables: { C: tableOf(["c"], ...cells.map((cell) => [cell])) } });

test.each([
  ["mark = max(mark)", "Ana"],
  ["T.mark = (SELECT min(T.mark) FROM T)", "Di"],
  ["mark > '50'", "Ana"],
  ["mark <= {FIFTY}", "Bo Di"],
  ["mark <= '{FIFTY}'", "Bo Di"],
  ["mark BETWEEN '9' AND '20' AND points > 0", "Bo Di"],
  ["held >= '2020-01-01'", "Ana Bo"],
  ["name > 'C'", "Cy Di"],
  ["team = ''", "Di"],
  ["team != ''", "Ana Bo Cy"],
  ["points = NULL", "Cy"],
  ["points<>NULL", "Ana Bo Di"],
  ["team IN ['RED', 'x']", "Ana Bo"],
  ["points >= '10.4'", "Bo"],
  ["max(points, 15) = 15", "Ana Cy Di"],
])("where %s", async (where, names) => expect(await firsts(`A=SELECT_ROW(table=T, where="${where}")`)).toBe(names));

test("min and max of text that is mostly numbers or dates", async () => {
  const { value } = await runTables('A=GROUP_BY(table=T, sql="max(mark), min(held) AS held, max(name)")');
  expect(value).toMatchObject({ header: ["max(mark)", "Held", "max(name)"], rows: [["100", "20 June 2019", "Di"]] });
});

test("a window is ordered by the numbers in such text", async () => {
  const rows = await rowsOf('A=ADD_COLUMN(table=T, name="n", sql="rank() OVER (ORDER BY mark DESC)")');
  expect(rows.map((row) => row.at(-1))).toEqual([1, 2, 4, 3]);
});

test("a quoted label is not the column of that name", async () => {
  expect((await rowsOf(`A=ADD_COLUMN(table=T, name="kind", sql="'Points'")`))[0].at(-1)).toBe("Points");
});

test.each([
  [["2024-01-01T08:00:00+09:00", "2024-01-01T07:00:00Z", "2024-01-01T10:00:00Z"]],
  [["12345678901234567890", "12345678901234567891"]],
])("sorts %j", async (cells) => {
  expect((await sorted(cells.toReversed())).value.rows.flat()).toEqual(cells);
});

test.each([
  [["2 kg", "500 g"], "kg, g"],
  [["$5", "€4"], "$, €"],
  [["05/12/2023", "01/02/2024", "TBD"], "05/12/2023"],
])("doubts the order of %j", async (cells, reason) => {
  const { warnings } = await sorted(cells);
  expect(warnings.filter(({ code }) => code === "doubtful_order")).toMatchObject([
    { message: expect.stringContaining(reason) },
  ]);
});

test("sorting by a position is refused, since it would leave the order as it is", async () => {
  expect((await runTables('A=SORT_BY(table=T, by="2")')).error.message).toContain("not its position");
});
