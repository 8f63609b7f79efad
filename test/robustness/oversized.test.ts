import { expect, test } from "vitest";
import { ONE, serving } from "../server/middleware/serving.ts";
import { loopback } from "../support/loopback.ts";
import { OUTSIDE } from "./outside.ts";

const MB = 2 ** 20;
const named = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`V${n}`, value]));

function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries({ ...ONE, ...fields })) data.append(name, value);
  return data;
}

test.each([
  ["too many fields", () => form(named(100, "")), 413, /100 fields/],
  ["more text than a JSON body may have", () => form({ options: `${" ".repeat(10 * MB)}{}` }), 413, /10 MB/],
  ["a long earlier question", () => ({ ...ONE, history: [{ question: "x".repeat(4_001) }] }), 400, /4000/],
  // One fault alone in the message shows that checking stopped there.
  ["wrong rows", () => ({ ...ONE, tables: { T: { header: [], rows: [0, 0] } } }), 400, /^tables.T.rows.0: [^;]*$/],
  ["too many wrong tables", () => ({ ...ONE, tables: named(101, 0) }), 400, /^tables: has more than 100 names$/],
  ["unknown fields", () => ({ ...ONE, ...named(1_000, 0) }), 400, /^.{1,500}$/],
])("a request with %s is refused", async (_name, body, status, message) => {
  const reply = await (await serving()).send("POST /v1/run", body());
  expect([reply.status, reply.body.error.message]).toEqual([status, expect.stringMatching(message)]);
});

// These three have clients of their own, and the rest share one reader.
test.each([
  ["the model", 400, /larger than 32 MB/],
  ["the model", 200, /larger than 2 MB/],
  ["SerpApi", 200, /larger than 32 MB/],
  ["Google Geocoding", 200, /larger than 32 MB/],
])("%s is not read past the limit, in a reply of status %i", async (name, status, message) => {
  const [, optionsFor, program] = OUTSIDE.find(([each]) => each === name);
  const server = await loopback(({ url }, response) =>
    url.pathname.endsWith("/models") ? { data: [] } : void response.writeHead(status).write(Buffer.alloc(33 * MB, "x")),
  );
  const { engine } = await serving(optionsFor(server));
  const { error } = await (program ? engine.run(program) : engine.ask("One?"));
  expect(error).toMatchObject({ code: "provider_failed", message: expect.stringMatching(message) });
  expect(server.requests.filter(({ url }) => !url.pathname.endsWith("/models"))).toHaveLength(1);
});
