import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { listening, ONE, sender, serving } from "../server/middleware/serving.ts";
import { scratchFolder, steplineIn } from "../support/cli.ts";
import { fakeOpenAi, saying } from "../support/fake-openai.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { startPostgres } from "./support/postgres.ts";

const SOON = { timeout: 60_000 };
const ASK = { question: "One?" };

async function startServe(flags, env = {}) {
  const args = ["--import", "tsx", "src/cli/main.ts", "serve", "--port", "0", ...flags];
  const child = spawn(process.execPath, args, { env: { STEPLINE_HOME: await scratchFolder(), ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  const exited = once(child, "close");
  const [line] = await Promise.race([once(child.stdout, "data"), exited.then(() => Promise.reject(new Error(errors)))]);
  const url = `http://127.0.0.1:${/:(\d+)/.exec(line)[1]}`;
  const logs = () =>
    errors
      .trim()
      .split("\n")
      .map((entry) => JSON.parse(entry));
  return { child, exited, url, logs, send: sender((path, init) => fetch(url + path, init)) };
}

describe("stepline serve", () => {
  test("refuses to listen beyond loopback without keys, and a keys file that holds none", async () => {
    const folder = await scratchFolder();
    const serve = (...flags) =>
      steplineIn(folder, ["serve", "--port", "0", ...flags], { env: { STEPLINE_HOME: folder } });
    expect(await serve("--host", "0.0.0.0")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--allow-keyless"),
    });
    await writeFile(join(folder, "keys.json"), "[]");
    expect(await serve("--keys", "keys.json")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("at least one"),
    });
  });

  test("checks keys and Host, and on SIGTERM finishes the run in flight", async () => {
    let answer;
    const model = await fakeOpenAi(() => new Promise((resolve) => (answer = () => resolve(saying(ONE.program)))));
    const file = join(await scratchFolder(), "keys.json");
    await writeFile(file, JSON.stringify([{ name: "app", key: "listed", limits: { requests: { month: 0 } } }]));
    const { child, exited, url, logs, send } = await startServe(["--keys", file], {
      ...model.env,
      STEPLINE_API_KEYS: "a, b",
    });
    const statusWith = async (key) => (await send("POST /v1/run", ONE, { key })).status;
    expect([await statusWith("b"), await statusWith("c"), await statusWith("listed")]).toEqual([200, 401, 429]);
    const [rebound] = await once(get(`${url}/healthz`, { headers: { host: "site.example" } }), "response");
    expect(rebound.resume().statusCode).toBe(403);

    const asking = send("POST /v1/ask", ASK, { key: "a" });
    await expect.poll(() => answer, SOON).toBeDefined();
    child.kill("SIGTERM");
    await expect.poll(async () => (await send("GET /readyz")).status, SOON).toBe(503);
    answer();
    expect((await asking).body.value).toBe(1);
    expect(await exited).toEqual([0, null]);
    expect(logs().slice(-2)).toMatchObject([{ event: "shutdown" }, { route: "/v1/ask", status: 200 }]);
  });

  test("cancels a run that outlasts --shutdown-timeout", async () => {
    const model = await fakeOpenAi(() => undefined);
    const { child, exited, logs, send } = await startServe(["--shutdown-timeout", "0"], model.env);
    const asking = send("POST /v1/ask", ASK);
    await expect.poll(() => model.bodies.length, SOON).toBe(1);
    child.kill("SIGTERM");
    await expect(asking).rejects.toThrow();
    expect(await exited).toEqual([0, null]);
    expect(logs().at(-1).status).toBe(499);
  });
});

describe("with PostgreSQL", () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres?.stop());

  async function twoServers(name, limits) {
    const options = { store: await postgres.createDatabase(name), model: scriptedModel(ONE.program) };
    const apiKeys = [{ name: "app", key: "k", limits }, "free"];
    return [await serving(options, { apiKeys }), await serving(options, { apiKeys })];
  }

  test("two servers admit exactly one limit's worth of a burst", async () => {
    const servers = await twoServers("rates", { requests: { month: 25 } });
    const replies = await Promise.all(
      Array.from({ length: 80 }, (_, n) => servers[n % 2].send("POST /v1/run", ONE, { key: "k" })),
    );
    expect([200, 429].map((status) => replies.filter((reply) => reply.status === status).length)).toEqual([25, 55]);
  });

  test("a hang-up cancels the query in the database", async () => {
    const { send } = await listening((await serving({ sources: { db: postgres.url } })).app);
    const caller = new AbortController();
    const program = 'A=SQL(source="db", query="SELECT pg_sleep(100) AS slept")';
    const reply = send("POST /v1/run", { program }, { signal: caller.signal });
    const sleepers = async () =>
      (await postgres.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")).length;
    await expect.poll(sleepers, SOON).toBe(1);
    caller.abort();
    await expect(reply).rejects.toThrow("aborted");
    await expect.poll(sleepers, { timeout: 10_000 }).toBe(0);
  });

  test("a cap is shared, is not lifted while the store is away, and survives its crash", async () => {
    const [one, two] = await twoServers("caps", { modelCalls: { month: 2 } });
    const ask = async ({ send }, key = "k") => (await send("POST /v1/ask", ASK, { key })).status;
    expect(await ask(one)).toBe(200);
    await postgres.kill();
    expect([await ask(two), await ask(two, "free"), (await two.send("GET /readyz")).status]).toEqual([503, 200, 503]);
    await postgres.start();
    expect([await ask(two), await ask(one), await ask(two)]).toEqual([200, 429, 429]);
    await expect.poll(async () => (await two.send("GET /readyz")).status, SOON).toBe(200);
  });
});
