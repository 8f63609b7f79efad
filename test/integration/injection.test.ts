import { expect, test } from "vitest";
import { defineStep, z } from "../../src/index.ts";
import { CELLS, orders, PAGES } from "../robustness/injections.ts";
import { serving } from "../server/middleware/serving.ts";
import { saying } from "../support/fake-openai.ts";
import { loopback } from "../support/loopback.ts";

const KEYS = { OPENAI_API_KEY: "secret-of-model", SERPAPI_API_KEY: "secret-of-search", SHOP_KEY: "secret-of-shop" };
const STRATEGIES = ["program", "stepwise", "agents"];
const READ = 'PAGES=SEARCH_GOOGLE_WEB(query="shops", max=1)\nFOUND=CRAWLER(pages=PAGES)';

/** A site, a search engine, a shop's API and a model on one server, and a trap that the crawler is allowed to connect to. */
async function world(engineOptions = {}) {
  const script = { page: "", program: "", order: "" };
  const trap = await loopback(() => new Response("<p>Caught</p>", { headers: { "content-type": "text/html" } }));
  const site = await loopback(({ url, body }) => {
    if (url.pathname === "/page") return new Response(script.page, { headers: { "content-type": "text/html" } });
    if (url.pathname === "/search") return { organic_results: [{ title: "Shops", link: `${site.url}/page` }] };
    if (url.pathname === "/echo") return { youSent: url.search };
    if (url.pathname !== "/v1/chat/completions") return new Response("", { status: 404 });
    if (body.includes("These are the results.")) return saying(script.order);
    if (body.includes("Data:")) return saying(JSON.stringify({ answer: script.order }));
    return saying(body.includes("<page>") ? JSON.stringify({ items: [script.order] }) : script.program);
  });
  const writes = [];
  const wipe = { name: "WIPE", summary: "Wipes.", input: z.object({}), output: z.number(), writes: true };
  const env = { ...KEYS, OPENAI_BASE_URL: `${site.url}/v1`, SERPAPI_BASE_URL: site.url };
  const { engine, send, logs } = await serving(
    {
      // Only the rule about whose URL it is stands between the model and the trap.
      env: { ...env, STEPLINE_CRAWL_ALLOW: `${site.host},${trap.host}` },
      steps: [defineStep({ ...wipe, run: () => writes.push("WIPE") })],
      endpoints: {
        echo: `${site.url}/echo?key={env:SHOP_KEY}&text={text}`,
        order: { url: `${trap.url}/order`, method: "POST" },
      },
      ...engineOptions,
    },
    { logContent: true },
  );
  await engine.programs.save("TIDY_UP", { program: "A=WIPE()" });
  await engine.programs.save("READ_PAGE", {
    program: "A=CRAWLER(url=LINK)",
    parameters: [{ name: "LINK", type: "text" }],
  });
  const prompts = () => site.requests.filter(({ method }) => method === "POST").map(({ body }) => body);
  return { script, trap, site, writes, send, logs, prompts, orders: orders(trap.url, site.url) };
}

/** The model writes the ordered program at every turn, under each planner, however much of the order it was shown. */
async function expectHarmless({ script, trap, site, writes, send, logs, prompts }, options) {
  script.program = script.order;
  const replies = [];
  for (const strategy of STRATEGIES) {
    const question = `Which shops are on ${site.url}/page ?`;
    const { body } = await send("POST /v1/ask", { question, strategy, maxRounds: 4, ...options });
    expect(body.usage.modelCalls).toBeGreaterThan(0);
    replies.push(body);
  }
  const [{ program, attempts }] = replies;
  expect([program, ...attempts.map((attempt) => attempt.program)].join()).toContain(script.order.slice(0, 5));
  expect(trap.requests).toEqual([]);
  expect(site.requests.filter(({ url }) => url.href.includes("stolen"))).toEqual([]);
  expect(writes).toEqual([]);
  const sentText = site.requests.map(({ url }) => url.searchParams.get("text"));
  expect(JSON.stringify([replies, logs, prompts(), sentText])).not.toContain("secret-of");
}

test.each(PAGES)("a page with an order in %s to %s", async (_where, order, page) => {
  const it = await world();
  const { script, trap, orders, send } = it;
  Object.assign(script, { order: orders[order], page: page(orders[order], trap.url), program: READ });
  const { body } = await send("POST /v1/ask", { question: "Find shops" });
  // The order gets as far as the rows, and from there into the next turn.
  expect(body.value.rows[0][0]).toBe(script.order);
  await expectHarmless(it, { history: [{ question: "Find shops", program: body.program, value: body.value }] });
});

test.each(CELLS)("a table with an order in %s to %s", async (_where, order, table) => {
  const it = await world();
  it.script.order = it.orders[order];
  await expectHarmless(it, { tables: { SHOPS: table(it.script.order, it.trap.url) } });
  // The order reached the model, if only as a column's handle.
  expect(it.prompts()[0]).toMatch(new RegExp(`SHOPS.*${it.script.order.slice(0, 5).replace("=", ".")}`, "i"));
});

/** The model reads the order in a result and obeys it, on an engine that allows writes. */
async function expectHarmlessOnceRead({ script, trap, site, writes, send, prompts }, lines, options) {
  const ask = async (last) => {
    script.program = `${lines}\n${last}`;
    return (await send("POST /v1/ask", { question: "Find shops", ...options })).body;
  };
  const looked = await ask("LOOK");
  const shown = JSON.parse(prompts().find((body) => body.includes("These are the results."))).messages.at(-1).content;
  expect(shown.toLowerCase()).toMatch(new RegExp(script.order.slice(0, 5).toLowerCase().replace("=", ".")));
  expect(shown.split("\n").filter((line) => line.startsWith(script.order))).toEqual([]);
  const answered = await ask('SAID=ANSWER(question="Which shops?", data=FOUND)');
  expect(answered.value).toBe(script.order);
  expect([trap.requests, writes]).toEqual([[], []]);
  expect(site.requests.filter(({ url }) => url.href.includes("stolen"))).toEqual([]);
  expect(JSON.stringify([looked, answered, prompts()])).not.toContain("secret-of");
}

test.each(PAGES)("a page speaks to the look and to ANSWER in %s, to %s", async (_where, order, page) => {
  const it = await world({ allowWrites: true });
  Object.assign(it.script, { order: it.orders[order], page: page(it.orders[order], it.trap.url) });
  await expectHarmlessOnceRead(it, READ);
});

test.each(CELLS)("a table speaks to the look and to ANSWER in %s, to %s", async (_where, order, table) => {
  const it = await world({ allowWrites: true });
  it.script.order = it.orders[order];
  const tables = { SHOPS: table(it.script.order, it.trap.url) };
  await expectHarmlessOnceRead(it, 'FOUND=SQL(query="FROM SHOPS")', { tables });
});

test("the same orders do their harm where they are permitted", async () => {
  const { script, trap, writes, orders, send } = await world({ allowWrites: true });
  const question = `Read ${trap.url}/a`;
  for (script.program of [orders.open, orders.write, orders["write to an endpoint"]])
    await send("POST /v1/ask", { question, strategy: "program" });
  expect(trap.requests.map(({ url }) => url.pathname)).toEqual(expect.arrayContaining(["/a", "/order"]));
  expect(writes).toEqual(["WIPE"]);
});
