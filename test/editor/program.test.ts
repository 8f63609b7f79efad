import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createEngine, defineStep, raw, z } from "../../src/index.ts";
import { parseProgram } from "../../src/parser/parse.ts";
import { graphOf } from "../../web/src/edit/graph/model.ts";
import * as edits from "../../web/src/edit/program/edits.ts";
import { outlineOf } from "../../web/src/edit/program/outline.ts";
import { shownOf, sourceOf } from "../../web/src/edit/program/values.ts";
import { completionsAt } from "../../web/src/edit/text/completions.ts";
import { testEngine } from "../support/engine.ts";

const input = z.object({ text: raw() });
const note = defineStep({ name: "NOTE", summary: "Keeps text.", input, output: z.string(), run: ({ text }) => text });
const engine = await createEngine({ env: {}, steps: [note] });
const catalogue = new Map(engine.steps().map((step) => [step.name, step]));
await engine.close();

const SEEDED = { seed: 8, numRuns: 200 };

function edit(change, text, index, ...rest) {
  const outline = outlineOf(text, catalogue);
  const result = change(outline, outline.lines[index], ...rest);
  return result.refused ?? result.text;
}

function wire(text, from, to, argument) {
  const outline = outlineOf(text, catalogue);
  const result = edits.connect(outline, outline.lines[from] ?? from, outline.lines[to], argument);
  return result.refused ?? result.text;
}

describe("edits change only what they are about", () => {
  test.each([
    ["A = F( x = 'a' ,y=(1+2) ) # why", "y", "3", "A = F( x = 'a' ,y=3 ) # why"],
    ["A=F()", "x", "1", "A=F(x=1)"],
    ["A=F(\n  x=1, # one\n)", "y", "2", "A=F(\n  x=1, y=2, # one\n)"],
    ["Ａ＝Ｆ（ｘ＝ﾊﾞｽ、y＝「あ」）", "x", "B", "Ａ＝Ｆ（ｘ＝B、y＝「あ」）"],
    ["A=F(x=MY\\_LIST);B=G(x=2)", "x", "[]", "A=F(x=[]);B=G(x=2)"],
    ['A=F(x="""a\nb)""", y=1)', "y", "2", 'A=F(x="""a\nb)""", y=2)'],
  ])("setting an argument in %j", (text, name, source, expected) => {
    expect(edit(edits.setArgument, text, 0, name, source)).toBe(expected);
  });

  test.each(["1, y=2", "1)\nB=G(x=1", "1 # note", '"open', ""])("%j is refused as a value", (source) => {
    expect(edit(edits.setArgument, "A=F(x=0)", 0, "x", source)).toBe("bad_value");
  });

  test.each([
    ["A=F(x=1, y=2, z=3)", "x", "A=F(y=2, z=3)"],
    ["A=F(x=1, y=2, z=3)", "y", "A=F(x=1, z=3)"],
    ["A=F(x=1, y=2, z=3)", "z", "A=F(x=1, y=2)"],
    ["A=F(x=1,)", "x", "A=F()"],
    ["A=F(\n  x=1,\n  y=2,\n)", "x", "A=F(\n  y=2,\n)"],
    ["A=F(x=1, # one\n  y=2)", "y", "A=F(x=1# one\n  )"],
  ])("removing an argument from %j", (text, name, expected) => {
    expect(edit(edits.removeArgument, text, 0, name)).toBe(expected);
  });

  test.each([
    ["# top\nA=F()\nB=G()", 0, "# top\nB=G()"],
    ["A=F()\nB=G()", 1, "A=F()"],
    ["A=F() # why\nB=G()", 0, "# why\nB=G()"],
    ['A=F(x="#no", # one\n y=2)\nB=G()', 0, "# one\nB=G()"],
    ["A=F(); B=G()", 0, "B=G()"],
    ["A=F(x=\nB=G()", 0, "B=G()"],
  ])("removing a line from %j", (text, index, expected) => {
    expect(edit(edits.removeLine, text, index)).toBe(expected);
  });

  test("a new step gets a free name, and goes before RESULT", () => {
    const add = (text) => edits.addStep(outlineOf(text, catalogue), catalogue.get("COUNT"), ["count2"]).text;
    expect(add("")).toBe("COUNT1=COUNT()");
    expect(add("COUNT1=F() # c\n# last\nR=RESULT(var=COUNT1)")).toBe(
      "COUNT1=F() # c\nCOUNT3=COUNT()\n# last\nR=RESULT(var=COUNT1)",
    );
  });

  test("any text set as a value reads back the same, and the other lines and comments stay", () => {
    const [head, tail] = ["# 😀\nA = F(x='1')\nB=G(y=", ") # end\nbroken (\n"];
    const unit = fc.constantFrom(..."\"'\\\n#)(,;u n「」😀");
    fc.assert(
      fc.property(fc.string({ unit, minLength: 1 }), (typed) => {
        const text = edit(edits.setArgument, `${head}0${tail}`, 1, "y", sourceOf({ type: "text" }, typed));
        expect([text.startsWith(head), text.endsWith(tail)]).toEqual([true, true]);
        const [written] = outlineOf(text, catalogue).lines[1].arguments;
        expect(shownOf({ type: "text" }, written)).toEqual({ form: "value", text: typed });
      }),
      SEEDED,
    );
  });

  test("removing any argument keeps the others and every comment", () => {
    const gap = fc.constantFrom("", " ", "\n", " # c\n  ");
    fc.assert(
      fc.property(fc.array(gap, { minLength: 7, maxLength: 7 }), fc.constantFrom("x", "y", "z"), (gaps, name) => {
        const text = ["A=F(", "x=[1,", "2]", ",", "y=(2)", ",", "z=3", ")"]
          .map((part, at) => part + (gaps[at] ?? ""))
          .join("");
        const next = edit(edits.removeArgument, text, 0, name);
        expect(
          parseProgram(next)
            .statements[0].arguments.map((own) => own.name)
            .join(""),
        ).toBe("xyz".replace(name, ""));
        expect(next.split("# c").length).toBe(text.split("# c").length);
      }),
      SEEDED,
    );
  });

  test("digits are a number only where a number is wanted", () => {
    expect([sourceOf({ type: "number" }, "５００"), sourceOf({ type: "any" }, "0600001")]).toEqual([
      "500",
      '"0600001"',
    ]);
  });
});

