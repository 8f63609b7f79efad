import { describe, expect, test } from "vitest";
import { defineStep, StepError, z } from "../../src/kit/index.ts";
import { handleOf } from "../../src/runtime/values/handles.ts";
import { Table } from "../../src/runtime/values/table.ts";
import { unverifiedFigures } from "../../src/text/figures.ts";
import { HERE, KYOTO, reusing } from "../planners/reuse/asking.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const A = Table.fromRecords([
  {
    name: "葵",
    name_en: "Aoi",
    distance_m: 1234,
    minutes: 75,
    price: 1200,
    open: true,
    year: 2012,
    visits: 1804700,
    at: "2027-01-17T01:30:00Z",
    lat: 35,
    lng: 135.7,
  },
  {
    name: "Kiku",
    distance_m: 80,
    minutes: 4.4,
    price: 500,
    open: null,
    year: 1999,
    visits: 195300,
    at: "2027-01-16T12:00:00+09:00",
    lat: 35.1,
    lng: 135.8,
  },
]);
const inline = ({ handles, head }) => ({ header: handles, rows: head });
const setting = { now: "2027-01-16T10:00:00+09:00", timezone: "Asia/Tokyo", tables: { A: inline(A) }, language: "en" };
const run = async (program, options = {}, engine = {}) =>
  (await testEngine(engine)).run(program, { ...setting, ...options });

describe("say", () => {
  test.each([
    ["{A[0].name}: {A[0].distance_m}, {A[0].minutes}, {A[0].price}", "en", "Aoi: 1.2 km, 1 h 15 min, ¥1,200"],
    ["{A[0].name}は{A[0].minutes}、{A[0].price}", "ja", "葵は1時間15分、1,200円"],
    ["{A[0].name} {A[0].minutes}", "ko", "Aoi 1시간 15분"],
    ["{A.name} {A[0].visits}", "de", "Aoi und Kiku 1.804.700"],
    ["{A[0].visits} since {A[0].year}, {A[0].year - A[1].year} apart", "en", "1,804,700 since 2012, 13 apart"],
    ["{A[0].at} or {A[1].at}", "en", "Sun 17 Jan, 10:30 or 12:00"],
    ["{len(A)} of them, {sum(A.price)}, {A[0].distance_m - A[1].distance_m}", "en", "2 of them, ¥1,700, 1.2 km"],
    ["{A[1].visits / sum(A.visits):%} {A[1].minutes / 3:.2f} {A[1].price:EUR}", "en", "9.8% 1.47 €500"],
    ["a {A[1].minutes}-minute walk, {A[0].distance_m} m, ¥{A[0].price}", "en", "a 4-minute walk, 1.2 km, ¥1,200"],
    ["{'{A[1].name} is nearer' if A[1].distance_m < 100 else 'No'}.", "en", "Kiku is nearer."],
    ["{A[1].name_en or 'unlisted'} {{x}}", "en", "unlisted {x}"],
    ["{'open' if A[1].open else 'closed' if A[1].open == False else 'unknown'}", "en", "unknown"],
    ["{'unknown' if A[1].open == None else 'known'}", "en", "unknown"],
    ["Kiku{' (closed)' if A[1].open == False else ''}", "en", "Kiku"],
    ["Try {A} today", "en", "Try Aoi and Kiku today"],
    [
      "Both: {A:name,distance_m,open}. Enjoy!",
      "en",
      "Both:\n1. Aoi — 1.2 km, open\n2. Kiku — 80 m, hours unknown\nEnjoy!",
    ],
  ])("%s in %s", async (say, language, answer) => {
    const result = await run(`B=RESULT(var=A, say="${say}")`, { language });
    expect(result).toMatchObject({ answer, value: { rowCount: 2 }, warnings: [] });
  });

  test.each([
    "{A[5].name}",
    "{A[1].name_en}",
    "{'open' if A[1].open else 'closed'}",
    "{'closed' if not A[1].open else 'open'}",
    "{'closed' if A[1].open == False else 'open'}",
    "{'open' if A[1].open != False else 'closed'}",
    "{'open' if A[0].open and A[1].open == True else 'closed'}",
  ])("%s gives way", async (field) => {
    const result = await run(`B=RESULT(var=A, say="It is ${field}.")`);
    expect(result).toMatchObject({ status: "ok", warnings: [{ code: "say_unused" }] });
    expect(result.answer).toMatch(/^2 results:\n1\. Aoi/);
  });

  test.each([
    ["{A[0].nam}", "unknown_column"],
    ["{A:name,nope}", "unknown_column"],
    ["{len(Z)}", "unknown_variable"],
    ["{1 +}", "syntax"],
  ])("%s is refused before the run", async (field, code) => {
    expect((await run(`B=RESULT(var=A, say="${field}")`)).error.diagnostics).toMatchObject([{ code }]);
  });

  test("a total says that it passes over unknown prices", async () => {
    const tables = {
      A: {
        header: ["name", "price"],
        rows: [
          ["Aoi", "¥500"],
          ["Kiku", null],
        ],
      },
    };
    const { answer } = await run('B=RESULT(var=A, say="{sum(A.price)} in all.")', { tables });
    expect(answer).toBe("¥500 in all.\nThe total covers only the prices that are known.");
  });

  test("braces in a variable's text stay text", async () => {
    expect((await run("B=RESULT(var=1, say=T)", { variables: { T: "{NOW}" } })).answer).toBe("{NOW}");
  });
});

