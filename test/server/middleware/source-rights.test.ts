import { describe, expect, test } from "vitest";
import { defineConnector } from "../../../src/index.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { serving } from "./serving.ts";

const SECRETS = /staffpay|salary_yen|Zanzibar/;
const PAY = 'A=SQL(source="hr", query="SELECT sum(salary_yen) FROM staffpay")';
const QUESTION = "What is the whole payroll?";

function source(table, row, touched = []) {
  const columns = Object.entries(row).map(([name, cell]) => ({
    name,
    type: typeof cell === "string" ? "text" : "number",
  }));
  return defineConnector({
    listSchemas: () => touched.push(table) && ["main"],
    listTables: () => [table],
    getMetadata: () => ({ columns }),
    getSplits: () => [0],
    getRows: () => touched.push(table) && [row],
  });
}

async function company(reply = PAY, reuse = "learn") {
  const [model, touched] = [scriptedModel(reply), []];
  const sources = {
    hr: source("staffpay", { person: "Zanzibar", salary_yen: 700 }, touched),
    shop: source("orders", { item: "teapot", amount: 3 }),
  };
  const apiKeys = [
    "boss",
    { name: "clerk", key: "clerk", sources: ["shop"], canChange: true },
    { name: "guest", key: "guest", canChange: true },
  ];
  const served = await serving({ model, sources, env: { STEPLINE_REUSE: reuse } }, { apiKeys });
  const { programs, examples } = served.engine;
  await programs.save("payroll", { summary: "Sums staffpay.", program: PAY });
  await programs.save("through", { summary: "Halves staffpay.", program: "A=PAYROLL()" });
  await programs.save("indirect", { program: `S=EVAL(expr="'hr'")\n${PAY.replace('"hr"', "S")}` });
  await programs.save("open", { program: "A=EVAL(expr=1)" });
  await examples.upsert({ question: QUESTION, program: PAY });
  await examples.upsert({ question: "The payroll in staffpay?", program: "A=THROUGH()" });
  const declined = { program: 'A=DECLINE(reason="No.")', sources: { hr: { staffpay: ["salary_yen"] } } };
  await examples.upsert({ question: "Raise the whole payroll", ...declined });
  return { ...served, model, touched };
}

test("a key with the right queries the source, and its model sees the schema and the samples", async () => {
  const { send, model } = await company();
  const key = { key: "boss" };
  expect((await send("POST /v1/ask", { question: QUESTION }, key)).body).toMatchObject({
    strategy: "reuse",
    answer: expect.stringContaining("700"),
  });
  await send("POST /v1/ask", { question: "What does Zanzibar's lot earn?", strategy: "program" }, key);
  expect(JSON.stringify(model.requests)).toMatch(/staffpay.*Zanzibar.*salary_yen/);
  expect((await send("GET /v1/programs", undefined, key)).body.programs).toHaveLength(4);
});

test("a key queries its own source", async () => {
  const program = 'A=SQL(source="shop", query="SELECT item FROM orders")';
  const { send, model } = await company(program);
  expect((await send("POST /v1/ask", { question: "What sold?" }, { key: "clerk" })).body.value.rows).toEqual([
    ["teapot"],
  ]);
  expect(JSON.stringify(model.requests)).toContain("teapot");
  expect((await send("POST /v1/programs/sold/versions", { program }, { key: "clerk" })).status).toBe(201);
  expect((await send("POST /v1/programs/sold/run", {}, { key: "clerk" })).status).toBe(200);
  expect((await send("POST /v1/programs/sold/run", {}, { key: "guest" })).status).toBe(404);
});

