import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sampleTriggered } from "../../src/cli/sample-triggers.ts";
import { createClient, watchSuggestions } from "../../src/client/index.ts";
import { configure } from "../../src/config.ts";
import { assembleEngine } from "../../src/engine/index.ts";
import { defineStep, z } from "../../src/index.ts";
import { createApp } from "../../src/server/index.ts";
import { testEngine } from "../support/engine.ts";
import { loopback } from "../support/loopback.ts";
import { scriptedModel } from "../support/scripted-model.ts";

vi.setConfig({ testTimeout: 60_000 });

const north = (metres) => ({ lat: 35 + metres / 111_195, lng: 135.77 });
const program = 'A=RESULT(var="hello")';
const names = ({ suggestions }) => suggestions.map(({ name }) => name);

/** How many suggestions each check of a walk gives. */
async function counts(triggers, checks) {
  const engine = await testEngine();
  await engine.programs.save("TIP", { program, triggers });
  const all = [];
  let state;
  for (const check of checks) {
    const reply = await engine.suggest({ location: north(0), ...check, state });
    state = reply.state;
    all.push(reply.suggestions.length);
  }
  return all;
}

test("hours fire once in each opening, on the place's clock and through midnight", async () => {
  const times = ["01T21:59", "01T22:00", "02T01:00", "02T02:00", "02T23:00"];
  const checks = times.map((time) => ({ now: `2027-04-${time}+09:00`, timezone: "America/New_York" }));
  expect(await counts([{ hours: "22:00-02:00" }], checks)).toEqual([0, 1, 0, 0, 1]);
});

test("jitter at a boundary fires once, and leaving for real rearms", async () => {
  const checks = [260, 195, 230, 190, 260, 199, 400, 100].map((metres) => ({ location: north(metres) }));
  expect(await counts([{ near: { ...north(0), radiusM: 200 } }], checks)).toEqual([0, 1, 0, 0, 0, 0, 0, 1]);
});

test("distance counts from the last firing", async () => {
  const checks = [0, 200, 290, 310, 500, 620].map((metres) => ({ location: north(metres) }));
  expect(await counts([{ movedM: 300 }], checks)).toEqual([1, 0, 0, 1, 0, 1]);
});

test("a trigger is refused with unreadable hours, a missing argument or a step that writes, on any server", async () => {
  const run = vi.fn(() => "sent");
  const send = (writes) => [
    defineStep({ name: "SEND", summary: "Sends.", input: z.object({}), output: z.string(), writes, run }),
  ];
  const store = join(mkdtempSync(join(tmpdir(), "stepline-")), "store.db");
  const [lax, strict] = [
    await testEngine({ store, steps: send(false) }),
    await testEngine({ store, steps: send(true) }),
  ];
  const triggers = [{ movedM: 10 }];
  const { save } = strict.programs;
  await expect(save("A", { program, triggers: [{ hours: "when hungry" }] })).rejects.toThrow("cannot read");
  await expect(save("A", { program, triggers, parameters: [{ name: "X", type: "text" }] })).rejects.toThrow("default");
  await expect(save("A", { program: "A=SEND()", triggers })).rejects.toThrow("SEND writes");
  await lax.programs.save("A", { program: "A=SEND()", triggers });
  const reply = await strict.suggest({ location: north(0) });
  expect(reply).toMatchObject({ suggestions: [], warnings: [{ code: "trigger_skipped" }] });
  expect(run).not.toHaveBeenCalled();
});

test("state holds on another engine of the store, and is refused when changed, foreign or too long", async () => {
  const store = join(mkdtempSync(join(tmpdir(), "stepline-")), "store.db");
  const first = await testEngine({ store });
  await first.programs.save("TIP", { program, triggers: [{ movedM: 100 }] });
  const location = north(0);
  const { state } = await first.suggest({ location });
  await first.close();
  const second = await testEngine({ store });
  expect(await second.suggest({ location, state })).toEqual({ suggestions: [], state });
  for (const bad of [`${state[0] === "A" ? "B" : "A"}${state.slice(1)}`, `${state}!`, "e30", "A".repeat(70_000)])
    await expect(second.suggest({ location, state: bad })).rejects.toThrow("state:");
  await expect((await testEngine()).suggest({ location, state })).rejects.toThrow("state:");
});

