import fc from "fast-check";
import { expect, test } from "vitest";
import { endpointsOf } from "../../../src/cli/outside-flags.ts";
import { testEngine } from "../../support/engine.ts";
import { loopback } from "../../support/loopback.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const KEY = "k3y/with+marks";

async function serving(handle, endpoints, options = {}) {
  const server = await loopback(handle);
  const engine = await testEngine({ env: { SHOP: KEY }, endpoints: endpoints(server.url), ...options });
  return { engine, requests: server.requests };
}

async function reading(reply, endpoint = {}) {
  const { engine, requests } = await serving(reply, (url) => ({ data: { url, ...endpoint } }));
  return { ...(await engine.run('A=HTTP_JSON(endpoint="data")')), requests };
}

test("with no endpoint it is off, out of the prompt, and says what to set", async () => {
  const model = scriptedModel('A=EVAL(expr="1")');
  const engine = await testEngine({ model });
  const { error } = await engine.run('A=HTTP_JSON(endpoint="stock")');
  expect(error).toMatchObject({ code: "missing_setting", message: expect.stringContaining("--endpoint") });
  await engine.ask("What is one?");
  expect(JSON.stringify(model.requests)).not.toContain("HTTP_");
});

test("any argument arrives as that text in a path, a query and a body", async () => {
  const { engine, requests } = await serving(
    () => ({}),
    (url) => ({
      note: { method: "POST", url: `${url}/items/{text}/notes?q={text}&page=1`, body: { says: "<{text}>" } },
    }),
  );
  const marks = fc.string({ unit: fc.constantFrom(..."/?#&=%2e+\\\"' \r\n{}$京😀"), minLength: 1 });
  for (const T of [
    "../other",
    "{env:SHOP}",
    "{text}",
    "%2e%2e",
    "a&page=2",
    ...fc.sample(marks, { seed: 7, numRuns: 25 }),
  ]) {
    expect((await engine.run('A=HTTP_SEND(endpoint="note", text=T)', { variables: { T } })).status).toBe("ok");
    const { url, body } = requests.at(-1);
    expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "items", T, "notes"]);
    expect([...url.searchParams]).toEqual([
      ["q", T],
      ["page", "1"],
    ]);
    expect(JSON.parse(body)).toEqual({ says: `<${T}>` });
  }
});

test("an argument that could not stay text is refused before anything is sent", async () => {
  const { engine, requests } = await serving(
    () => ({}),
    (url) => ({ item: { url: `${url}/items/{id}`, headers: { "X-Note": "{note?}" } } }),
  );
  const call = (ID, NOTE) => engine.run('A=HTTP_JSON(endpoint="item", id=ID, note=NOTE)', { variables: { ID, NOTE } });
  for (const given of [
    ["..", null],
    [".", null],
    ["", null],
    ["\ud800", null],
    ["1", "a\r\nX-Other: b"],
    ["1", "京都"],
  ]) {
    expect((await call(...given)).error?.code).toBe("invalid_argument");
  }
  expect(requests).toEqual([]);
  await call("1", "a; b=c");
  await call("1", null);
  expect(requests.map(({ headers }) => headers["x-note"])).toEqual(["a; b=c", undefined]);
});

test("a body has typed values and tables, and drops what is left out", async () => {
  const body = { count: "{count:number}", gift: "{gift?:boolean}", lines: "{lines:json}", via: ["web", 1] };
  const { engine, requests } = await serving(
    () => new Response("Created", { status: 201 }),
    (url) => ({
      order: { method: "PUT", url: `${url}/orders?note={note?}`, body },
      tally: { method: "POST", url: `${url}/{count}` },
    }),
  );
  const tables = { T: { header: ["Item Name"], rows: [["tea"], ["rice"]] } };
  expect((await engine.run('A=HTTP_SEND(endpoint="order", count="3", lines=T)', { tables })).value).toEqual({
    status: 201,
  });
  expect(requests[0]).toMatchObject({
    method: "PUT",
    url: { search: "" },
    headers: { "content-type": "application/json" },
  });
  expect(JSON.parse(requests[0].body)).toEqual({
    count: 3,
    lines: [{ "Item Name": "tea" }, { "Item Name": "rice" }],
    via: ["web", 1],
  });
  expect(
    (await engine.run('A=HTTP_SEND(endpoint="order", count="many", lines=T)', { tables })).error.message,
  ).toContain("must be a number");
});

