import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { modelFromSettings } from "../../../src/providers/model/from-settings.ts";
import { testEngine } from "../../support/engine.ts";
import { delta, fakeOpenAi, fakeServer, saying, stream } from "../../support/fake-openai.ts";
import { strictOpenAi } from "../../support/strict-openai.ts";

const PROGRAM = "A=EVAL(expr=1 + 2)";
const messages = [
  { role: "system", content: "Rules" },
  { role: "user", content: "Question" },
];
const PLAN = { messages, maxTokens: 600, grammar: { gbnf: "GBNF", lark: "LARK" } };
const modelOf = (env) => modelFromSettings(env, { embedded: false });

/** Sends every request to the loopback server, whatever its address says. */
function redirectTo({ url }) {
  const real = fetch;
  vi.stubGlobal("fetch", (address, init) => real(`${url}${new URL(address).pathname}`, init));
  onTestFinished(() => vi.unstubAllGlobals());
}

const marked = (mark) => [{ role: "system", content: [{ type: "text", text: "Rules", ...mark }] }, messages[1]];
const CACHED = {
  messages: marked({ prompt_cache_breakpoint: { mode: "explicit" } }),
  prompt_cache_options: { mode: "explicit" },
};
const OFF = { reasoning_effort: "none", temperature: 0 };
const TERRA = { model: "gpt-6.1-terra", max_completion_tokens: 600, ...OFF, ...CACHED };
const LOCAL = { model: "qwen", max_tokens: 600, ...OFF };
const NO_THINKING = { chat_template_kwargs: { enable_thinking: false } };
const ROUTED = { messages: marked({ cache_control: { type: "ephemeral" } }) };
const AZURE = "https://acme.openai.azure.com/openai/v1";
const ROUTER = "https://openrouter.ai/api/v1";
const GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai/";
const ANTHROPIC = "https://api.anthropic.com/v1/";
const owned = (owned_by) => [{ id: "qwen", owned_by }];

describe("the first request", () => {
  test.each([
    ["OpenAI", undefined, undefined, [], TERRA],
    ["OpenAI in Europe", "https://eu.api.openai.com/v1", undefined, [], TERRA],
    ["Azure", AZURE, "gpt-6.1-terra", [], TERRA],
    ["Azure, under any name", AZURE, "prod", [], { max_completion_tokens: 4_600 }],
    ["OpenRouter", ROUTER, "a/b", [{ id: "a/b" }], { max_tokens: 600, ...OFF, ...ROUTED }],
    [
      "OpenRouter, where reasoning is mandatory",
      ROUTER,
      "a/b",
      [{ id: "a/b", reasoning: { mandatory: true } }],
      { max_tokens: 4_600, reasoning_effort: "low", ...ROUTED },
    ],
    ["Gemini", GEMINI, "gemini-3.8-flash", [], { max_tokens: 4_600, reasoning_effort: "low" }],
    ["Gemini 2.5 Flash", GEMINI, "gemini-2.5-flash", [], { max_tokens: 600, ...OFF }],
    ["Anthropic", ANTHROPIC, "claude-sonnet-5", [], { max_tokens: 4_600 }],
    ["Ollama", "http://localhost:11434/v1", undefined, owned("library"), LOCAL],
    [
      "LM Studio",
      "http://localhost:1234/v1",
      undefined,
      [...owned("organization_owner"), { id: "text-embedding" }],
      LOCAL,
    ],
    [
      "vLLM",
      "http://localhost:8000/v1",
      undefined,
      owned("vllm"),
      { ...LOCAL, ...NO_THINKING, structured_outputs: { grammar: "GBNF" } },
    ],
    [
      "llama-server",
      "http://localhost:8080/v1",
      undefined,
      owned("llamacpp"),
      { ...LOCAL, ...NO_THINKING, grammar: "GBNF" },
    ],
    ["any other", "http://localhost:9/v1", undefined, owned(), { model: "qwen", max_tokens: 600, temperature: 0 }],
    ["one that lists nothing", "http://localhost:9/v1", undefined, undefined, { max_tokens: 600, temperature: 0 }],
  ])("to %s", async (_, address, model, listed, expected) => {
    const server = await fakeServer(listed, PROGRAM);
    redirectTo(server);
    await modelOf({ OPENAI_API_KEY: "key", OPENAI_BASE_URL: address, STEPLINE_MODEL: model }).generate(PLAN);
    expect(server.bodies).toEqual([
      { model, messages, stream: true, stream_options: { include_usage: true }, ...expected },
    ]);
  });

  test.each([
    {},
    { STEPLINE_REASONING: "high" },
    ...["gpt-6-luna", "gpt-5.6-sol", "gpt-5.1", "gpt-4.1"].map((name) => ({ STEPLINE_MODEL: name })),
  ])("for the README's question passes OpenAI's rules with %j", async (settings) => {
    const query = "SELECT prefecture, SUM(sales) AS sales FROM SHOPS GROUP BY 1 ORDER BY 2 DESC";
    const server = await strictOpenAi(`A=SQL(query="${query}")`);
    redirectTo(server);
    const engine = await testEngine({ env: { OPENAI_API_KEY: "sk-test-0123456789", ...settings } });
    const tables = { SHOPS: { path: "samples/shops.csv" } };
    const result = await engine.ask("Total sales by prefecture, largest first", { tables });
    expect([result.status, server.bodies.length]).toEqual(["ok", 1]);
    expect(result.value.rows[0]).toEqual(["京都府", 889_300_000]);
  });

  test("has its breakpoints at the marked messages", async () => {
    const server = await strictOpenAi(PROGRAM);
    const longer = [messages[0], { role: "user", content: "Tables", endsPrefix: true }, messages[1]];
    await modelOf(server.env).generate({ messages: longer });
    expect(server.bodies.map((body) => body.messages.map(({ content }) => typeof content))).toEqual([
      ["string", "object", "string"],
    ]);
  });

  test("is not sent until one of several models is named", async () => {
    const server = await fakeServer([{ id: "llama" }, { id: "qwen" }], PROGRAM);
    await expect(modelOf(server.env).generate(PLAN)).rejects.toThrow(/Set STEPLINE_MODEL .*: llama, qwen\./);
    expect(server.bodies).toEqual([]);
  });

  test("has a strict schema where that is allowed, and no bounds for Anthropic", async () => {
    const server = await fakeOpenAi("{}");
    redirectTo(server);
    const closed = z.toJSONSchema(z.object({ maxItems: z.array(z.string()).max(3) }));
    const open = z.toJSONSchema(z.object({ rows: z.array(z.object({ name: z.string().optional() })) }));
    for (const OPENAI_BASE_URL of [AZURE, ANTHROPIC]) {
      const model = modelOf({ OPENAI_BASE_URL, STEPLINE_MODEL: "any" });
      for (const jsonSchema of [closed, open]) await model.generate({ messages, jsonSchema });
    }
    const formats = server.bodies.map((body) => body.response_format?.json_schema);
    expect(formats.map((format) => format?.strict)).toEqual([true, false, true, undefined]);
    expect(formats[2].schema.properties).toEqual({ maxItems: { type: "array", items: { type: "string" } } });
  });
});

