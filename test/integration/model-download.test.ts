import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { createEngine } from "../../src/index.ts";
import { createApp } from "../../src/server/index.ts";
import { scratchFolder } from "../support/cli.ts";

const FILE = randomBytes(6_000_000);
const PIECE = 1_000;

/** A hub that sends the first range asked for slowly, and drops the connection once `cut` has resolved. */
async function hubThatDrops(cut) {
  const hub = { drops: 0 };
  const server = createServer(async ({ method, headers }, reply) => {
    const [, from = 0, to] = /(\d+)-(\d*)/.exec(headers.range ?? "") ?? [];
    const [start, end] = [Number(from), Math.min(Number(to || Infinity), FILE.length - 1)];
    const part = FILE.subarray(start, end + 1);
    reply.writeHead(headers.range ? 206 : 200, {
      "accept-ranges": "bytes",
      "content-length": part.length,
      ...(headers.range && { "content-range": `bytes ${start}-${end}/${FILE.length}` }),
    });
    if (method === "HEAD") return reply.end();
    if (hub.drops > 0 || !headers.range) return reply.end(part);
    hub.drops++;
    // The downloader tells of its progress only while bytes keep coming.
    let sent = 0;
    const trickle = setInterval(() => {
      reply.write(part.subarray(sent, sent + PIECE));
      sent += PIECE;
    }, 50);
    await cut;
    clearInterval(trickle);
    reply.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return Object.assign(hub, { url: `http://127.0.0.1:${server.address().port}` });
}

test("a model's download is told to whoever waits for it, and ends whole after a dropped connection", async () => {
  let cut;
  const hub = await hubThatDrops(new Promise((resolve) => (cut = resolve)));
  const home = await scratchFolder();
  const env = { STEPLINE_HOME: home, HF_ENDPOINT: hub.url, STEPLINE_MODEL: "hf:maker/models/small.gguf" };
  const engine = await createEngine({ env });
  onTestFinished(() => engine.close());
  const app = createApp(engine);
  const client = createClient({ url: "http://localhost", fetch: async (url, init) => app.request(url, init) });

  const told = [];
  const onEvent = (event) => event.type === "download" && event.downloaded > 0 && told.push(event) && cut();
  // The file is no model, so the question then fails.
  await client.ask("Tell me something new", { onEvent });
  expect(hub.drops).toBe(1);
  expect(told[0].total).toBe(FILE.length);
  expect(told[0].downloaded).toBeLessThan(FILE.length);
  const [name] = await readdir(join(home, "models"));
  expect(FILE.equals(await readFile(join(home, "models", name)))).toBe(true);
  expect(engine.host.modelDownload()).toBeUndefined();
});
