import { setImmediate as tick } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { defineStep, z } from "../../../src/index.ts";
import { testEngine } from "../../support/engine.ts";
import { delta, fakeOpenAi, saying, stream } from "../../support/fake-openai.ts";

const PROGRAM = "A=EVAL(expr=1 + 2)";
const KEY = "sk-test-0123456789";

async function ask(replies, env = {}, options = {}) {
  const server = await fakeOpenAi(...replies);
  const engine = await testEngine({ env: { ...server.env, ...env }, builtins: ["EVAL"] });
  return { ...server, engine, result: await engine.ask("What is one and two?", options) };
}

describe("a model server's reply", () => {
  test("is read through comments and chunks without choices or delta", async () => {
    const reply = () =>
      stream(
        ": ping\n\n",
        {},
        { choices: [{}] },
        delta({ content: "A=EVAL(" }),
        { choices: [] },
        delta({ content: "expr=1 + 2)" }, "stop"),
      );
    expect((await ask([reply])).result).toMatchObject({ program: PROGRAM, value: 3 });
  });

  const call = (index, input) => delta({ tool_calls: [{ index, custom: { input } }] });
  test.each([
    [
      "a list of parts",
      [
        delta({
          content: [
            { type: "thinking", thinking: [] },
            { type: "text", text: PROGRAM },
          ],
        }),
      ],
    ],
    ["text and then a tool call", [delta({ content: "Here it is" }), call(0, PROGRAM)]],
    ["two calls that make one program", [call(0, "A=EVAL(expr=1)"), call(1, "B=EVAL(expr=A + 2)")]],
    ["two calls, of which the second replaces the first", [call(0, "A=EVAL(expr=1)"), call(1, PROGRAM)]],
    ["two fenced blocks", [delta({ content: "```\nA=EVAL(\nexpr=1)\n```\nThen:\n```\nB=EVAL(expr=A + 2)\n```" })]],
    [
      "a block and then its corrected last line",
      [delta({ content: "```\nA=EVAL(expr=1)\nB=EVAL(expr=A)\n```\nOr rather:\n```\nB=EVAL(expr=A + 2)\n```" })],
    ],
  ])("is the program when it comes as %s", async (_, events) => {
    const { result, bodies } = await ask([() => stream(...events, delta({}, "stop"))]);
    expect([result.value, bodies.length]).toEqual([3, 1]);
  });

  test("is the same text when it comes byte by byte", async () => {
    const { result } = await ask([
      async (_, response) => {
        response.writeHead(200, { "content-type": "text/event-stream" });
        for (const byte of new Uint8Array(await saying(`A=EVAL(expr="'𠮷野'")`).arrayBuffer()))
          await tick(response.write(Buffer.of(byte)));
        response.end();
      },
    ]);
    expect(result.value).toBe("𠮷野");
  });

  test.each([
    [
      "cut off by the token limit",
      () => stream(delta({ content: `${PROGRAM}\nB=EVAL(expr=A)` }, "length")),
      "planning_failed",
      "cut off",
    ],
    ["ended without a reason", () => stream(delta({ content: PROGRAM })), "provider_failed", "before it was complete"],
    [
      "only reasoning",
      () => stream(delta({ content: "", reasoning: PROGRAM }, "stop")),
      "provider_failed",
      "only reasoning",
    ],
    ["a web page", () => new Response("<html>Sign in</html>"), "provider_failed", "127.0.0.1"],
  ])("is never an answer when it is %s", async (_, reply, code, words) => {
    const { result } = await ask([reply]);
    expect(result).toMatchObject({
      status: "failed",
      value: null,
      error: { code, message: expect.stringContaining(words) },
    });
  });

  test.each([
    ["an error inside the stream", () => stream(delta({ content: "A=EVAL(expr=7)\n" }), { error: { code: 503 } })],
    ["an abort", () => stream(delta({ content: "A=EVAL(expr=7)\n" }, "abort"))],
    ["HTTP 429", () => new Response("slow down", { status: 429, headers: { "retry-after": "0" } })],
    ["a reset", (_, response) => void response.destroy()],
  ])("is asked for again after %s", async (_, fault) => {
    expect((await ask([fault, PROGRAM])).result).toMatchObject({ value: 3, usage: { modelCalls: 1 } });
  });

  test("warns when the server read far fewer tokens than were sent", async () => {
    const reply = () =>
      stream(delta({ content: PROGRAM }, "stop"), { usage: { prompt_tokens: 500, completion_tokens: 9 } });
    expect((await ask([reply])).result.warnings).toEqual([]);
    const { result } = await ask([reply], {}, { instructions: "Mind the gap. ".repeat(500) });
    expect(result.warnings).toMatchObject([{ code: "prompt_truncated" }]);
  });

  test.each([
    ["English", "Mind the gap. ".repeat(1_700)],
    ["Japanese", "足元にご注意ください。".repeat(900)],
  ])("warns when about 7,000 tokens of %s were sent and 1,500 read, but not when all were", async (_, content) => {
    const usages = [1_500, 7_000].map((prompt_tokens) => ({ usage: { prompt_tokens, completion_tokens: 9 } }));
    const server = await fakeOpenAi(...usages.map((usage) => () => stream(delta({ content: "Yes." }, "stop"), usage)));
    const read = defineStep({
      name: "READ",
      summary: "Reads a long text.",
      input: z.object({}),
      output: z.string(),
      run: async (_input, { model }) => (await model.generate({ messages: [{ role: "user", content }] })).text,
    });
    const engine = await testEngine({ env: server.env, steps: [read] });
    expect((await engine.run("A=READ()")).warnings).toMatchObject([{ code: "prompt_truncated" }]);
    expect(await engine.run("A=READ()")).toMatchObject({ value: "Yes.", warnings: [] });
  });
});