describe("a model that thinks", () => {
  test("gets room for it after one empty reply, and keeps it", async () => {
    const server = await fakeOpenAi(({ max_tokens }) =>
      max_tokens < 4_000 ? stream(delta({}, "length")) : saying("true"),
    );
    const model = modelOf(server.env);
    for (let calls = 0; calls < 2; calls++)
      expect((await model.generate({ messages, maxTokens: 20 })).text).toBe("true");
    expect(server.bodies.map(({ max_tokens }) => max_tokens)).toEqual([20, 4_020, 4_020]);
  });

  test("fails plainly if no room is enough", async () => {
    const server = await fakeOpenAi(() => stream(delta({}, "length")));
    await expect(modelOf(server.env).generate(PLAN)).rejects.toThrow("STEPLINE_REASONING");
    expect(server.bodies).toHaveLength(3);
  });

  test("loses the grammar if it cannot stop, which is said once", async () => {
    const server = await fakeServer(owned("llamacpp"), ({ grammar }) =>
      grammar ? stream(delta({ reasoning_content: PROGRAM }, "stop")) : saying(PROGRAM),
    );
    const model = modelOf(server.env);
    expect(await model.generate(PLAN)).toMatchObject({ text: PROGRAM, warnings: [{ code: "grammar_dropped" }] });
    expect((await model.generate(PLAN)).warnings).toEqual([]);
  });

  test("gets no grammar when it is asked to", async () => {
    const server = await fakeServer(owned("llamacpp"), PROGRAM);
    await modelOf({ ...server.env, STEPLINE_REASONING: "low" }).generate(PLAN);
    expect(server.bodies[0]).toMatchObject({ chat_template_kwargs: { enable_thinking: true }, max_tokens: 4_600 });
    expect(server.bodies[0]).not.toHaveProperty("grammar");
  });

  test("keeps its effort when only the tool is refused", async () => {
    const server = await strictOpenAi(PROGRAM);
    const reply = await modelOf({ ...server.env, STEPLINE_GRAMMAR: "lark", STEPLINE_REASONING: "high" }).generate(PLAN);
    expect(reply.warnings).toMatchObject([{ code: "grammar_dropped" }]);
    expect(server.bodies.map((body) => body.reasoning_effort)).toEqual(["high", "high"]);
  });
});

describe("an error", () => {
  test("says that a model is gone, and names the setting", async () => {
    const { env } = await strictOpenAi(PROGRAM);
    await expect(modelOf({ ...env, STEPLINE_MODEL: "gpt-5-mini" }).generate(PLAN)).rejects.toThrow(
      /gpt-5-mini .* shut it down .* Set STEPLINE_MODEL/,
    );
  });

  test("gives the server's reason for a 403", async () => {
    const message = "Country, region, or territory not supported";
    const { env } = await fakeOpenAi(() => Response.json({ error: { message } }, { status: 403 }));
    await expect(modelOf(env).generate(PLAN)).rejects.toThrow(new RegExp(`HTTP 403: ${message}$`));
  });
});
