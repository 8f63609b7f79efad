import { readdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Workspace } from "../../src/tables/sql/workspace.ts";
import { scratchFolder, steplineIn } from "../support/cli.ts";
import { testEngine } from "../support/engine.ts";
import { delta, fakeOpenAi, stream } from "../support/fake-openai.ts";
import { loopback } from "../support/loopback.ts";
import { scriptedModel } from "../support/scripted-model.ts";

test("the command line answers a known shape with no download and no file written", async () => {
  const [home, hub] = [await scratchFolder(), await loopback(() => new Response("", { status: 404 }))];
  const env = { STEPLINE_HOME: home, HF_ENDPOINT: hub.url };
  const { code, stdout } = await steplineIn(home, ["ask", "仙台はどこですか"], { env });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/仙台市.*宮城県/)]);
  expect([hub.requests, await readdir(home)]).toEqual([[], []]);
});

test("DuckDB is started while the model thinks, not for a reused question, and its failure harms nothing", async () => {
  const warm = vi.spyOn(Workspace.prototype, "warm").mockRejectedValue(new Error("No DuckDB."));
  onTestFinished(() => warm.mockRestore());
  const model = scriptedModel(() =>
    vi.waitFor(() => expect(warm).toHaveBeenCalled(), 5_000).then(() => "A=EVAL(expr=6)"),
  );
  const engine = await testEngine({ model, env: { STEPLINE_REUSE: "examples" } });
  expect((await engine.ask("Where is Sendai?")).strategy).toBe("reuse");
  await sleep(100);
  expect(warm).not.toHaveBeenCalled();
  expect(await engine.ask("Half a dozen")).toMatchObject({ status: "ok", value: 6 });
});

test("every prompt opens alike, whoever asks what, and a server's cache hits are reported", async () => {
  const usage = { prompt_tokens: 2_000, completion_tokens: 9, prompt_tokens_details: { cached_tokens: 1_536 } };
  const server = await fakeOpenAi(() =>
    stream(delta({ content: "A=EVAL(expr=6)" }), delta({}, "stop"), { choices: [], usage }),
  );
  const engine = await testEngine({ env: server.env });
  await engine.examples.upsert({ question: "Half a dozen eggs", program: "A=EVAL(expr=6)", namespace: "farm" });
  const callers = [
    { location: { lat: 1, lng: 2 }, now: "2031-01-01T00:00:00Z", timezone: "Asia/Tokyo", language: "ja" },
    { namespace: "farm", instructions: "Be brief.", variables: { N: 1 } },
    { tables: { EGGS: { header: ["size"], rows: [["L"]] } }, history: [{ question: "And before?", value: 1 }] },
  ];
  for (const options of callers) {
    const result = await engine.ask("Half a dozen", { strategy: "program", ...options });
    expect(result.usage).toMatchObject({ modelCalls: 1, inputTokens: 2_000, cachedTokens: 1_536 });
  }
  await (await testEngine({ env: server.env })).ask("半ダースは？", { strategy: "program" });
  const openings = server.bodies.map(({ messages }) => messages[0]);
  expect(openings[0]).toMatchObject({ role: "system", content: expect.stringContaining("GEOCODE") });
  expect(openings).toEqual(Array(4).fill(openings[0]));
});
