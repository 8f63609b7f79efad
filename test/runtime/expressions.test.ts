import { expect, test } from "vitest";
import { Links } from "../../src/runtime/executing/links.ts";
import { detectLanguage } from "../../src/runtime/language.ts";
import { handlesOf } from "../../src/runtime/values/handles.ts";
import { Table } from "../../src/runtime/values/table.ts";
import { run } from "../support/run.ts";

const variables = {
  T: new Table(
    ["Name", "売上（税込）"],
    [
      ["Aoi", 950],
      ["Ren", 80],
    ],
  ),
  ONE: new Table(["n"], [[7]]),
  YES: "yes",
  NO: "no",
  THREE: "3",
  TRICK: "1 or {YES}",
  ROW: { Sky: "rain" },
};
const resultOf = async (expression) => {
  const result = await run(`X=EVAL(expr=${expression})`, { variables });
  return result.error ?? result.value;
};

test.each([
  ["1 + 2 * 3 - 4 / 2", 5],
  ["-7 // 2", -4],
  ["-7 % 3", 2],
  ['"{THREE} + 1"', 4],
  ['"{YES} and {NO}"', false],
  ['"{YES} xor {NO}"', true],
  ['"{YES} + {YES} == 2"', true],
  [`"'{THREE} apples' if {ONE} > 6 else 'none'"`, "3 apples"],
  ["1 < ONE <= 7", true],
  ["T.name", ["Aoi", "Ren"]],
  ['T["売上（税込）"][1]', 80],
  ["T[-1].売上_税込", 80],
  ["len(T) + len('𠮷野')", 4],
  ["'aoi' in T.name and 'x' not in 'abc'", true],
  ["ROW.sky == 'Rain'", true],
  ["ONE.n == 7", true],
  ["TO or 'anywhere'", "anywhere"],
  [`"'[{TO}] {T}'"`, "[] Aoi, Ren"],
  ["'9007199254740993' == '9007199254740992'", false],
  ["'9007199254740993' + 2", "9007199254740995"],
  ["'9007199254740993' - '9007199254740992'", 1],
  ["0.1 + 0.2 == 0.3", true],
  ["abs(3 - ONE)", 4],
  [
    "[round(2.5), round(3.5), round(-0.4), round(2.675, 2), round(0.125, 2), round(1250, -2)]",
    [2, 4, 0, 2.67, 0.12, 1200],
  ],
  ['"round({ONE} / 3, 1)"', 2.3],
  ["[min(T.売上_税込), max(1, ONE, THREE), max(T.name), min([])]", [80, 7, "Ren", null]],
  ["[sum(T.売上_税込), sum([0.1, None, 0.2]), sum(ONE)]", [1030, 0.3, 7]],
  ["[int(-2.7), float(THREE), str(ONE), bool(NO), abs('-9007199254740993')]", [-2, 3, "7", false, "9007199254740993"]],
  ["[sorted([10, 9]), any([NO, YES]), all([NO, YES])]", [[9, 10], true, false]],
  ["[ROW[0].sky, ROW[-1].sky, len(ROW)]", ["rain", "rain", 1]],
  ["NOW", "2026-04-01T09:00:00+09:00"],
])("%s", async (expression, value) => expect(await resultOf(expression)).toEqual(value));

test("a value is a reference, never code, and is not scanned again", async () => {
  expect(await resultOf('"{TRICK}"')).toBe("1 or {YES}");
  expect(await resultOf(`"'<{TRICK}>'"`)).toBe("<1 or {YES}>");
  expect(await resultOf("TRICK")).toBe("1 or {YES}");
});

test.each([
  ["1 / 0", "Division by zero"],
  ["T[2]", "no item [2] among 2"],
  ["T * 2", "Cannot calculate a table"],
  ["abs(T)", "abs() takes a number"],
  ["sum(T.name)", "sum() takes a number"],
  ["max(T)", "one column"],
  ["TO < 1", "Cannot compare None"],
  ["[ROW][0].constructor", "no field `constructor`"],
  ["[ROW][0].__proto__", "no field `__proto__`"],
])("%s fails clearly", async (expression, words) => {
  expect(await resultOf(expression)).toMatchObject({
    code: "invalid_argument",
    message: expect.stringContaining(words),
  });
});

test.each(["A + A", "[A, A]", `"'{A}{A}'"`])(
  "a value that doubles on each line, by %s, is stopped",
  async (doubling) => {
    const program = `A=EVAL(expr="'ab'")\n${`A=EVAL(expr=${doubling})\n`.repeat(60)}`;
    expect((await run(program)).error.code).toBe("budget_exceeded");
  },
);

test("every header gets a distinct handle that needs no quoting", () => {
  const headers = ["Gross (US$)", "売上（税込）", "", "Name", "name", "name_2", "2019", "From", "row_no", "%"];
  expect(handlesOf(headers)).toEqual([
    "gross_us",
    "売上_税込",
    "column_3",
    "name",
    "name_3",
    "name_2",
    "c_2019",
    "from_",
    "row_no_",
    "column_10",
  ]);
});

test.each([
  ["仙台はどこですか", "ja"],
  ["Where is 仙台?", "en"],
  ["Starbucksはどこ", "ja"],
  ["Where is Oslo?", "en"],
])("the language of %s", (text, language) => expect(detectLanguage(text)).toBe(language));

test("a model's program may open the URLs of the question, and no others", () => {
  const links = new Links("https://a.example/x?y=1の観光地と (https://b.example/Foo_(bar) も), https://c.example/z.");
  const allowed = ["https://a.example/x?y=1", "https://b.example/Foo_(bar)", "https://c.example/z#top"];
  expect(allowed.filter((url) => !links.allows(url))).toEqual([]);
  expect(links.allows("https://a.example/x?y=1&secret=2")).toBe(false);
  expect(new Links(undefined).allows("https://a.example/")).toBe(true);
});

test("a power written with ^ is refused, not answered with False", async () => {
  expect((await resultOf("2 ^ 3")).message).toContain("`**`");
});