describe.each(["clerk", "guest"])("the %s's key, without the right,", (key) => {
  test("cannot query it by any road", async () => {
    const { send, touched } = await company();
    const own = 'A=SQL(source="hr", query="SELECT 1")';
    for (const program of [
      own,
      `S=EVAL(expr="'hr'")\n${own.replace('"hr"', "S")}`,
      "A=PAYROLL()",
      "A=THROUGH()",
      "A=INDIRECT()",
    ]) {
      const { body, text } = await send("POST /v1/run", { program }, { key });
      expect(body.status).toBe("failed");
      expect(text).not.toMatch(SECRETS);
    }
    for (const name of ["payroll", "through", "indirect"])
      for (const body of [{}, { version: 1 }])
        expect((await send(`POST /v1/programs/${name}/run`, body, { key })).status).toBe(404);
    for (const strategy of ["auto", "program", "stepwise", "agents"])
      expect((await send("POST /v1/ask", { question: QUESTION, strategy }, { key })).body.value).toBe(null);
    expect(touched).toEqual([]);
  });

  test("sees nothing of it in prompts, grammars, steps, listings or errors", async () => {
    const { send, model } = await company('A=DECLINE(reason="No.")');
    const replies = [
      await send("POST /v1/ask", { question: QUESTION }, { key }),
      await send("POST /v1/ask", { question: "The payroll?", strategy: "stepwise" }, { key }),
      await send("POST /v1/check", { program: 'A=SQL(source="h", query="SELECT 1")\nB=PAYROL()' }, { key }),
      await send("POST /v1/run", { program: 'A=SQL(query="SELECT * FROM staff")' }, { key }),
      await send("POST /v1/examples/search", { question: QUESTION, limit: 1000 }, { key }),
    ];
    for (const path of [
      "steps",
      "programs",
      "programs/payrol",
      "programs/indirect",
      "programs/through/versions",
      "examples",
      "examples/export",
    ])
      replies.push(await send(`GET /v1/${path}`, undefined, { key }));
    expect(model.requests.length).toBeGreaterThan(1);
    const seen = JSON.stringify([model.requests, replies.map(({ text }) => text)]);
    expect(seen).not.toMatch(SECRETS);
    expect(seen).not.toMatch(/\bhr\b|PAYROLL/);
    expect(replies[6].body.programs.map(({ name }) => name)).toEqual(["OPEN"]);
  });

  test("cannot store what queries it, nor replace or delete what does", async () => {
    const { send, engine } = await company();
    const harmless = "A=EVAL(expr=1)";
    const before = [await engine.programs.list(), await engine.examples.list()];
    for (const [line, body] of [
      ["POST /v1/programs/mine/versions", { program: PAY }],
      ["POST /v1/programs/mine/versions", { program: "A=THROUGH()" }],
      ["POST /v1/programs/payroll/versions", { program: harmless }],
      ["PUT /v1/programs/indirect/published", { version: null }],
      ["DELETE /v1/programs/indirect"],
      ["POST /v1/examples", { question: "q", program: PAY }],
      ["POST /v1/examples", { question: QUESTION, program: harmless }],
      ["POST /v1/examples/keep", { question: "q", result: { status: "ok", program: PAY } }],
      ["POST /v1/examples/import", { text: `Question: q\nProgram:\n${PAY}` }],
      [`DELETE /v1/examples?id=${encodeURIComponent(QUESTION)}`],
    ])
      expect([line, (await send(line, body, { key })).status]).toEqual([line, 403]);
    expect([await engine.programs.list(), await engine.examples.list()]).toEqual(before);
  });
});

test("a program that comes to use the source disappears, and so do its callers", async () => {
  const { send, engine } = await company();
  await engine.programs.save("outer", { program: "A=OPEN()" });
  const run = () => send("POST /v1/run", { program: "A=OUTER()" }, { key: "clerk" });
  expect((await run()).body.value).toBe(1);
  await engine.programs.save("open", { program: PAY, publish: true });
  expect((await run()).body.error.diagnostics[0].code).toBe("unknown_step");
  expect((await send("GET /v1/programs/open/versions", undefined, { key: "clerk" })).body.versions).toMatchObject([
    { version: 1 },
  ]);
});

test("a restricted key sees no hidden namespace or deleted item, and cannot move the store", async () => {
  const { engine } = await company();
  await engine.examples.upsert({ question: "Pay?", program: "A=THROUGH()", namespace: "board" });
  await engine.examples.upsert({ question: "One?", program: "A=OPEN()", namespace: "floor" });
  await engine.programs.delete("indirect");
  const [{ id }] = await engine.store.deleted();
  await engine.host.withAccess({ sources: ["shop"] }, async () => {
    expect([await engine.examples.namespaces(), await engine.examples.calling("through")]).toEqual([["floor"], []]);
    expect([await engine.store.deleted(), await engine.store.purge(id)]).toEqual([[], false]);
    await expect(engine.store.restore(id)).rejects.toThrow(/No deleted/);
    await expect(engine.store.export()).rejects.toThrow(/every source/);
  });
});
