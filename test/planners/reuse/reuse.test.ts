import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { createEngine, defineStep, StepError, z } from "../../../src/index.ts";
import { scratchFolder } from "../../support/cli.ts";
import { testEngine } from "../../support/engine.ts";
import { HERE, KYOTO, reusing, staff } from "./asking.ts";

describe("the built-in examples, with no model", async () => {
  const engine = await createEngine({ env: {}, places: [KYOTO] });
  afterAll(() => engine.close());
  const ask = (question, options) => engine.ask(question, { location: HERE, ...options });

  test.each(["Where is Sendai?", "仙台はどこですか"])("%s is answered", async (question) => {
    const result = await ask(question);
    expect(result).toMatchObject({ status: "ok", strategy: "reuse", usage: { modelCalls: 0 } });
    expect(result.geojson.features[0].geometry.coordinates.map(Math.round)).toEqual([141, 38]);
    expect((await engine.run(result.program)).geojson.features[0].geometry).toEqual(
      result.geojson.features[0].geometry,
    );
  });

  test.each([
    ["Where is the Netherlands?", 'query="the Netherlands"'],
    ["where's bergen", 'query="bergen"'],
    ["Please, where is Springfield, Illinois located?", 'query="Springfield, Illinois"'],
    ["Ｗｈｅｒｅ ｉｓ Ｌｉｍａ？", 'query="Lima"'],
    ["金閣寺ってどこにありますか", 'query="金閣寺"'],
    ["Find Portland in Maine", 'query="Portland", to="Maine"'],
    ["Show Riga, Vilnius, Minsk and Warsaw on the map", '["Riga", "Vilnius", "Minsk", "Warsaw"]'],
    ["Where is the nearest temple?", 'query="temple", near=GPS, max=1'],
    ["Temples near Kinkaku-ji", 'query="Temples", near="Kinkaku-ji"'],
    ["京都駅から1.5km以内にカフェはいくつある？", 'query="カフェ", near="京都駅", radius_m=1500'],
    ["金閣寺から銀閣寺まで歩いて何分ですか", 'from="金閣寺", to="銀閣寺", mode="walk"'],
    ["How long is the drive from Kobe to Nara?", 'from="Kobe", to="Nara", mode="drive"'],
  ])("%s is reused", async (question, part) => {
    const { strategy, program } = await ask(question);
    expect([strategy, program]).toEqual(["reuse", expect.stringContaining(part)]);
  });

  test.each([
    "Where is the second largest lake in Japan?",
    "Where is Sendai not?",
    "Where is Sendai's best ramen?",
    "Where is Sendai, and how big is it?",
    "Where is Sendai Bakery?",
    "Where is it?",
    "Where is the Yellow Door?",
    "Where is the Mississippi?",
    "Where is the Springfield?",
    "Cafes near Castle Dale",
    "What is the latitude of Mars?",
    "Where is home?",
    "Where is nice?",
    "Where is the closest temple that is open?",
    "Where is the closest vegan cafe?",
    'Where is Sendai", to="Chile?',
    "Where is {QUESTION}?",
    "仙台以外はどこですか",
    "日本で二番目に大きい湖はどこですか",
    "出口はどこですか",
    "Find Sendai in Oregon",
    "Show Riga or Vilnius on a map",
    "Show Riga and not Vilnius on a map",
    "Which is the farthest south: Turin, Graz or Nantes?",
    "Temples not near Kinkaku-ji",
    "京都駅から5分以内にカフェはいくつある？",
    "金閣寺から銀閣寺まで走って何分",
  ])("%s needs the model", async (question) => {
    expect(await ask(question)).toMatchObject({ status: "failed", error: { code: "missing_setting" }, steps: [] });
  });

  test("no added words are ever swallowed by a slot", async () => {
    const shapes = ["Where is |Sendai|", "Show |Riga| and |Minsk| on a map", "|Temples| near |Kyoto|", "|仙台|はどこ"];
    const extras = ["not", "except Osaka", "old", "in 1900", "north of", "cheap", "near", "2", "以外", "の隣", "の北"];
    const addition = fc.tuple(fc.constantFrom(...shapes), fc.nat(), fc.constantFrom(...extras));
    const property = fc.asyncProperty(addition, async ([shape, at, extra]) => {
      const parts = shape.split("|");
      parts[at % (parts.length - 1)] += /^\w/.test(extra) ? ` ${extra} ` : extra;
      expect((await ask(parts.join(""))).strategy).not.toBe("reuse");
    });
    await fc.assert(property, { seed: 6, numRuns: 150 });
  });

  test.each([
    { instructions: "Only look in Kagoshima." },
    { strategy: "program" },
    { answerForm: "sentence" },
    { variables: { TO: "Kagoshima" } },
    { tables: staff(["Sendai", "Leeds", 1, 1]) },
  ])("%j leaves the question to the model", async (options) => {
    expect((await ask("Where is Sendai?", options)).error?.code).toBe("missing_setting");
  });

  test("after an earlier turn, only a question that names its own place is reused", async () => {
    const history = [{ question: "Where is Nara?", program: 'A=GEOCODE(query="Nara")', value: null }];
    expect((await ask("Where is Sendai?", { history })).strategy).toBe("reuse");
    expect((await ask("Where is the closest temple?", { history })).strategy).not.toBe("reuse");
  });

  test("columns and cells are verified in the caller's table, and stay text in SQL", async () => {
    const rows = [
      ["Ann", "King's Lynn", 50],
      ["Bo", "King's Lynn", 10],
      ["Cy", "York", 70],
    ].map((row) => [...row, "2020-04-01"]);
    const tables = { STAFF: { header: ["Name", "Office", "Salary", "Hired"], rows } };
    const earning = (office) => ask(`Show the staff in the ${office} office who earn over 20`, { tables });
    expect((await earning("king's lynn")).value.rows.map(([name]) => name)).toEqual(["Ann"]);
    for (const office of ["biggest", "York' or 'a'='a"]) expect((await earning(office)).strategy).not.toBe("reuse");
  });
});