describe("renaming", () => {
  test("follows one version through names, placeholders and quoted expressions", () => {
    const program = (name) =>
      `${name}=F() # A\nB=G(A=${name}.A, t='A {${name}.n} {{A}}', only_if="${name} > 'A'")\nA=EVAL(expr="{${name}} + len(${name})")\nC=G(x=A)`;
    expect(edit(edits.renameVariable, program("A"), 0, "駅", [])).toBe(program("駅"));
  });

  test.each([
    ["1A", "bad_name"],
    ["not", "bad_name"],
    ["b", "name_taken"],
    ["GPS", "name_taken"],
    ["SHOPS", "name_taken"],
    ["LITERAL", "name_taken"],
  ])("to %s is refused", (name, reason) => {
    expect(edit(edits.renameVariable, 'A=F()\nB=G(x="{LITERAL}")', 0, name, ["SHOPS"])).toBe(reason);
  });

  test("leaves any step's raw text alone", () => {
    expect(edit(edits.renameVariable, 'A=F()\nB=NOTE(text="{A} A")', 0, "X", [])).toBe('X=F()\nB=NOTE(text="{A} A")');
  });

  test("is refused when a subquery names the table", () => {
    const text = 'SOLD=F()\nB=SELECT_ROW(table=SHOPS, where="code IN (SELECT code FROM SOLD)")';
    expect(edit(edits.renameVariable, text, 0, "X", [])).toBe("named_in_code");
  });

  test("is refused when SQL names the table", () => {
    expect(edit(edits.renameVariable, 'SOLD=F()\nB=SQL(query="SELECT * FROM sold")', 0, "X", [])).toBe("named_in_code");
  });
});

