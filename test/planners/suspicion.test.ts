import { describe, expect, test } from "vitest";
import { comparisonsIn } from "../../src/planners/suspicion/comparisons.ts";
import { tokenize } from "../../src/sql/lexer.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const header = ["Name", "Area", "Country", "Sex", "Code", "Sales"];
const rows = [
  ["José Núñez", "東京都", "United States", "F", "A-102", 1],
  ["Mary O'Neil", "大阪府", "Netherlands", "M", "A-104", 2],
];
const many = Array.from({ length: 3000 }, (_, index) => [index === 2900 ? "Harbour View" : `Shop ${index}`]);
const tables = { T: { header, rows }, BIG: { header: ["Title"], rows: many } };

/** What the model is told after it writes the program, if it is asked again at all. */
async function reportOn(program, options = {}) {
  const model = scriptedModel(program);
  await (await testEngine({ model, ...options })).ask("q", { tables });
  return model.requests[1]?.messages.at(-1).content.match(/^Line \d+: (.*)/m)?.[1];
}
const where = (condition) => `A=SELECT_ROW(table=T, where="${condition}")`;

describe("an empty result", () => {
  test.each([
    [where("area = 'Tokyo'"), '"東京都"'],
    [where("area = '東京'"), 'there: "東京都".'],
    [where("area LIKE '%とうきょう%'"), '"東京都"'],
    [where("name = 'Jose Nunez'"), '"José Núñez"'],
    [where("name = 'O''Neil'"), `"Mary O'Neil"`],
    [where("country IN ('Netherland', 'Peru')"), '"Netherlands"'],
    [where("lower(country) = 'united stetes'"), '"United States"'],
    [where("country = 'US'"), '"United States"'],
    [where("sex = 'female'"), '"F"'],
    [where("code = 'A102'"), 'there: "A-102".'],
    [where("name = 'Netherlands'"), "The column country has it."],
    [`A=SQL(query="SELECT count(*) FROM T AS x JOIN BIG b ON true WHERE x.area = 'Osaka'")`, '"大阪府"'],
    [where("lower(area) = lower('Tokyo')"), '"東京都"'],
    [`A=SQL(query="WITH w AS (SELECT * FROM T) SELECT * FROM w WHERE w.area = 'Osaka'")`, '"大阪府"'],
    [`A=SELECT_ROW(table=BIG, where="title = 'Harbour'")\nB=COUNT(items=A)`, '"Harbour View"'],
  ])("of %s is suspicious", async (program, held) => {
    expect(await reportOn(program)).toContain(held);
  });

  test.each([
    where("sales > 9"),
    where("country = 'Peru'"),
    where("area = '愛知県'"),
    where("code = 'A-103'"),
    where("area = '東京都' AND sex = 'm'"),
    where("area != 'Tokyo' AND sales > 9"),
    where("area = 'Tokyo' OR sales = 1"),
  ])("of %s is believed", async (program) => {
    expect(await reportOn(program)).toBeUndefined();
  });
});

test("only a column's own comparisons with fixed text are read", () => {
  const sql = `SELECT 'a = ''b''' FROM s.t WHERE s.t."x y" = 'one' AND z NOT LIKE 'two' AND w NOT IN ('three') AND v >= 'four' AND u = '{A}' -- AND c = 'five'`;
  expect(comparisonsIn(tokenize(sql), false)).toMatchObject([{ qualifier: "t", column: '"x y"', text: "one" }]);
});