test("STEPLINE_REUSE is `off`, `examples` or `learn`", async () => {
  expect(await (await reusing({ mode: "off" })).reused("Where is Sendai?")).toBeUndefined();
  await expect(testEngine({ env: { STEPLINE_REUSE: "yes" } })).rejects.toThrow("one of off, examples, learn");
});

describe("stored examples", () => {
  const double = { question: "Double 21", program: "A=EVAL(expr=21 + 21)" };
  const metres = { question: "Turn 7 km into metres", program: "A=EVAL(expr=7 * 1000)" };
  const plusOne = { question: "What comes after 7?", program: "A=EVAL(expr=7 + 1)" };

  test("count from when another engine stores them until it deletes them", async () => {
    const store = `${await scratchFolder()}/store.db`;
    const [{ reused }, { examples }] = [await reusing({ store }), await testEngine({ store })];
    expect(await reused("What comes after 41?")).toBeUndefined();
    await examples.upsert(plusOne);
    expect(await reused("What comes after 41?")).toBe("A=EVAL(expr=41 + 1)");
    await examples.upsert({ ...plusOne, program: "B=EVAL(expr=1 + 7)" });
    expect(await reused("What comes after 41?")).toBe("B=EVAL(expr=1 + 41)");
    await examples.delete(plusOne.question);
    expect(await reused("What comes after 41?")).toBeUndefined();
  });

  test("serve their own namespace only", async () => {
    const { engine, reused } = await reusing();
    await engine.examples.upsert({ ...plusOne, namespace: "a" });
    const programs = await Promise.all(
      ["a", "b", undefined].map((namespace) => reused("What comes after 9", { namespace })),
    );
    expect(programs).toEqual(["A=EVAL(expr=9 + 1)", undefined, undefined]);
  });

  test("keep a span fixed when the program may have worked something out from it", async () => {
    const tower = { question: "Map the tower in Paris", program: 'A=GEOCODE(query="Eiffel Tower", to="Paris")' };
    const { reused } = await reusing({ examples: [double, metres, tower] });
    expect(await reused("double 21!")).toBe(double.program);
    expect(await reused("Double 22")).toBeUndefined();
    expect(await reused("Turn 9 km into metres")).toBe("A=EVAL(expr=9 * 1000)");
    expect(await reused("Map the tower in Pisa")).toBeUndefined();
  });

  test("that disagree leave the question to the model, unless it is one's own", async () => {
    const rival = { question: "What comes after 8?", program: "A=EVAL(expr=8 + 100)" };
    const { reused } = await reusing({ examples: [plusOne, rival] });
    expect(await reused("What comes after 9?")).toBeUndefined();
    expect(await reused(rival.question)).toBe(rival.program);
  });

  test("are not reused with a date that the question only implied", async () => {
    const examples = [
      { question: "What was yesterday?", program: 'A=RESULT(var="2031-03-04")' },
      { question: "When did 2031 begin?", program: 'A=RESULT(var="2031-01-01")' },
    ];
    const { reused } = await reusing({ examples });
    expect([await reused(examples[0].question), await reused(examples[1].question)]).toEqual([
      undefined,
      examples[1].program,
    ]);
  });

  test("follow the published program that they call", async () => {
    const send = defineStep({
      name: "SEND",
      summary: "Sends.",
      input: z.object({}),
      output: z.number(),
      writes: true,
      run: () => 0,
    });
    const { engine, reused } = await reusing({ steps: [send], allowWrites: true });
    const parameters = [{ name: "N", type: "number" }];
    await engine.programs.save("TRIPLE", { parameters, program: "A=EVAL(expr=N * 3)" });
    await engine.examples.upsert({ question: "Triple 5", program: "A=TRIPLE(n=5)" });
    await engine.programs.publish("TRIPLE", null);
    expect(await reused("Triple 7")).toBeUndefined();
    await engine.programs.publish("TRIPLE", 1);
    expect(await engine.ask("Triple 7")).toMatchObject({ strategy: "reuse", value: 21 });
    await engine.programs.save("TRIPLE", { parameters, program: "A=SEND()" });
    await engine.programs.publish("TRIPLE", 2);
    expect(await reused("Triple 7")).toBeUndefined();
  });
});

