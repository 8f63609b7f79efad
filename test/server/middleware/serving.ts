import { once } from "node:events";
import { serve } from "@hono/node-server";
import { onTestFinished } from "vitest";
import { defineStep, z } from "../../../src/index.ts";
import { createApp } from "../../../src/server/index.ts";
import { testEngine } from "../../support/engine.ts";

export const ONE = { program: "A=EVAL(expr=1)" };
export const step = (name, run) => defineStep({ name, summary: name, input: z.object({}), output: z.number(), run });

/** `send("POST /v1/run", body, { key, signal, ...headers })` gives the status, the headers and the parsed body. */
export function sender(request) {
  return async (line, sent, { key, signal, ...headers } = {}) => {
    const [method, path] = line.split(" ");
    const body = sent instanceof FormData ? sent : JSON.stringify(sent);
    if (key) headers.authorization = `Bearer ${key}`;
    const response = await request(path, { method, body, headers, signal });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  };
}

export async function serving(engineOptions = {}, appOptions = {}) {
  const [engine, logs] = [await testEngine(engineOptions), []];
  const app = createApp(engine, { log: (entry) => logs.push(entry), ...appOptions });
  return { engine, app, logs, send: sender(app.request) };
}

/** The app behind a real socket. */
export async function listening(app) {
  const server = serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, send: sender((path, init) => fetch(url + path, init)) };
}

/** A step WAIT whose calls end when the test says. */
export function gate() {
  const calls = [];
  const wait = step("WAIT", (_, { signal }) => new Promise((resolve) => calls.push({ signal, end: () => resolve(1) })));
  return { calls, steps: [wait] };
}
