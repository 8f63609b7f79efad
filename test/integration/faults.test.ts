import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { DEFAULT_LIMITS } from "../../src/runtime/limits.ts";
import { KEY, OUTSIDE } from "../robustness/outside.ts";
import { serving } from "../server/middleware/serving.ts";
import { loopback } from "../support/loopback.ts";

// Retries do not wait, and the clock is moved on by the server that fails.
vi.mock("node:timers/promises", async (original) => ({ ...(await original()), setTimeout: async () => {} }));
beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], shouldAdvanceTime: true }));
afterEach(() => void vi.useRealTimers());

/** Shorter than any provider's own timeout. */
const DEADLINE_MS = 9_000;
const LONGEST_INTERVAL_MS = 1_100;

const complaint = (status) => (_, __, key) => Response.json({ message: `No luck for ${key}` }, { status });
const FAULTS = {
  hang: () => void vi.advanceTimersByTime(DEADLINE_MS),
  reset: (response) => void response.socket.resetAndDestroy(),
  async "a cut-off body"(response, good) {
    const body = await good.text();
    response.writeHead(200, Object.fromEntries(good.headers));
    response.write(body.slice(0, body.length / 2), () => response.destroy());
  },
  garbage: (_, __, key) =>
    new Response(`\0\uffff{]${key}`, { headers: { "content-type": "application/octet-stream" } }),
  429: complaint(429),
  500: complaint(500),
};

describe.each(OUTSIDE)("%s", (name, optionsFor, program, goodReply) => {
  test.each(Object.keys(FAULTS))("%s fails the run, and the next request works", async (fault) => {
    let [isFaulty, open] = [true, 0];
    const server = await loopback(({ url, body }, response) => {
      if (url.pathname === "/robots.txt") return new Response("", { status: 404 });
      open++;
      response.once("close", () => open--);
      vi.advanceTimersByTime(LONGEST_INTERVAL_MS);
      const reply = goodReply(url, body);
      const good = reply instanceof Response ? reply : Response.json(reply);
      // A query that is being cancelled is not waited for.
      return isFaulty && !url.pathname.endsWith("/cancel") ? FAULTS[fault](response, good, key) : good;
    });
    const options = optionsFor(server);
    const key = JSON.stringify(options).includes(KEY) ? KEY : "you";
    const { send, logs } = await serving({ ...options, limits: { deadlineMs: DEADLINE_MS } }, { logContent: true });
    const request = () =>
      program
        ? send("POST /v1/run", { program, variables: { SERVER: server.url } })
        : send("POST /v1/ask", { question: "One?" });

    const failed = await request();
    const expected = fault === "hang" ? [504, "deadline_exceeded"] : [502, "provider_failed"];
    expect([failed.status, failed.body.error?.code], failed.body.answer).toEqual(expected);
    expect(server.requests.length).toBeGreaterThan(0);
    // Runs share the reading of a sheet's description, so its own time limit ends it.
    if (name === "Google Sheets") vi.advanceTimersByTime(DEFAULT_LIMITS.queryMs);
    await expect.poll(() => open, { timeout: 5_000, interval: 5 }).toBe(0);
    expect(failed.text + JSON.stringify(logs)).not.toContain(KEY);

    isFaulty = false;
    const { body } = await request();
    expect(body.status, body.answer).toBe("ok");
  });
});
