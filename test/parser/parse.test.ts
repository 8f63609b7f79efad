import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_PROGRAM_CHARACTERS, parseProgram } from "../../src/parser/parse.ts";
import { printProgram } from "../../src/parser/print.ts";
import { splitPlaceholders } from "../../src/parser/strings.ts";

const reprint = (text) => {
  const { statements, diagnostics } = parseProgram(text);
  expect(diagnostics).toEqual([]);
  return printProgram(statements);
};
const withoutPositions = (tree) =>
  JSON.parse(JSON.stringify(tree, (key, value) => (key === "at" || key === "stepAt" ? undefined : value)));

describe("what models and people write", () => {
  test.each([
    ["A=GEOCODE（query=“道後温泉（本館）”）", 'A=GEOCODE(query="道後温泉（本館）")'],
    ["A=GEOCODE(query='Pier 3 (east), Kobe')", 'A=GEOCODE(query="Pier 3 (east), Kobe")'],
    ['SPOT\\_LIST=GEOCODE(query="萩")', 'SPOT_LIST=GEOCODE(query="萩")'],
    ["Ａ１＝ＧＥＯＣＯＤＥ（ｑｕｅｒｙ＝「萩」、ｍａｘ＝３）；", 'A1=GEOCODE(query="萩", max=3)'],
    ["場所 = S ( x = 1 , ) ,", "場所=S(x=1)"],
    ['\ufeff# note\r\n\r\nA=S(x="#1") # why\r\n', 'A=S(x="#1")'],
    ["A=S(\n  x=[1,\n 2],\n  y=None\n)\nB=S()", "A=S(x=[1, 2], y=None)\nB=S()"],
    ['A=S(x="""a\n"b" c""")', "A=S(x='a\\n\"b\" c')"],
    ["A=S(x='\\d+\\'\\u00e9')", 'A=S(x="\\d+\'é")'],
    ["A=S(x=true, y=null, z={B}.c, from=(1, 2))", "A=S(x=True, y=None, z=B.c, from=[1, 2])"],
    ["A=S(x=(1+2)*3**-2, y=B is not None, z=B ^ C)", "A=S(x=(1 + 2) * 3 ** -2, y=B != None, z=B xor C)"],
  ])("%s", (written, plain) => expect(reprint(written)).toBe(plain));
});

test("reports each faulty line with its position and reads the lines after it", () => {
  const { statements, diagnostics } = parseProgram('A=S(x="open)\nB=S(x=1\nC=S(x=T(y=1))\nD=S(7)\nE=S(x=1)');
  expect(diagnostics.map(({ line, column, hint }) => [line, column, hint])).toEqual([
    [1, 7, "This quote is never closed."],
    [2, 8, undefined],
    [3, 8, expect.stringContaining("a line of its own")],
    [4, 5, expect.stringContaining("Name each argument")],
  ]);
  expect(statements.map(({ kind, variable }) => `${kind} ${variable}`)).toEqual([
    "broken A",
    "broken B",
    "broken C",
    "broken D",
    "call E",
  ]);
});

test.each([
  ["nested", `A=S(x=${"(".repeat(5000)}1${")".repeat(5000)})`],
  ["operators", `A=S(x=1${"+1".repeat(5000)})`],
  ["operators", `A=S(x=${"not ".repeat(5000)}1)`],
  ["operators", `A=S(x=B${"[0]".repeat(5000)})`],
  ["too large", "A=S(x=1e999)"],
  ["longer than", "#".repeat(MAX_PROGRAM_CHARACTERS + 1)],
])("refuses a program past a limit: %s", (words, text) => {
  expect(parseProgram(text).diagnostics).toMatchObject([{ code: "syntax", message: expect.stringContaining(words) }]);
});

test("a long list and a long string are within the limits", () => {
  expect(parseProgram(`A=S(x=[${"-1,".repeat(20_000)}], y="""${"ab\\n".repeat(20_000)}""")`).diagnostics).toEqual([]);
});

test.each([
  ["\\d{4} \\p{A} {B}", ["\\d{4} \\p{A} {B}"]],
  ["{{A}}", ["{A}"]],
  ['{"a":{"b":1}}', ['{"a":{"b":1}}']],
  ["{{{A}}}", ["{", { source: "A", name: "A", path: [] }, "}"]],
  ["x{A[0].name}", ["x", { source: "A[0].name", name: "A", path: [0, "name"] }]],
])("placeholders in %s", (text, parts) => expect(splitPlaceholders(text, (name) => name === "A")).toEqual(parts));

test("never throws, and every diagnostic has a position", () => {
  const pieces = [..."A=S(x,)[]{}.'\"\\#\n 1-+*<「」“（）", "if ", " else ", "not ", " in ", '"""', "len(", "A=S(x="];
  const noise = fc.oneof(
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 60, size: "max" }),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(noise, (text) => parseProgram(text).diagnostics.every(({ line, column }) => line >= 1 && column >= 1)),
    { seed: 1, numRuns: 3000 },
  );
});

test("printing and then parsing gives the same tree", () => {
  const name = fc.constantFrom("A", "b_2", "場所", "len", "iffy");
  const node = (kind, fields) => fc.record({ kind: fc.constant(kind), ...fields });
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: fc.constantFrom(..."\\\"'nud0{}\n\t\r“」") }),
  );
  const number = fc.double({ min: 0, noNaN: true, noDefaultInfinity: true });
  const { expression } = fc.letrec((tie) => {
    const inner = tie("expression");
    const comparison = fc.record({ operator: fc.constantFrom("==", "<=", "in", "not in"), operand: inner });
    return {
      expression: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(
          node("name", { name }),
          node("text", { value: text }),
          node("constant", { value: fc.oneof(number, fc.constantFrom(null, true, false)) }),
        ),
        node("list", { items: fc.array(inner, { maxLength: 3 }) }),
        node("field", { target: inner, name: fc.constantFrom("name", "in", "名前") }),
        node("index", { target: inner, index: inner }),
        node("function", { name: fc.constantFrom("len", "max"), items: fc.array(inner, { maxLength: 2 }) }),
        node("unary", { operator: fc.constantFrom("-", "not"), operand: inner }),
        node("binary", {
          operator: fc.constantFrom(..."or xor and + - * / // % **".split(" ")),
          left: inner,
          right: inner,
        }),
        node("comparison", { first: inner, rest: fc.array(comparison, { minLength: 1, maxLength: 2 }) }),
        node("conditional", { test: inner, ifTrue: inner, ifFalse: inner }),
      ),
    };
  });
  const call = node("call", {
    variable: name,
    step: fc.constant("STEP"),
    arguments: fc.array(fc.record({ name, value: expression }), { maxLength: 3 }),
  });
  fc.assert(
    fc.property(fc.array(call, { maxLength: 3 }), (calls) => {
      expect(withoutPositions(parseProgram(printProgram(calls)))).toEqual(
        withoutPositions({ statements: calls, diagnostics: [] }),
      );
    }),
    { seed: 2, numRuns: 600 },
  );
});
