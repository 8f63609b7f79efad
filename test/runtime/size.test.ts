import fc from "fast-check";
import { expect, test } from "vitest";
import { defineStep, z } from "../../src/index.ts";
import { jsonPieces } from "../../src/runtime/values/json-pieces.ts";
import { testEngine } from "../support/engine.ts";

const doubling = (...start) => [...start, ...Array(15).fill("L=EVAL(expr=L+L)")].join("\n");
const rows = (count) => `T=SQL(query="SELECT range AS a, range AS b FROM range(${count})")`;

test.each([
  ["a table", doubling(rows(10_000), "L=EVAL(expr=[T,T])")],
  ["a table on disk", doubling(rows(20_000), "L=EVAL(expr=[T,T])")],
  ["a text", doubling("L=EVAL(expr=[TEXT])")],
  ["a record", doubling("L=EVAL(expr=[RECORD])")],
  ["a nested list", `${rows(10_000)}\nL=EVAL(expr=[T])\n${"L=EVAL(expr=[L,L])\n".repeat(15)}`],
])("doubling %s stops at its real size", async (_, program) => {
  const TEXT = "x".repeat(100_000);
  const { error } = await (await testEngine()).run(program, { variables: { TEXT, RECORD: { TEXT } } });
  expect(error).toMatchObject({ code: "budget_exceeded", message: "A list grew past 32 MB." });
});

test("a list may name large tables, and a run's values count together, each once", async () => {
  const text = "x".repeat(100e6);
  const output = z.array(z.string());
  const large = defineStep({ name: "LARGE", summary: "100 MB.", input: z.object({}), output, run: () => [text] });
  const engine = await testEngine({ steps: [large] });
  const tables = [..."ABCDEF"].map((name) => rows(20_000).replace("T", name)).join("\n");
  expect((await engine.run(`${tables}\nN=EVAL(expr=len([A,B,C,D,E,F]))`)).value).toBe(6);
  expect((await engine.run(`A=LARGE()\n${"A=EVAL(expr=A)\n".repeat(9)}N=EVAL(expr=len(A))`)).value).toBe(1);
  const { error } = await engine.run(`${"A=LARGE()\n".repeat(6)}N=EVAL(expr=len(A))`);
  expect(error).toMatchObject({ code: "budget_exceeded", message: expect.stringContaining("512 MB") });
});

test("JSON in pieces is the JSON of the whole", () => {
  const long = "é".repeat(200_000);
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(3_000), (item, count) => {
      const value = { no: undefined, rows: Array(count).fill(item), [long]: [[long, undefined], { item, long }, []] };
      expect([...jsonPieces(value)].join("") === JSON.stringify(value)).toBe(true);
    }),
    { seed: 1, numRuns: 20 },
  );
  expect([...jsonPieces({ rows: Array(100_000).fill([1, "a"]) })].every(({ length }) => length < 2 ** 17)).toBe(true);
});