test("the checker knows each endpoint's own arguments", async () => {
  const { engine } = await serving(
    () => ({}),
    (url) => ({ stock: `${url}/{sku}`, staff: `${url}/?shop={shop}`, drop: { url, method: "DELETE" } }),
  );
  const codes = async (program) => (await engine.check(program)).diagnostics.map(({ code }) => code);
  expect(await codes('A=HTTP_JSON(endpoint="stock", shop="x")')).toEqual(["missing_argument", "unknown_argument"]);
  expect(await codes('A=HTTP_JSON(endpoint="drop")')).toEqual(["wrong_type"]);
  expect((await engine.run("A=HTTP_JSON(endpoint=E)", { variables: { E: "stock" } })).error.message).toContain(
    "needs `sku`",
  );
});

test("a list is a table that later steps can use, with every row and every digit", async () => {
  const text =
    '{"data":{"items":[{"id":9007199254740993,"name":"a","shop":{"zip":"0123"},"n":1},{"id":9007199254740995,"name":"b","n":2},{"name":"Total","n":3}]}}';
  const { engine } = await serving(
    () => new Response(text),
    (url) => ({ items: { url, rows: "data.items" } }),
  );
  const { value } = await engine.run('A=HTTP_JSON(endpoint="items")\nB=SORT_BY(table=A, by="n", order="desc")');
  expect(value.header).toEqual(["id", "name", "shop.zip", "n"]);
  expect(value.rows).toEqual([
    [null, "Total", null, 3],
    ["9007199254740995", "b", null, 2],
    ["9007199254740993", "a", "0123", 1],
  ]);
});

test("objects, plain lists, GeoJSON, no rows, other encodings and further pages", async () => {
  expect((await reading(() => ({ sky: "rain" }))).value).toEqual({ sky: "rain" });
  expect((await reading(() => [3, 4])).value).toMatchObject({ header: ["value"], rows: [[3], [4]] });
  expect((await reading(() => [])).status).toBe("empty");
  const point = { type: "Feature", properties: { name: "a" }, geometry: { type: "Point", coordinates: [135, 35] } };
  expect(
    (await reading(() => ({ type: "FeatureCollection", features: [point] }))).geojson.features[0].geometry,
  ).toEqual(point.geometry);
  const sjis = new Response(Buffer.from("228b9e22", "hex"), {
    headers: { "content-type": "text/json; charset=Shift_JIS" },
  });
  expect((await reading(() => sjis)).value).toBe("京");
  const paged = await reading(() => Response.json([1], { headers: { link: '</2>; rel="next"' } }));
  expect(paged).toMatchObject({ status: "partial", warnings: [{ code: "more_pages" }] });
});

test.each([
  ["not JSON", () => new Response("<html>Sign in</html>"), {}],
  ["HTTP 404", () => Response.json([], { status: 404 }), {}],
  ["no list at `items`", () => ({ error: "busy" }), { rows: "items" }],
  ["redirects are not followed", () => new Response(null, { status: 302, headers: { location: "/other" } }), {}],
  ["larger than 10 MB", () => new Response(" ".repeat(11 * 2 ** 20)), {}],
  ["nested more than", () => new Response("[".repeat(100) + "]".repeat(100)), {}],
  ["no answer within", () => undefined, { timeoutMs: 20 }],
])("a bad reply is a failure, never nothing found: %s", async (message, reply, endpoint) => {
  const { error, requests } = await reading(reply, endpoint);
  expect(error).toMatchObject({ code: "provider_failed", message: expect.stringContaining(message) });
  expect(requests.filter(({ url }) => url.pathname !== "/")).toEqual([]);
});

test.each([200, 401])("keys are sent, and appear in no Result or prompt when echoed with HTTP %i", async (status) => {
  const model = scriptedModel('A=HTTP_JSON(endpoint="me")');
  const echo = ({ url, headers }) =>
    new Response(
      JSON.stringify([{ url: url.href, a: headers.authorization, b: headers["x-api-key"] }]).replaceAll("/", "\\/"),
      { status },
    );
  const headers = { Authorization: "Bearer {env:SHOP}", "X-Api-Key": "written-out" };
  const { engine, requests } = await serving(
    echo,
    (url) => ({ me: { url: `${url}/?k={env:SHOP}&token=in-the-url`, headers } }),
    { model },
  );
  const result = await engine.ask("Who am I?", { traceArguments: true });
  expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(requests[0].url.searchParams.get("k")).toBe(KEY);
  expect(result.error?.message ?? result.answer).toContain("[hidden]");
  expect(JSON.stringify([result, model.requests, engine.steps()])).not.toMatch(/k3y|written-out|in-the-url/);
});