test("over HTTP, a key gets only programs that it may see, and pays for them", async () => {
  const paid = defineStep({
    name: "PAID",
    summary: "Calls outside.",
    input: z.object({}),
    output: z.string(),
    run: (_, context) => context.countProviderCall() ?? "paid",
  });
  const { host } = await loopback(() => ({}));
  const engine = await testEngine({ steps: [paid], sources: { hr: `postgres://${host}/unused` } });
  const triggers = [{ movedM: 100 }];
  await engine.programs.save("OPEN", { program: "A=PAID()", triggers });
  await engine.programs.save("HIDDEN", { program: 'A=SQL(query="SELECT 1", source="hr", only_if=False)', triggers });
  const app = createApp(engine, { apiKeys: [{ name: "app", key: "k", limits: { providerCalls: { month: 1 } } }] });
  const client = createClient({ url: "", apiKey: "k", fetch: async (url, init) => app.request(url, init) });
  await expect(client.suggest({ state: "forged" })).rejects.toMatchObject({ status: 400 });
  const reply = await client.suggest({ location: north(0) });
  expect([names(reply), reply.warnings]).toEqual([["OPEN"], undefined]);
  await expect(client.suggest({ location: north(0) })).rejects.toMatchObject({ code: "spending_cap" });
});

test.each([
  ["max-age=600", 1, 1],
  ["no-cache", 2, 1],
  ["no-store", 2, 2],
])("a stop read ahead under %s costs %i downloads and %i extractions in all", async (terms, downloads, extractions) => {
  const headers = { "content-type": "text/html", "cache-control": terms };
  const site = await loopback(({ url }) =>
    url.pathname === "/Uji"
      ? new Response("<p>Uji is known for matcha.</p>", { headers })
      : new Response("", { status: 404 }),
  );
  const model = scriptedModel('{"items":["matcha"]}');
  const engine = await testEngine({ model, env: { STEPLINE_CRAWL_ALLOW: site.host } });
  await engine.programs.save("FOODS", {
    program: `A=CRAWLER(url="${site.url}/Uji", query="specialities of {TOWN}")\nB=SELECT_COLUMN(table=A, columns=["name"])`,
    parameters: [{ name: "TOWN", type: "text" }],
    triggers: [{ ahead: true }],
  });
  const stops = [{ name: "Uji", lat: 34.89, lng: 135.8 }];
  const { state, ...rest } = await engine.suggest({ stops });
  expect(rest).toEqual({ suggestions: [] });
  await engine.suggest({ stops, state });
  expect((await engine.programs.run("FOODS", { arguments: { town: "Uji" } })).answer).toContain("matcha");
  expect(site.requests.filter(({ url }) => url.pathname === "/Uji")).toHaveLength(downloads);
  expect(model.requests).toHaveLength(extractions);
});

test("the sample suggests lunch, a closing sight and a story with no model", async () => {
  const parts = await configure({ env: {}, places: [{ path: "samples/kyoto.csv" }] }, { embedded: false });
  const engine = assembleEngine({ ...parts, extraTriggered: sampleTriggered });
  onTestFinished(() => engine.close());
  const said = async (time, language) => {
    const reply = await engine.suggest({
      location: { lat: 34.995, lng: 135.7848 },
      now: `2027-04-01T${time}+09:00`,
      language,
    });
    return Object.fromEntries(reply.suggestions.map(({ name, result }) => [name, result.answer]));
  };
  const all = [await said("12:00"), await said("16:40"), await said("16:40", "ja")];
  expect(all).toMatchObject([
    { LUNCH_NEARBY: expect.stringContaining("Udon"), PLACE_STORY: expect.stringContaining("without nails") },
    { CLOSING_SOON: expect.stringMatching(/closes at 17:/) },
    { CLOSING_SOON: expect.stringContaining("までです"), PLACE_STORY: expect.stringContaining("778年") },
  ]);
});

test("the watcher passes over a rough fix, shows a thing once, and lets go of the position", async () => {
  vi.useFakeTimers();
  const geolocation = { watchPosition: vi.fn(() => 7), clearWatch: vi.fn() };
  vi.stubGlobal("navigator", { geolocation });
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const suggest = vi.fn(async () => ({
    state: "s",
    suggestions: [{ name: "A", result: { status: "ok", answer: "Hi" } }],
  }));
  const onSuggestion = vi.fn();
  const watch = watchSuggestions({ suggest }, { onSuggestion });
  for (const [metres, accuracy] of [
    [0, 10],
    [300, 500],
    [100, 10],
  ]) {
    geolocation.watchPosition.mock.calls[0][0]({
      coords: { latitude: north(metres).lat, longitude: 135.77, accuracy },
    });
    await vi.advanceTimersByTimeAsync(6_000);
  }
  watch.stop();
  await vi.advanceTimersByTimeAsync(120_000);
  expect(suggest.mock.calls.map(([{ location, state }]) => [location, state])).toEqual([
    [north(0), undefined],
    [north(100), "s"],
  ]);
  expect(onSuggestion).toHaveBeenCalledOnce();
  expect(geolocation.clearWatch).toHaveBeenCalledWith(7);
});
