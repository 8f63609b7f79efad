import { expect, test } from "vitest";
import { z } from "zod";
import { defineStep } from "../../src/kit/define-step.ts";
import { place, sql, table } from "../../src/runtime/steps/arguments.ts";
import { createRegistry } from "../../src/runtime/steps/registry.ts";
import { Table } from "../../src/runtime/values/table.ts";
import { diagnose } from "../support/run.ts";

const find = defineStep({
  name: "FIND",
  summary: "",
  input: z.object({
    query: z.string(),
    near: place().optional(),
    among: table().optional(),
    where: sql().optional(),
    max: z.int().min(1).default(5),
    mode: z.enum(["walk", "drive"]).optional(),
  }),
  output: table(),
  columns: ["Name", "lat"],
  run: () => new Table([], []),
});
const faults = (program) =>
  diagnose(program, { steps: [find], question: "q", variables: { SHOPS: new Table(["Floor area"], []) } });

test("reports every fault at once, each with its place and a hint", () => {
  const program = [
    'SPOTS=FIND(qeury="x")',
    "B=FNID(query=SPOT)",
    "C=COUNT(items=[",
    'D=EVAL(expr="C + SPOTS.nme")',
  ].join("\n");
  expect(faults(program).map(({ code, line, column, hint }) => [code, line, column, hint])).toEqual([
    ["missing_argument", 1, 7, expect.stringContaining("query")],
    ["unknown_argument", 1, 12, "Did you mean `query`?"],
    ["unknown_step", 2, 3, "Did you mean `FIND`?"],
    ["unknown_variable", 2, 14, "Did you mean `SPOTS`?"],
    ["syntax", 3, 16, undefined],
    ["unknown_column", 4, 24, "Did you mean `name`?"],
  ]);
});

test.each([
  ['A=FIND(query="x", max="many")', "wrong_type", "must be a number"],
  ['A=FIND(query="x", max=0)', "wrong_type", ">=1"],
  ['A=FIND(query="x", mode="fly")', "wrong_type", '"walk", "drive"'],
  ['A=FIND(query="x", among="SHOPS")', "wrong_type", "must be a table"],
  ['A=FIND(query="x", where=QUESTION)', "wrong_type", "written in quotes"],
  ['A=FIND(query="x", near="141.35,43.06")', "wrong_type", "swapped"],
  ["A=FIND(query=None)", "missing_argument", "cannot be None"],
  ['A=FIND(query="x", query="y")', "syntax", "given twice"],
  ['A=FIND(query="{SHOPS.area}")', "unknown_column", "`area`"],
  ["A=FIND(query=A)", "unknown_variable", "`A`"],
  ["A=FIND(query=process.exit(1))", "syntax", "found `(`"],
  ['A=EVAL(expr="QUESTION.constructor")', "wrong_type", "no field `constructor`"],
  ['A=EVAL(expr="1 +")', "syntax", "Expected a value"],
  ["A=RESULT(var=1)\nB=COUNT(items=A)", "misplaced_step", "last line"],
  ["# nothing", "syntax", "no lines"],
])("%s", (program, code, words) => {
  expect(faults(program)).toMatchObject([{ code, message: expect.stringContaining(words) }]);
});

test.each([
  'A=FIND(query=42, max="3", mode="WALK", near=None, only_if=len(SHOPS) > 0)',
  'A=FIND(query="\\d{4} {UNBOUND}", among=["a", "b"])',
  'A=EVAL(expr=SHOPS["Floor area"] + SHOPS.floor_area)',
  'R=PARSE_REQUEST(request="{QUESTION.nothing}", query="x")\nA=FIND(query=QUERY, near=TO)',
])("accepts %s", (program) => expect(faults(program)).toEqual([]));

test.each([
  [{ ...find, name: "find" }, "capitals"],
  [{ ...find, input: z.object({ only_if: z.string() }) }, "only_if"],
  [{ name: "BARE" }, "defineStep"],
])("refuses a faulty declaration", (step, words) => expect(() => createRegistry([step])).toThrow(words));
