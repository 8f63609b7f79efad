// Questions along a walk, cold and after looking ahead, with simulated delays: npx tsx bench/look-ahead.ts
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createEngine, type Engine, type Model } from "../src/index.ts";
import { median, timed } from "./timing.ts";

// The delays of bench/peers.
const [SERVICE_MS, FIRST_TOKEN_MS, TOKEN_MS] = [300, 500, 20];
const CHECKS = 1_000;
const WALK = [
  { name: "Kiyomizu-dera", lat: 34.9949, lng: 135.785 },
  { name: "Kodai-ji", lat: 35.0008, lng: 135.7811 },
  { name: "Yasaka Shrine", lat: 35.0037, lng: 135.7785 },
];
const ITEMS = Array.from({ length: 12 }, (_, index) => `Local speciality ${index + 1}`);
const PROGRAM =
  'PAGES=SEARCH_GOOGLE_WEB(query="{SPOT} specialities", max=3)\nFOODS=CRAWLER(pages=PAGES, query="specialities")';

const site = createServer(async ({ url }, response) => {
  await sleep(SERVICE_MS);
  if (url === "/robots.txt") response.writeHead(404).end();
  else response.writeHead(200, { "content-type": "text/plain" }).end(ITEMS.join("\n"));
});
await once(site.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${(site.address() as AddressInfo).port}`;

let plan = "";
const model: Model = {
  name: "simulated",
  async generate({ step, onText }) {
    const text = step === "CRAWLER" ? JSON.stringify({ items: ITEMS }) : plan;
    await sleep(FIRST_TOKEN_MS + (text.length / 4) * TOKEN_MS);
    onText?.(text);
    return { text };
  },
};

async function open(): Promise<Engine> {
  // The built-in search providers keep their replies too.
  const searched = new Set<string>();
  const search = {
    name: "simulated",
    async search({ query }: { query: string }) {
      if (!searched.has(query)) await sleep(SERVICE_MS);
      searched.add(query);
      return [1, 2, 3].map((rank) => ({
        title: query,
        snippet: "",
        url: `http://${host}/${encodeURI(query)}/${rank}`,
      }));
    },
  };
  const engine = await createEngine({
    model,
    providers: { search },
    env: { STEPLINE_CRAWL_ALLOW: host, STEPLINE_REUSE: "off" },
  });
  await engine.programs.save("SPECIALITIES", {
    program: PROGRAM,
    parameters: [{ name: "SPOT", type: "text" }],
    triggers: [{ ahead: true }],
  });
  return engine;
}

const PLANS: Record<string, ((spot: string) => string) | undefined> = {
  "the saved program, called directly": undefined,
  "a model plans a call to it": (spot) => `A=SPECIALITIES(spot="${spot}")`,
  "a model asks the same pages something else": (spot) =>
    PROGRAM.replace("{SPOT}", spot).replace('"specialities"', '"local foods"'),
};

async function ask(engine: Engine, spot: string, write: ((spot: string) => string) | undefined): Promise<void> {
  plan = write?.(spot) ?? "";
  const result = await (write
    ? engine.ask(`What is ${spot} known for?`)
    : engine.programs.run("SPECIALITIES", { arguments: { spot } }));
  if (result.status !== "ok") throw new Error(result.error?.message ?? result.status);
}

const warm = await open();
let state: string | undefined;
for (const stop of WALK) ({ state } = await warm.suggest({ location: stop, stops: WALK, state }));
for (const [label, write] of Object.entries(PLANS)) {
  const cold = await open();
  const times: [number[], number[]] = [[], []];
  for (const { name } of WALK) {
    times[0].push(await timed(() => ask(cold, name, write)));
    times[1].push(await timed(() => ask(warm, name, write)));
  }
  const [before, after] = [median(times[0]), median(times[1])];
  console.log(`${label}: ${before.toFixed(0)} ms cold, ${after.toFixed(0)} ms ahead, ${(before / after).toFixed(1)}×`);
  await cold.close();
}

const triggers = [{ hours: "11:30-13:30" }, { near: { lat: 35.04, lng: 135.73, radiusM: 200 } }, { movedM: 5_000 }];
for (let index = 0; index < 5; index++)
  await warm.programs.save(`TIP${index}`, { program: "A=RESULT(var=1)", triggers });
const check = { location: WALK[0], now: "2027-04-01T09:00+09:00" };
({ state } = await warm.suggest(check));
const checks: number[] = [];
for (let index = 0; index < CHECKS; index++) checks.push(await timed(() => warm.suggest({ ...check, state })));
console.log(`a check of 15 triggers with nothing due: ${median(checks).toFixed(2)} ms`);
await warm.close();
site.close();
