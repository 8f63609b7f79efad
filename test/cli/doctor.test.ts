import { readdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { commandsIn } from "../support/cli-here.ts";
import { fakeServer } from "../support/fake-openai.ts";
import { loopback } from "../support/loopback.ts";

test("doctor names the model that answers, and lists what its server has", async () => {
  const { env } = await fakeServer([{ id: "qwen" }, { id: "nomic-embed-text" }], "OK");
  const { findings } = JSON.parse((await commandsIn(await scratchFolder(), env)("doctor", "--json")).stdout);
  expect(findings.slice(0, 2)).toMatchObject([
    { part: "model", status: "ok", detail: "qwen" },
    { part: "models", status: "ok", detail: "nomic-embed-text, qwen" },
  ]);
});

test("doctor lists MCP servers, endpoints and the store, and calls or creates none of them", async () => {
  const [folder, api] = [await scratchFolder(), await loopback(() => ({}))];
  const shop = `shop="${process.execPath}" "${resolve("test/support/shop-server.mjs")}"`;
  const stepline = commandsIn(folder);
  const doctor = async (...flags) => JSON.parse((await stepline("doctor", "--json", ...flags)).stdout).findings;
  const endpoint = ["--endpoint", `order=POST ${api.url}/orders?token=hush-hush`];

  const findings = await doctor("--mcp", shop, ...endpoint);
  expect(findings.slice(-3)).toEqual([
    { part: "mcp", status: "ok", detail: "shop: 5 tools, 1 writing" },
    { part: "endpoint", status: "ok", detail: "order: well formed, not called" },
    { part: "store", status: "ok", detail: `${join(folder, "store.db")}: 0 saved programs` },
  ]);
  expect([api.requests, await readdir(folder)]).toEqual([[], []]);

  await writeFile("count.txt", "A=COUNT(items=SHOPS)");
  await writeFile("shops.csv", "name\nKiosk\n");
  await stepline("programs", "save", "SHOP_COUNT", "count.txt", "--table", "SHOPS=shops.csv");
  expect((await doctor()).slice(-3)).toMatchObject([
    { part: "mcp", status: "off" },
    { part: "endpoint", status: "off" },
    { detail: expect.stringMatching(/: 1 saved program$/), advice: expect.stringMatching(/^SHOP_COUNT cannot.*SHOPS/) },
  ]);
});
