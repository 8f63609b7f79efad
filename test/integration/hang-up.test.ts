import { writeFile } from "node:fs/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { untilAborted } from "../../src/config/until-aborted.ts";
import { defineConnector } from "../../src/index.ts";
import { Workspace } from "../../src/tables/sql/workspace.ts";
import { listening, ONE, serving } from "../server/middleware/serving.ts";
import { loopback } from "../support/loopback.ts";

const SOON = { timeout: 30_000 };

describe.each(["application/json", "text/event-stream"])("a caller of %s that hangs up", (accept) => {
  async function hangUp(options, line, body, work) {
    const { app, logs } = await serving(options, { concurrency: 1 });
    const [{ send }, caller] = [await listening(app), new AbortController()];
    const reply = send(line, body, { accept, signal: caller.signal });
    await expect.poll(() => work.began, SOON).toBe(true);
    caller.abort();
    await expect(reply).rejects.toThrow("aborted");
    await expect.poll(() => work.ended, SOON).toBe(true);
    expect((await send("POST /v1/run", ONE)).status).toBe(200);
    expect(logs[0].status).toBe(499);
  }
  async function silentService() {
    const work = {};
    const { url } = await loopback((_, response) => {
      work.began = true;
      response.on("close", () => Object.assign(work, { ended: true }));
    });
    return { url, work };
  }

  test("closes the connection to the model", async () => {
    const { url, work } = await silentService();
    await hangUp({ env: { OPENAI_BASE_URL: url } }, "POST /v1/ask", { question: "One?" }, work);
  });

  test("closes the connection to a provider", async () => {
    const { url, work } = await silentService();
    const program = 'A=SEARCH_GOOGLE_WEB(query="tea")';
    await hangUp({ env: { SEARXNG_BASE_URL: url } }, "POST /v1/run", { program }, work);
  });

  test("cancels a source's query", async () => {
    const work = {};
    const slow = defineConnector({
      listSchemas: () => ["main"],
      listTables: () => ["t"],
      getMetadata: () => ({ columns: [{ name: "n", type: "number" }] }),
      getSplits: () => [0],
      getRows(_, { signal }) {
        work.began = true;
        return new Promise(() => signal.addEventListener("abort", () => Object.assign(work, { ended: true })));
      },
    });
    await hangUp(
      { sources: { slow } },
      "POST /v1/run",
      { program: 'A=SQL(source="slow", query="SELECT n FROM t")' },
      work,
    );
  });
});

test("an abort ends DuckDB's scan of an uploaded file", async () => {
  const [workspace, caller] = [new Workspace(), new AbortController()];
  onTestFinished(() => workspace.close());
  const session = workspace.open();
  const file = await session.temporaryFile("csv");
  await writeFile(file, "n\n1\n");
  const endless = "SELECT sum(hash(range)) AS n FROM range(10000000000000)";
  const reading = untilAborted(session, caller.signal, () => session.scanFile(file, endless));
  setTimeout(() => caller.abort(), 200);
  await expect(reading).rejects.toMatchObject({ name: "AbortError" });
});