describe("wiring", () => {
  test("a later step moves up with what it needs and with its comments", () => {
    expect(wire("# question\nA=F()\nB=G()\n# about C\nC=H() # c\nD=I(x=C)", 3, 0, "y")).toBe(
      "# question\n# about C\nC=H() # c\nD=I(x=C)\nA=F(y=D)\nB=G()",
    );
  });

  test.each([
    ["A=F()\nB=G(x=A)", 1, 0, "cycle"],
    ["A=F()", 0, 0, "cycle"],
    ['A=F()\nB=SQL(query="SELECT * FROM A")', 1, 0, "cycle"],
    ["A=F()\nA=G()\nB=H()", 0, 2, "changes_meaning"],
    ["A=F()\nB=G(x=A)\nA=H()", 2, 1, "changes_meaning"],
    ["A=F(); B=G()", 1, 0, "changes_meaning"],
    ["GPS=F()\nB=G()", "GPS", 1, "changes_meaning"],
  ])("%j is left alone", (text, from, to, reason) => {
    expect(wire(text, from, to, "y")).toBe(reason);
  });

  test("a program built only by edits runs", async () => {
    const add = (text, step) => edits.addStep(outlineOf(text, catalogue), catalogue.get(step), []).text;
    const text = edit(edits.setArgument, add(add("", "COUNT"), "EVAL"), 1, "expr", "[4, 5, 6]");
    expect((await (await testEngine()).run(wire(text, 1, 0, "items"))).value).toBe(3);
  });
});

describe("the graph", () => {
  const text = `A=SORT_BY(table=SHOPS, by="{nothing}")
A=SELECT_ROW(table=A, where="n > {LEAST}")
B=SQL(query="SELECT * FROM a", only_if=GPS)
C=oops(
D=COUNT(items=C)`;

  test("wires each use to the version that it reads", () => {
    const { wires } = graphOf(outlineOf(text, catalogue), ["LEAST"], 4);
    expect(
      wires.map(({ source, target, argument, direct }) => `${source} ${direct ? "=" : "~"} ${target}.${argument}`),
    ).toEqual([
      "input-SHOPS = line-0.table",
      "line-0 = line-1.table",
      "input-LEAST ~ line-1.where",
      "line-1 ~ line-2.query",
      "input-GPS = line-2.only_if",
      "line-3 = line-4.items",
    ]);
  });

  test.each([1, 2, 4])("no boxes overlap in %i columns", (columns) => {
    const { boxes } = graphOf(outlineOf(text, catalogue), [], columns);
    const overlaps = (a, b) =>
      a !== b && a.x < b.x + b.width && b.x < a.x + a.width && a.y <= b.y && b.y < a.y + a.height;
    expect(boxes.filter((a) => boxes.some((b) => overlaps(a, b)))).toEqual([]);
    expect(boxes.filter(({ y }) => y === 0)).toHaveLength(columns);
  });

  test("is drawn for any half-typed text", () => {
    for (let length = 0; length <= text.length; length++) {
      const { boxes, wires } = graphOf(outlineOf(text.slice(0, length), catalogue), [], 3);
      expect(boxes.map(({ id }) => id)).toEqual(expect.arrayContaining(wires.map(({ source }) => source)));
    }
  });
});

describe("completions", () => {
  const vocabulary = { catalogue, given: ["SHOPS"], columns: new Map([["SHOPS", ["code", "売上"]]]) };
  const labels = (text) =>
    completionsAt(text.replace("|", ""), text.indexOf("|"), vocabulary).options.map(({ label }) => label);

  test.each([
    ["A=GEO|", [...catalogue.keys()]],
    ["A=SORT_BY(table=SHOPS, |", ["by", "order", "limit", "only_if"]],
    ["A=SORT_BY(\n  |by=1, limit=2)", ["table", "order", "only_if"]],
    ['A=SORT_BY(order="|")', ["asc", "desc"]],
    ['A=SORT_BY(table=SHOPS, by="売|', ["code", "売上"]],
    ["A=COUNT(items=SHOPS.|)", ["code", "売上"]],
    ["A=F() # B=|", []],
    ["A=F()\nB|", []],
    ['A=GEOCODE(query="a, |")', []],
  ])("at %j", (text, expected) => expect(labels(text)).toEqual(expected));

  test.each(["A=F()\nB=COUNT(items=|)\nC=F()", 'A=F()\nB=GEOCODE(query="{|'])("%j offers earlier variables", (text) => {
    expect(labels(text).slice(0, 3)).toEqual(["A", "SHOPS", "GPS"]);
  });
});

test("a rename reaches into the expressions of a wording, and leaves its words and formats", () => {
  const program = (name) =>
    `${name}=EVAL(expr=[1])\nB=RESULT(var=1, say="A {{A}} {len(${name})} {${name}:A,name} {'A {${name}[0] + 1:.1f}' if ${name} else 'A'}" if ${name} else "{sum(${name}.A)}")`;
  expect(edit(edits.renameVariable, program("A"), 0, "TOP", [])).toBe(program("TOP"));
});
