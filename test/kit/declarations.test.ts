import { expect, test } from "vitest";
import { defineStep, Table, table, z } from "../../src/index.ts";
import { testEngine } from "../support/engine.ts";

const nothing = defineStep({
  name: "NOTHING",
  summary: "A table without columns.",
  input: z.object({}),
  output: table(),
  run: () => new Table([], []),
});

test.each([
  [{}, [[0]]],
  [{ writes: true }, [[0]]],
  [{ needsColumns: true }, []],
])("a step declared with %o, given a table without columns, gives %j", async (declared, rows) => {
  const save = defineStep({
    name: "SAVE",
    summary: "Saves rows.",
    input: z.object({ rows: table() }),
    output: table(),
    run: ({ rows }) => new Table(["saved"], [[rows.rowCount]]),
    ...declared,
  });
  const engine = await testEngine({ steps: [nothing, save], allowWrites: true });
  expect(await engine.run("A=NOTHING()\nB=SAVE(rows=A)")).toMatchObject({ value: { rows } });
});

test("built-in steps pass a table without columns on", async () => {
  const engine = await testEngine({ steps: [nothing] });
  const result = await engine.run(`A=NOTHING()
B=SELECT_ROW(table=A, where="price < 5")
C=SORT_BY(table=B, by="price")
D=ADD_COLUMN(table=C, name="double", sql="price * 2")
E=GROUP_BY(table=D, by="kind")
F=SELECT_COLUMN(table=E, columns=["kind"])
G=MAP(table=F)`);
  expect(result.error).toBeFalsy();
  expect(result.value.rows).toEqual([]);
});

test.each([
  [{ town: "place" }, "ok"],
  [undefined, "failed"],
])("with the roles %o, a question about another town and no model ends as %s", async (roles, status) => {
  const tide = defineStep({
    name: "TIDE",
    summary: "The next high tide.",
    input: z.object({ town: z.string() }),
    output: z.string(),
    roles,
    examples: [{ question: "When is high tide in Bergen?", program: 'A=TIDE(town="Bergen")' }],
    run: ({ town }) => town,
  });
  const engine = await testEngine({ steps: [tide], env: { STEPLINE_REUSE: undefined } });
  const result = await engine.ask("When is high tide in Sendai?");
  expect([result.status, result.value]).toEqual([status, roles ? "Sendai" : null]);
});
