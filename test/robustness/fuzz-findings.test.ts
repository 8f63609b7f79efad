import { expect, test } from "vitest";
import { parseProgram } from "../../src/parser/parse.ts";
import { findDate, readDate } from "../../src/tables/cells/read-date.ts";
import { readNumber } from "../../src/text/amount.ts";

test("an era's year that would need five digits is no date", () => {
  expect([readDate("令和8000年4月1日"), findDate("x 令和8000年4月1日")]).toEqual([undefined, undefined]);
});

test("a duration too long to count in seconds is no number", () => {
  expect(readNumber(`3${"0".repeat(29)}:52.27`)).toBeUndefined();
});

test("a name that normalises to more than letters and digits is a syntax error", () => {
  expect(parseProgram("A⅖=EVAL(expr=1)").diagnostics).toMatchObject([{ code: "syntax", line: 1, column: 1 }]);
  expect(parseProgram("Ａ①=EVAL(expr=1)").statements).toMatchObject([{ kind: "call", variable: "A1" }]);
});