describe("a refusal", () => {
  test.each([
    [
      { error: { message: "Unsupported value: 'temperature' does not support 0.", param: "temperature" } },
      "temperature",
    ],
    [[{ error: { code: 400, message: 'Unknown name "grammar": Cannot find field.' } }], "grammar"],
    [{ error: { message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." } }, "max_tokens"],
  ])("%j drops the parameter for good", async (body, name) => {
    const { engine, bodies, result } = await ask(
      [(sent) => (name in sent ? Response.json(body, { status: 400 }) : saying(PROGRAM))],
      { STEPLINE_GRAMMAR: "gbnf" },
    );
    expect(result.value).toBe(3);
    await engine.ask("And again?");
    expect(bodies.map((sent) => name in sent)).toEqual([true, false, false]);
  });

  test.each([401, 400])("with HTTP %i is final, names the server and hides the key", async (status) => {
    const { result, requests, host } = await ask(
      [() => Response.json({ error: { message: `Bad key ${KEY}` } }, { status })],
      { OPENAI_API_KEY: KEY },
    );
    expect(result).toMatchObject({
      status: "failed",
      error: { code: "provider_failed", message: expect.stringContaining(host) },
    });
    expect(JSON.stringify(result)).not.toContain(KEY);
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`]);
  });
});

describe("settings", () => {
  test("the grammar goes as GBNF, as a custom tool's Lark, or not at all", async () => {
    const { grammar } = (await ask([PROGRAM], { STEPLINE_GRAMMAR: "gbnf" })).bodies[0];
    expect(grammar).toContain("EVAL(");
    // llguidance, which vLLM may use, refuses these escapes.
    expect(grammar).not.toContain("\\u");
    expect((await ask([PROGRAM], { STEPLINE_GRAMMAR: "off" })).bodies[0]).not.toHaveProperty("grammar");
    const called = () => stream(delta({ tool_calls: [{ index: 0, custom: { input: PROGRAM } }] }, "tool_calls"));
    const { bodies, result } = await ask([called], { STEPLINE_GRAMMAR: "lark" });
    expect(bodies[0].tools[0].custom.format.grammar).toMatchObject({
      syntax: "lark",
      definition: expect.stringContaining("EVAL("),
    });
    expect(result.value).toBe(3);
  });

  test("an embedding model chooses the examples", async () => {
    const vectorOf = (text) => (/parasol|傘/.test(text) ? [1, 0] : [0, 1]);
    const server = await fakeOpenAi(({ input }) => ({
      data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse(),
    }));
    const engine = await testEngine({
      env: { ...server.env, STEPLINE_EMBEDDING_MODEL: "vectors" },
      examples: [{ question: "傘いる？", program: PROGRAM }],
    });
    const [nearest] = await engine.examples.search("Should I take a parasol?");
    expect(nearest.example.question).toBe("傘いる？");
  });

  test("the library downloads nothing unasked, and a missing file says what to set", async () => {
    for (const env of [{}, { STEPLINE_MODEL: "absent.gguf" }]) {
      const { error } = await (await testEngine({ env })).ask("Tell me something new");
      expect(error).toMatchObject({ code: "missing_setting", message: expect.stringContaining("OPENAI_BASE_URL") });
    }
  });

  test.each([
    { STEPLINE_MODEL: "llama3" },
    { STEPLINE_GRAMMAR: "yes" },
    { STEPLINE_REASONING: "lots" },
    { OPENAI_BASE_URL: "localhost:8080" },
  ])("%j is refused", async (env) => {
    await expect(testEngine({ env })).rejects.toThrow(Object.keys(env)[0]);
  });
});