test("a value that is no key stays in the reply", async () => {
  const { engine } = await serving(
    () => ({ by: "tolkien", about: "rings", order: "year" }),
    (url) => ({ books: `${url}/?author=tolkien&keyword=rings&sort_key=year` }),
  );
  expect((await engine.run('A=HTTP_JSON(endpoint="books")')).value).toEqual({
    by: "tolkien",
    about: "rings",
    order: "year",
  });
});

test("only a GET is tried again, and a model gets the rest only when writes are allowed", async () => {
  const busy = () => new Response("", { status: 503, headers: { "retry-after": "0" } });
  const endpoints = (url) => ({ stock: { url, summary: "Units left." }, order: { url, method: "POST" } });
  for (const allowWrites of [false, true]) {
    const model = scriptedModel('A=HTTP_SEND(endpoint="order")');
    const { engine, requests } = await serving(busy, endpoints, { model, allowWrites });
    await engine.ask("Order one", { strategy: "program" });
    await engine.run('A=HTTP_JSON(endpoint="stock")');
    expect(requests.map(({ method }) => method)).toEqual([...(allowWrites ? ["POST"] : []), "GET", "GET", "GET"]);
    const prompt = model.requests[0].messages[0].content;
    expect(prompt).toContain("stock() Units left");
    expect(prompt.includes("HTTP_SEND")).toBe(allowWrites);
  }
});

test.each([
  ["host must be written out", "http://{host}/hush"],
  ["must start with http", "file:///hush"],
  ["no user name", "http://me:hush@127.0.0.1/"],
  ["ABSENT is not set", "http://127.0.0.1/hush?k={env:ABSENT}"],
  ["cannot be optional", "http://127.0.0.1/hush/{id?}"],
  ["A placeholder must be", "http://127.0.0.1/{id:hush}"],
  ["name must be written out", "http://127.0.0.1/?{name}=hush"],
  ["A GET has no body", { url: "http://127.0.0.1/", body: "hush" }],
  ["printable ASCII", { url: "http://127.0.0.1/", headers: { key: "hush\n" } }],
])("a faulty endpoint is refused at the start, unquoted: %s", async (message, bad) => {
  const error = await testEngine({ endpoints: { bad } }).catch((error) => error);
  expect(error).toMatchObject({ name: "OptionsError", message: expect.stringContaining(message) });
  expect(error.message).not.toContain("hush");
});

test("--endpoint takes a URL, with or without a method", () => {
  expect(endpointsOf({ endpoint: ["a=http://127.0.0.1/?q={q}", "b=post http://127.0.0.1/"] })).toEqual({
    a: { method: "GET", url: "http://127.0.0.1/?q={q}" },
    b: { method: "POST", url: "http://127.0.0.1/" },
  });
  expect(() => endpointsOf({ endpoint: ["http://127.0.0.1/?key=hush"] })).toThrow(
    /^Write --endpoint NAME=URL or "NAME=METHOD URL".$/,
  );
});

test.each([
  ["no list at `rows`", () => ({ done: true }), 200, "partial"],
  ["bytes that are not UTF-8", () => new Response(Uint8Array.of(0xff, 0xfe), { status: 201 }), 201, "ok"],
  ["See Other", () => new Response(null, { status: 303, headers: { location: "/orders/1" } }), 303, "ok"],
])("a write that took effect does not fail over its reply: %s", async (_, reply, code, status) => {
  const { engine, requests } = await serving(reply, (url) => ({ order: { method: "POST", url, rows: "lines" } }));
  expect(await engine.run('A=HTTP_SEND(endpoint="order")')).toMatchObject({ status, value: { status: code } });
  expect(requests).toHaveLength(1);
});

test("No Content, where a list is expected, is a table with no rows", async () => {
  const { valueType, value } = await reading(() => new Response(null, { status: 204 }), { rows: "items" });
  expect([valueType, value.rows]).toEqual(["table", []]);
});
