import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { MAX_QUESTION_CHARACTERS } from "../../src/options.ts";
import { MAX_NESTING, MAX_OPERATORS, MAX_PROGRAM_CHARACTERS } from "../../src/parser/parse.ts";
import { DEFAULT_LIMITS } from "../../src/runtime/limits.ts";
import { DEFAULT_CONCURRENCY, DEFAULT_QUEUE_SIZE } from "../../src/server/middleware/queue.ts";
import * as schemas from "../../src/server/schemas.ts";
import { MAX_EXPORT_MB, MAX_JSON_MB, MAX_UNZIPPED_MB, MAX_UPLOAD_MB } from "../../src/server/upload-limits.ts";
import { ONE, serving } from "./middleware/serving.ts";

function form(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return body;
}

test("no request names a file, a provider's address or a setting", async () => {
  const { send } = await serving();
  const file = { path: "samples/shops.csv" };
  const extras = [
    { tables: { T: file } },
    { tables: { T: { ...file, header: [], rows: [] } } },
    ...["env", "model", "providers", "sources", "limits", "store", "places", "contact", "allowWrites", "signal"].map(
      (name) => ({ [name]: {} }),
    ),
  ];
  for (const extra of extras) {
    for (const [line, body] of [
      ["POST /v1/ask", { question: "q" }],
      ["POST /v1/run", ONE],
      ["POST /v1/check", ONE],
    ]) {
      expect((await send(line, { ...body, ...extra })).status).toBe(400);
      expect((await send(line, form({ ...body, options: JSON.stringify(extra) }))).status).toBe(400);
    }
    expect(
      (await send("POST /v1/examples/keep", { question: "q", result: { ...ONE, status: "ok" }, ...extra })).status,
    ).toBe(400);
  }
  const named = form({ program: "A=COUNT(items=T)", T: new File(["n\n1\n"], file.path) });
  expect((await send("POST /v1/run", named)).body.value).toBe(1);
  for (const call of [
    `query="FROM read_csv('${file.path}')"`,
    `source="sqlite:test/store/fixtures/format-1.db", query="SELECT 1"`,
  ])
    expect((await send("POST /v1/run", { program: `A=SQL(${call})` })).body.status).toBe("failed");
});

test("a form is refused for too many files, or for what they unzip to together", async () => {
  const { send } = await serving();
  const files = (count, bytes) =>
    form({ ...ONE, ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`T${n}`, new File([bytes], "t")])) });
  expect((await send("POST /v1/run", files(20, "n\n1\n"))).status).toBe(200);
  expect((await send("POST /v1/run", files(21, "n\n1\n"))).body.error.message).toContain("at most 20 files");
  const bomb = zipSync({ "xl/workbook.xml": new Uint8Array(7 * 2 ** 20) }, { level: 1 });
  const { status, body } = await send("POST /v1/run", files(19, bomb));
  expect([status, body.error.message]).toEqual([413, expect.stringContaining("unzipped")]);
});

test("a body that states no length is cut off at the limit", async () => {
  let sent = 0;
  const body = new ReadableStream({ pull: (stream) => void stream.enqueue(new Uint8Array(2 ** 20).fill(++sent)) });
  const response = await (await serving()).app.request("/v1/run", { method: "POST", body, duplex: "half" });
  expect([response.status, sent < 15]).toEqual([413, true]);
});

test("a file may not take the name of an inline table", async () => {
  const options = JSON.stringify({ tables: { T: { header: ["n"], rows: [] } } });
  const { body } = await (await serving()).send(
    "POST /v1/run",
    form({ ...ONE, options, T: new File(["n\n1"], "t.csv") }),
  );
  expect(body.error.message).toContain("both a file");
});

test.each(["/", "/api/stepline"])("under %s, the wrong method gets 405 and the right ones", async (basePath) => {
  const { send } = await serving({}, { basePath });
  const { status, headers } = await send(`PUT ${basePath.replace(/\/$/, "")}/v1/programs/x`);
  expect([status, headers.get("allow")]).toEqual([405, "GET, DELETE"]);
});

test("a file's description fits the OpenAPI schema", async () => {
  const file = new File(["Prices\n\nitem,price\ntea,$3\npot,$4\nTotal,$7\n"], "t.csv");
  const { body } = await (await serving()).send("POST /v1/describe", form({ file }));
  expect(schemas.described.parse(body)).toEqual(body);
});

test("the table of limits has the code's figures", () => {
  const rows = readFileSync("docs/limits.md", "utf8").split("\n");
  const figureFor = (words) =>
    Number.parseInt(
      rows
        .findLast((row) => row.startsWith("|") && row.includes(words))
        .split("|")[3]
        .replaceAll(",", ""),
      10,
    );
  const settable = Object.entries(DEFAULT_LIMITS).map(([name, most]) => [
    `limits.${name}`,
    name.endsWith("Ms") ? most / 1000 : most,
  ]);
  const figures = {
    ...Object.fromEntries(settable),
    "--concurrency": DEFAULT_CONCURRENCY,
    "--queue-size": DEFAULT_QUEUE_SIZE,
    "| JSON |": MAX_JSON_MB,
    "A Result to export": MAX_EXPORT_MB,
    "| A form |": MAX_UPLOAD_MB,
    "workbooks together": MAX_UNZIPPED_MB,
    "The question": MAX_QUESTION_CHARACTERS,
    "| Length |": MAX_PROGRAM_CHARACTERS,
    "Nesting of brackets": MAX_NESTING,
    Operators: MAX_OPERATORS,
  };
  expect(Object.fromEntries(Object.keys(figures).map((words) => [words, figureFor(words)]))).toEqual(figures);
});