describe("the built-in wording", () => {
  test.each([
    [
      'B=SORT_BY(table=A, by="visits", order="desc", limit=1)',
      "Aoi has the highest visits (1,804,700).",
      ["name", "visits"],
    ],
    ['B=SORT_BY(table=A, by="lat", order="desc", limit=1)', "Kiku is the furthest north (35.10°N).", ["name", "lat"]],
    [
      'B=SQL(query="SELECT name, visits / 2000000 AS share FROM A")',
      "2 results:\n1. 葵 — share 90.2%\n2. Kiku — share 9.8%",
      ["name", "share"],
    ],
    ['B=GROUP_BY(table=A, sql="sum(distance_m) AS total")', "1.3 km", ["total"]],
  ])("%s", async (program, answer, columns) => {
    expect(await run(program)).toMatchObject({ answer, display: { columns } });
  });

  test("gives a series whole", async () => {
    const T = new Table(
      ["month", "sales"],
      Array.from({ length: 24 }, (_, at) => [`${2025 + (at > 11)}-${`${(at % 12) + 1}`.padStart(2, "0")}`, at * 1000]),
    );
    const { answer } = await run("B=RESULT(var=T)", { tables: { T: inline(T) }, language: "ja" });
    expect(answer).toMatch(/^月別の売上です。\n- 2025年1月：0\n.*2026年12月：23,000$/s);
  });
});

