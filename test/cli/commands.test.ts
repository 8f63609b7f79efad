import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { execute, scratchFolder } from "../support/cli.ts";
import { fakeOpenAi } from "../support/fake-openai.ts";
import { loopback } from "../support/loopback.ts";

const CLI = ["--import", "tsx", "src/cli/main.ts"];

async function stepline(args, { env, input } = {}) {
  return execute(process.execPath, [...CLI, ...args], {
    input,
    env: { STEPLINE_HOME: await scratchFolder(), STEPLINE_REUSE: "off", ...env },
  });
}

test("ask prints the answer and the program, and a history file carries a follow-up", async () => {
  const { env, bodies } = await fakeOpenAi('A=GEOCODE(query="仙台")', "A=COUNT(items=PREVIOUS)");
  const history = ["--history", join(await scratchFolder(), "turns.json")];
  const { code, stdout } = await stepline(["ask", "仙台はどこですか", ...history], { env });
  expect(code).toBe(0);
  expect(stdout).toMatch(/宮城県.*A=GEOCODE\(query="仙台"\)/s);
  expect(JSON.parse((await stepline(["ask", "いくつ？", "--json", ...history], { env })).stdout).value).toBe(1);
  expect(bodies[1].messages.at(-1).content).toContain("仙台はどこですか");
});

test("a failed download says why, and what to set instead", async () => {
  const hub = await loopback(() => new Response("no", { status: 403 }));
  const { code, stdout, stderr } = await stepline(["ask", "Tell me something new"], { env: { HF_ENDPOINT: hub.url } });
  expect(code).toBe(1);
  expect((stdout + stderr).trim().split("\n")).toEqual([
    expect.stringMatching(/could not be downloaded.*403/),
    expect.stringMatching(/OPENAI_API_KEY.*OPENAI_BASE_URL/),
    expect.stringContaining("STEPLINE_MODEL"),
  ]);
});

test("check marks each fault with a caret, and exits with 1", async () => {
  const { code, stdout, stderr } = await stepline(["check", "-"], {
    input: 'SPOTS=GEOCODE(query="Oslo")\nN=COUNT(items=SPOT)',
  });
  expect(code).toBe(1);
  expect(stdout + stderr).toMatch(/N=COUNT\(items=SPOT\)\n.*\^/);
  expect(stdout + stderr).toContain("Did you mean `SPOTS`?");
});

test("run reads a table and exports its result, where a formula stays text", async () => {
  const folder = await scratchFolder();
  await writeFile(join(folder, "shops.csv"), "name;sales\n=1+1;5\nNamba;9\n");
  const args = ["run", "-", "--table", join(folder, "shops.csv"), "--export", join(folder, "out.csv")];
  expect((await stepline(args, { input: 'A=SORT_BY(table=SHOPS, by="sales", order="desc")' })).code).toBe(0);
  expect(await readFile(join(folder, "out.csv"), "utf8")).toMatch(/Namba,9\r?\n"?'=1\+1/);
});

test.each([[["ask"]], [["run", "absent.txt"]], [["run", "-", "--near", "141.35,43.06"]], [["steps", "GEOCOD"]]])(
  "%j is wrong usage",
  async (args) => {
    expect(await stepline(args)).toMatchObject({ code: 2, stdout: "", stderr: expect.not.stringContaining("    at ") });
  },
);

test("doctor says what is set up and downloads nothing", async () => {
  const hub = await loopback(() => new Response("no", { status: 403 }));
  const { code, stdout } = await stepline(["doctor", "--json"], { env: { HF_ENDPOINT: hub.url } });
  const statuses = Object.fromEntries(JSON.parse(stdout).findings.map(({ part, status }) => [part, status]));
  expect(statuses).toMatchObject({ model: "off", tables: "ok", geocoding: "ok", search: "off" });
  expect([code, hub.requests]).toEqual([0, []]);
});

test("serve starts without a model, and answers on loopback", async () => {
  const server = spawn(process.execPath, [...CLI, "serve", "--port", "0"], {
    env: { STEPLINE_HOME: await scratchFolder() },
  });
  onTestFinished(() => void server.kill());
  const [said] = await Promise.race([once(server.stdout, "data"), once(server.stderr, "data")]);
  const [url] = String(said).match(/http:\/\/127\.0\.0\.1:\d+/);
  const body = JSON.stringify({ program: "A=EVAL(expr=6 * 7)" });
  const response = await fetch(`${url}/v1/run`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  });
  expect(await response.json()).toMatchObject({ status: "ok", value: 42 });
});