test.each([
  ["invalid_argument", { status: "ok", value: 5, attempts: [{ program: "A=PICKY(n=9)" }] }],
  ["provider_failed", { status: "failed", strategy: "reuse", usage: { modelCalls: 0 } }],
])("a reused program that fails with %s", async (code, expected) => {
  const picky = defineStep({
    name: "PICKY",
    summary: "Fails.",
    input: z.object({ n: z.number() }),
    output: z.number(),
    examples: [{ question: "Pick 4", program: "A=PICKY(n=4)" }],
    run() {
      throw new StepError("No.", { code });
    },
  });
  const { engine, writes } = await reusing({ steps: [picky] });
  writes("A=EVAL(expr=5)");
  expect(await engine.ask("Pick 9")).toMatchObject(expected);
});

describe("a correction", () => {
  const correction = { question: "Where is Nagoya?", program: 'A=GEOCODE(query="Nagoya")\nB=MAP(table=A)' };
  const tables = staff(["Florence", "Nagoya", 1, 1]);

  test("wins over the built-in example of its shape, and a namespace's over a shared one", async () => {
    const { engine, reused } = await reusing();
    await engine.examples.upsert(correction);
    await engine.examples.upsert({
      question: "Where is Kobe?",
      program: 'A=GEOCODE(query="Kobe")\nB=COUNT(items=A)',
      namespace: "n",
    });
    expect(await reused("Where is Sendai?")).toMatch(/Sendai.*MAP/s);
    expect(await reused("Where is Sendai?", { namespace: "n" })).toMatch(/Sendai.*COUNT/s);
  });

  test("is reused beside tables, unless what fills a slot is in them", async () => {
    const { engine, reused } = await reusing();
    expect(await reused("Where is Sendai?", { tables })).toContain("Sendai");
    expect(await reused("Where is Nagoya?", { tables })).toBeUndefined();
    await engine.examples.upsert(correction);
    for (const place of ["Nagoya", "Sendai"]) expect(await reused(`Where is ${place}?`, { tables })).toContain("MAP");
    expect(await reused("Where is Florence?", { tables })).toBeUndefined();
  });

  test("that cannot be reused keeps the built-in shape from answering its question", async () => {
    const { engine, reused } = await reusing();
    await engine.examples.upsert({ question: "Where is Sendai?", program: 'A=ASK_USER(question="Which one?")' });
    expect(await reused("Where is Sendai?")).toBeUndefined();
  });

  test("keeps its formatting for another place", async () => {
    const { engine } = await reusing();
    const program = 'A=GEOCODE(query="Sendai")\nB=RESULT(var=A, say="**Sendai** is at {A[0].lat:.0f}.")';
    await engine.examples.upsert({ question: "Where is Sendai?", program });
    expect(await engine.ask("Where is Nagoya?")).toMatchObject({
      answer: "Nagoya is at 35.",
      display: { markdown: "**Nagoya** is at 35." },
    });
  });

  test("is previewed with its shape, and with where question and program disagree", async () => {
    const { examples } = (await reusing()).engine;
    const shape = [expect.stringMatching(/^Where is /), { slot: "place" }];
    expect(await examples.preview(correction)).toEqual({ shape, unasked: [], unused: [], replaces: null });
    const replaces = await examples.upsert(correction);
    expect(await examples.preview({ ...correction, program: 'A=GEOCODE(query="Tokyo")' })).toMatchObject({
      unasked: ["Tokyo"],
      replaces,
    });
    expect(await examples.preview({ question: "Double 21", program: "A=EVAL(expr=22 * 2)" })).toMatchObject({
      unused: ["21"],
    });
    const unused = async (question) => (await examples.preview({ question, program: "A=EVAL(expr=120 * 0.1)" })).unused;
    for (const question of ["1人あたりの料金", "1店舗ごとに1番高いもの", "2時間の10%", "10 percent of 2 hours"])
      expect(await unused(question), question).toEqual([]);
    expect(await unused("1人で3時間")).toEqual(["1", "3"]);
  });
});