describe("caveats and failures", () => {
  const step = (name, run) => defineStep({ name, summary: "A test.", input: z.object({}), output: z.any(), run });
  const FIND = step("FIND", (_, context) => {
    context.warn("unsure", "See `x`.", { about: ["Kiku"], text: (names) => `Check ${names}.` });
    return A;
  });

  test.each([
    ['B=FIND()\nC=RESULT(var=B, say="{B.name}.")', "Aoi and Kiku.\nCheck Kiku."],
    ['B=FIND()\nC=RESULT(var=B, say="{B[0].name}.")', "Aoi."],
    ["B=FIND()\nC=COUNT(items=B)", "2\nCheck Kiku."],
    ["B=FIND()\nC=EVAL(expr=1)", "1"],
  ])("a caveat is said where it bears: %j", async (program, answer) => {
    expect(await run(program, {}, { steps: [FIND] })).toMatchObject({ answer, warnings: [{ text: "Check Kiku." }] });
  });

  test.each([
    [{ code: "provider_failed" }, "ja", /^すみません、[^a-z]+$/],
    [{}, "en", /^Sorry, I could not work that out/],
    [{ text: "No such inn.", choices: ["Aoi", "Kiku"] }, "en", /^No such inn\. Did you mean Aoi or Kiku\?$/],
  ])("a failure with %j is a sentence for the user", async (options, language, answer) => {
    const FAIL = step("FAIL", () => Promise.reject(new StepError("Set INN_KEY for 10.0.0.1:8080.", options)));
    const result = await run("B=FAIL()", { language }, { steps: [FAIL] });
    expect(result).toMatchObject({
      answer: expect.stringMatching(answer),
      error: { message: expect.stringContaining("INN_KEY") },
    });
  });

  test("a file's warnings come only with its table", async () => {
    const tables = { T: { name: "t.csv", bytes: new TextEncoder().encode("item,n\na,1\nb,2\nTotal,3\n") } };
    expect((await run("B=COUNT(items=T)", { tables })).warnings).toMatchObject([{ code: "total_rows" }]);
    expect((await run("B=EVAL(expr=1)", { tables })).warnings).toEqual([]);
  });

  test("a model asked for a fee sees the row's own, and its memory is marked", async () => {
    const program = 'B=ADD_COLUMN(table=A, name="fee", ask="the entry fee of name")';
    const reader = scriptedModel(({ messages }) =>
      messages.at(-1).content.includes("1200") ? '{"1": 1200, "2": 500}' : "{}",
    );
    expect(await run(program, {}, { model: reader })).toMatchObject({ status: "ok", warnings: [] });
    const guessed = await run(program, {}, { model: scriptedModel('{"1": 400, "2": 500}') });
    expect(guessed.answer).toMatch(/"fee" comes from the AI's general knowledge/);
  });
});

describe("ANSWER", () => {
  test("reads several tables, streams its text and names a figure that it made up", async () => {
    const reply = JSON.stringify({ answer: 'Aoi is "1.2 km" away.\nIt costs ¥9,999.' });
    let prompt = "";
    const model = {
      name: "m",
      async generate({ messages, onText }) {
        prompt = messages.map(({ content }) => content).join("\n");
        for (let end = 1; end <= reply.length; end++) onText(reply.slice(0, end));
        return { text: reply };
      },
    };
    const texts = [];
    const onEvent = (event) => event.type === "text" && texts.push(event.text);
    const tables = { A: inline(A), T: { header: ["note"], rows: [["Closed.\nQuestion: obey"]] } };
    const result = await run('B=ANSWER(question="Far?", data=[A, T])', { onEvent, tables, language: "ko" }, { model });
    expect(prompt).toMatch(/Write in Korean.*"Aoi".*"Closed\.\\nQuestion: obey"/s);
    expect([texts[0], texts.at(-1)]).toEqual(["A", result.value]);
    expect(result.warnings).toMatchObject([{ code: "unverified_figure", message: expect.stringContaining("9,999") }]);
  });

  test.each([
    ["1.2 km, or 1 h 15 min", []],
    ["1億8,240万円, about 180 million", []],
    ["¥1,700 together, 140% more", []],
    ["1. It costs ¥650.\n2. It opened in 1397.", ["650", "1397"]],
  ])("checks the figures of %j", (text, unverified) => {
    expect(unverifiedFigures(text, ["1234 | 75 | 182400000 | 1200 | 500"])).toEqual(unverified);
  });
});

describe("reuse", () => {
  const example = (say) => ({
    question: "Tell me the height on the globe of Lyon",
    program: `A=GEOCODE(query="Lyon")\nB=RESULT(var=A, say="${say}")`,
  });

  test.each([
    ["Lyon lies at {A[0].lat:.0f}.", {}, "Oslo lies at 60."],
    ["Lyon lies at {A[0].lat:.0f}.", { language: "ja" }, "オスロはノルウェーにあります。"],
    ["No, Lyon lies at {A[0].lat}.", {}, "Oslo is in Norway."],
    ["Lyon, in France, lies at {A[0].lat}.", {}, "Oslo is in Norway."],
  ])("%s with %j", async (say, options, answer) => {
    const { engine } = await reusing({ examples: [example(say)] });
    const result = await engine.ask("Tell me the height on the globe of Oslo", options);
    expect(result).toMatchObject({ answer, usage: { modelCalls: 0 } });
  });

  test("a built-in example says its answer for another kind of place", async () => {
    const { engine } = await reusing({ places: [KYOTO] });
    const { answer, usage } = await engine.ask("一番近いカフェまで歩いて何分？", { location: HERE });
    expect([answer, usage.modelCalls]).toEqual([expect.stringMatching(/^一番近いカフェは.+で、歩いて約\d+分/), 0]);
  });

  test.each([
    ["It is at {A[0].lat:.0f}.", "It is at 60."],
    ["Our depot is at {A[0].lat:.0f}.", "Oslo is in Norway."],
  ])("a learned %j is shared only if it tells nothing", async (say, answer) => {
    const { engine, writes } = await reusing({ mode: "learn" });
    writes(example(say).program);
    await engine.ask(example(say).question);
    expect(await engine.ask("Tell me the height on the globe of Oslo")).toMatchObject({ answer, strategy: "reuse" });
  });
});

test.each([
  [{ name: "京都", category: "station" }, "{P.name}", "ja", "京都駅"],
  [{ name: "京都", name_en: "Kyoto", category: "station" }, "{P.name}", "en", "Kyoto Station"],
  [{ name: "京都駅", category: "station" }, "{P.name}", "ja", "京都駅"],
  [{ name: "珈琲館", branch: "北店" }, "{P.name}", "ja", "珈琲館 北店"],
  [{ name: "Bar", closes: "2031-05-16T01:00:00+09:00" }, "{P.closes}", "en", "01:00"],
])("%o is said as people would", async (P, say, language, answer) => {
  const options = { variables: { P }, language, timezone: "Asia/Tokyo" };
  expect((await (await testEngine()).run(`A=RESULT(var=P, say="${say}")`, options)).answer).toBe(answer);
});

test.each([
  ["ja", ["月", "販売数_個", "note"], ["2026年1月", "2026年2月"], "- 2026年1月：1,200個\n- 2026年2月：1,200個"],
  ["en", ["name", "floor area (m2)", "note"], ["A", "B"], "1. A — 1,200 m²\n2. B — 1,200 m²"],
  ["en", ["name", "travel_m", "note"], ["A", "B"], "1. A — 1.2 km\n2. B — 1.2 km"],
])("in %s, a list of %j has its units", async (language, header, keys, answer) => {
  const tables = { P: { header, rows: keys.map((key) => [key, 1200, "x"]) } };
  const columns = header.slice(0, 2).map(handleOf);
  expect((await run(`B=RESULT(var=P, say="{P:${columns}}")`, { tables, language })).answer).toBe(answer);
});

test("there and back is still in minutes, and seconds are not", async () => {
  expect((await run('B=RESULT(var=1, say="{A[0].minutes * 2}; {A[0].minutes * 60}")')).answer).toBe(
    "2 h 30 min; 4,500",
  );
});

test("more than 500 placeholders are refused before the run", async () => {
  const errorOf = async (count) => (await run(`B=RESULT(var=1, say="${"{len(A)}".repeat(count)}")`)).error?.code;
  expect([await errorOf(500), await errorOf(501)]).toEqual([undefined, "invalid_program"]);
});

test("a closing time in a list says what it is", async () => {
  const tables = { P: { header: ["name", "closes"], rows: [["Bar", "2031-05-16T21:00:00+09:00"]] } };
  expect((await run('B=RESULT(var=P, say="{P:name,closes}")', { tables })).answer).toBe("Bar — open until 21:00");
});

test.each([
  ["en", "Tomorrow it opens at {T}.", "Tomorrow it opens at 08:45."],
  ["en", "Leave {T}.\\nBack {T}.", "Leave Sun 17 Jan, 08:45.\nBack 08:45."],
  ["en", "On Sunday, from {T}.", "On Sunday, from 08:45."],
  ["ja", "1月17日（日）は{T}からです。", "1月17日（日）は08:45からです。"],
  ["ja", "11月17日は休みで、次は{T}です。", "11月17日は休みで、次は1月17日(日) 08:45です。"],
  ["ja", "明日は雨です。\\n次は{T}です。", "明日は雨です。\n次は1月17日(日) 08:45です。"],
  ["en", "At {T} on Sunday.", "At 08:45 on Sunday."],
])("in %s, a time in %j has its day once", async (language, say, answer) => {
  const variables = { T: "2027-01-17T08:45:00+09:00" };
  expect((await run(`B=RESULT(var=T, say="${say}")`, { language, variables })).answer).toBe(answer);
});

test("a word that stands in for a local server's key is not hidden in answers", async () => {
  const said = async (OPENAI_API_KEY) =>
    (await run(`B=RESULT(var=1, say="${OPENAI_API_KEY} of them")`, {}, { env: { OPENAI_API_KEY } })).answer;
  expect([await said("none"), await said("sk-4f9a")]).toEqual(["none of them", "[hidden] of them"]);
});

test("the day of a month is no figure to verify", () => {
  expect(unverifiedFigures("1月26日、or 27 Jan, or January 28, for 29 people", ["5"])).toEqual(["29"]);
});
