import { expect, test } from "vitest";
import { createApp } from "../../src/server/index.ts";
import { CHANGING_ROUTES } from "../../src/server/saved/changing-routes.ts";
import { savedProgram } from "../../src/server/saved/shapes.ts";
import { scratchFolder } from "../support/cli.ts";
import { testEngine } from "../support/engine.ts";

async function serve(options, appOptions) {
  const app = createApp(await testEngine(options), appOptions);
  return async (method, path, sent, headers) => {
    const body = sent instanceof FormData ? sent : method === "GET" ? undefined : JSON.stringify(sent);
    const response = await app.request(`/v1${path}`, { method, body, headers });
    const isJson = response.headers.get("content-type").includes("json");
    return { status: response.status, body: await (isJson ? response.json() : response.text()) };
  };
}
const twice = { parameters: [{ name: "N", type: "number" }], program: "A=EVAL(expr=N * 2)" };

test("a program is saved and published on one server, and run on another", async () => {
  const store = `${await scratchFolder()}/store.db`;
  const [one, two] = [await serve({ store }), await serve({ store })];
  const run = (body, headers) => two("POST", "/programs/twice/run", body, headers);
  expect(await run({})).toMatchObject({ status: 404, body: { error: { code: "not_found" } } });
  const saved = await one("POST", "/programs/twice/versions", twice);
  expect([saved.status, savedProgram.strict().parse(saved.body).name]).toEqual([201, "TWICE"]);
  expect((await two("GET", "/steps")).body.steps.at(-1).name).toBe("TWICE");
  expect(await run({ arguments: { n: 4 } })).toMatchObject({
    status: 200,
    body: { value: 8, usage: { modelCalls: 0 } },
  });
  expect((await run({ arguments: { n: "x" } })).status).toBe(400);
  expect((await run({ arguments: { n: 4 } }, { accept: "text/event-stream" })).body).toMatch(
    /step[\s\S]*event: result/,
  );

  await one("POST", "/programs/twice/versions", { ...twice, program: "A=EVAL(expr=N / 0)" });
  await one("PUT", "/programs/twice/published", { version: 2 });
  expect((await run({ arguments: { n: 4 } })).status).toBe(422);
  expect((await two("GET", "/programs/twice?version=1")).body.program).toBe(twice.program);
  expect((await two("GET", "/programs/twice/versions")).body.versions).toHaveLength(2);
  expect((await two("DELETE", "/programs/twice?version=1")).status).toBe(400);
  expect((await two("DELETE", "/programs/twice")).body).toEqual({ deleted: true });
  expect((await one("GET", "/programs")).body).toEqual({ programs: [] });
});

test("a table argument may be uploaded, and may not name a file", async () => {
  const send = await serve();
  await send("POST", "/programs/rows/versions", {
    parameters: [{ name: "T", type: "table" }],
    program: "A=COUNT(items=T)",
  });
  const form = new FormData();
  form.set("T", new File(["n\n1\n2\n3\n"], "t.csv"));
  expect((await send("POST", "/programs/rows/run", form)).body.value).toBe(3);
  const file = { path: "samples/shops.csv" };
  for (const body of [{ tables: { T: file } }, { arguments: { t: { ...file, rows: [] } } }]) {
    expect((await send("POST", "/programs/rows/run", body)).status).toBe(400);
  }
});

test("examples are stored, found, exported and deleted by namespace", async () => {
  const send = await serve();
  const [namespace, program] = ["動物園", "A=EVAL(expr=1)"];
  expect((await send("POST", "/examples", { question: "q", program: "A=NOPE()" })).status).toBe(400);
  await send("POST", "/examples", { question: "a/b? quokka", program, namespace });
  const { body: result } = await send("POST", "/run", { program });
  await send("POST", "/examples/keep", { question: "kept", result, namespace });
  const { body: page } = await send("GET", `/examples?namespace=${namespace}&offset=1&limit=1`);
  expect(page).toMatchObject({ examples: [{ id: "kept" }], total: 2, namespaces: [namespace] });
  const { body: found } = await send("POST", "/examples/search", { question: "quokka", namespace, limit: 1 });
  expect(found.matches).toMatchObject([{ example: { id: "a/b? quokka" } }]);
  const { body: text } = await send("GET", `/examples/export?namespace=${namespace}`);
  expect((await send("POST", "/examples/import", { text })).body).toEqual({ imported: 2 });
  const query = new URLSearchParams({ id: "a/b? quokka", namespace });
  expect((await send("DELETE", `/examples?${query}`)).body).toEqual({ deleted: true });
  expect((await send("GET", "/examples")).body.total).toBe(2);
});

test("changes need the server's key, and cannot come from another site's form", async () => {
  const [locked, open] = [await serve({}, { apiKeys: ["k"] }), await serve()];
  for (const { method, path } of CHANGING_ROUTES)
    expect((await locked(method.toUpperCase(), path, {})).status).toBe(401);
  const save = async (type) =>
    (await open("POST", "/programs/x/versions", twice, { origin: "https://site.example", "content-type": type }))
      .status;
  expect([await save("text/plain"), await save("application/json")]).toEqual([403, 403]);
});
