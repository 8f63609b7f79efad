import { once } from "node:events";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { defineStep, z } from "../../src/index.ts";
import { Transfers } from "../../src/server/middleware/transfers.ts";
import { listening, ONE, serving } from "./middleware/serving.ts";

const MB = 2 ** 20;
const LINES = Array.from({ length: 20_000 }, (_, n) => `${n} "é😀" ${"x".repeat(1_000)}`);
const steps = [
  defineStep({ name: "LARGE", summary: "20 MB.", input: z.object({}), output: z.array(z.string()), run: () => LINES }),
];
const LARGE = { program: "A=LARGE()" };

/** Sends the head of a request, and reads nothing until it is told to. */
async function opened(url, headers) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1").pause();
  socket.on("error", () => {});
  onTestFinished(() => void socket.destroy());
  await once(socket, "connect");
  socket.write(`POST /v1/run HTTP/1.1\r\nhost: localhost\r\n${headers.join("\r\n")}\r\n\r\n`);
  return socket;
}
const replyOn = async (socket) => String((await once(socket.resume(), "data"))[0]);

test("a large Result arrives whole, as JSON and in a stream", async () => {
  const { send } = await listening((await serving({ steps })).app);
  expect((await send("POST /v1/run", LARGE)).body.value.join()).toBe(LINES.join());
  const { text } = await send("POST /v1/run", LARGE, { accept: "text/event-stream" });
  expect(JSON.parse(text.split("event: result\ndata: ")[1]).value.join()).toBe(LINES.join());
});

test.each(["application/json", "text/event-stream"])(
  "an unread reply holds its place, and loses it to a caller who waits (%s)",
  async (accept) => {
    const { app, logs } = await serving({ steps }, { concurrency: 1 });
    const { url, send } = await listening(app);
    const body = JSON.stringify(LARGE);
    const socket = await opened(url, [`content-length: ${body.length}`, `accept: ${accept}`]);
    socket.write(body);
    await once(socket, "readable");
    expect((await send("POST /v1/run", ONE)).body.value).toBe(1);
    await expect.poll(() => logs.length).toBe(2);
    expect(logs[1].queuedMs).toBeGreaterThan(1_000);
    await once(socket.resume(), "close");
    expect(socket.bytesRead).toBeLessThan(20e6);
  },
);

test("a slow sender holds no place to work, and loses its place to upload to a caller who waits", async () => {
  const { app, logs } = await serving({}, { concurrency: 1 });
  const { url, send } = await listening(app);
  (await opened(url, ["content-length: 100"])).write("{");
  const large = await opened(url, [`content-length: ${MB}`]);
  await new Promise((resolve) => large.write(" ".repeat(MB / 2), resolve));
  for (let turn = 0; turn < 5; turn++) expect((await send("POST /v1/run", ONE)).status).toBe(200);
  expect(logs.map(({ status }) => status)).not.toContain(408);
  expect((await send("POST /v1/run", { ...ONE, variables: { V: "x".repeat(MB) } })).status).toBe(200);
  expect(await replyOn(large)).toMatch(/^HTTP\/1.1 408/);
});

test("a client that sends a whole form before it reads gets the 413", async () => {
  const { url } = await listening((await serving()).app);
  const socket = await opened(url, [`content-length: ${80 * MB}`, "content-type: multipart/form-data; boundary=b"]);
  const megabyte = Buffer.alloc(MB);
  for (let sent = 0; sent < 80; sent++) expect(await new Promise((done) => socket.write(megabyte, done))).toBeFalsy();
  expect(await replyOn(socket)).toMatch(/^HTTP\/1.1 413.*larger than 50 MB/s);
});

test("stalled replies are cut until the rest fit in memory, and a trickle counts as a stall", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [transfers, cut] = [new Transfers(), []];
  const [steady, , , trickle] = [0, 1, 2, 3].map((n) =>
    transfers.begin({ held: () => 50 * MB, isInTheWay: () => false, cut: () => cut.push(n) }),
  );
  const pass = (seconds) => {
    for (let second = 0; second < seconds; second++) {
      steady.moved(MB);
      trickle.moved(10);
      vi.advanceTimersByTime(1_000);
    }
    return cut;
  };
  expect(pass(3)).toEqual([1, 2]);
  expect(pass(30)).toEqual([1, 2, 3]);
});
