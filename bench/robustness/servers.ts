import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
/** On a signal, has the server print its live heap, and the most processor time that one turn of its event loop took. */
const PROBE = `data:text/javascript,${encodeURIComponent(`
  let [last, longest] = [process.cpuUsage().user, 0];
  setInterval(() => {
    const now = process.cpuUsage().user;
    [last, longest] = [now, Math.max(longest, now - last)];
  }, 5).unref();
  process.on("SIGUSR2", () => {
    gc();
    console.log(process.memoryUsage().heapUsed, longest);
    [last, longest] = [process.cpuUsage().user, 0];
  });`)}`;

/** Starts the built `stepline serve` on loopback, with none of this machine's settings. */
export async function startServe(flags: string[], env: Record<string, string> = {}, heapMb = 1024) {
  const home = mkdtempSync(join(tmpdir(), "stepline-"));
  const node = ["--expose-gc", `--max-old-space-size=${heapMb}`, "--import", PROBE];
  const child = spawn(process.execPath, [...node, CLI, "serve", "--port=0", "--log=off", ...flags], {
    cwd: home,
    env: { STEPLINE_HOME: home, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const discard = (): void => {
    child.kill("SIGKILL");
    rmSync(home, { recursive: true, force: true });
  };
  process.once("exit", discard);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const url = /http:\S+/.exec((await lines.next()).value)?.[0];
  if (!url) throw new Error("The server did not start. Run npm run build.");
  const probe = async (): Promise<{ heapMb: number; longestTurnMs: number }> => {
    child.kill("SIGUSR2");
    const [bytes = 0, microseconds = 0] = String((await lines.next()).value)
      .split(" ")
      .map(Number);
    return { heapMb: Math.round(bytes / 2 ** 20), longestTurnMs: Math.round(microseconds / 1000) };
  };
  return {
    url,
    probe,
    heapMb: async (): Promise<number> => (await probe()).heapMb,
    /** Of the server itself, and then of each of its SQL processes. */
    residentMb(): number[] {
      const sizes = (flag: string): number[] =>
        execFileSync("sh", ["-c", `ps -o rss= ${flag} ${child.pid} || true`], { encoding: "utf8" })
          .split("\n")
          .filter(Boolean)
          .map((kb) => Math.round(Number(kb) / 1024));
      return [...sizes("-p"), ...sizes("--ppid")];
    },
    async kill(): Promise<void> {
      process.off("exit", discard);
      discard();
      await exited;
    },
  };
}

/** Stands in for the model, the search engine and the web, on loopback. */
export async function startOutside(handle: (url: URL, body: string, response: ServerResponse) => unknown) {
  const server = createServer({ keepAliveTimeout: 300_000 }, async (request, response) => {
    await handle(new URL(request.url ?? "/", url), await text(request).catch(() => ""), response);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `http://${host}`;
  return { url, env: { OPENAI_BASE_URL: `${url}/v1`, SEARXNG_BASE_URL: url, STEPLINE_CRAWL_ALLOW: host } };
}

/** Replies as a Chat Completions server does. */
export function say(response: ServerResponse, content: string, tokens = 2_000): void {
  const chunk = { choices: [{ delta: { content }, finish_reason: "stop" }], usage: { prompt_tokens: tokens } };
  response.setHeader("content-type", "text/event-stream").end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
}

export function cafePage(name: string): string {
  const list = { "@type": "ItemList", itemListElement: [{ "@type": "CafeOrCoffeeShop", name, address: "1 High St" }] };
  return `<!doctype html><script type="application/ld+json">${JSON.stringify(list)}</script><p>${name}</p>`;
}
