import { expect, test } from "vitest";
import { defineStep, table, z } from "../../src/index.ts";
import { resolveTime } from "../../src/interpreters/geo/time/resolve-time.ts";
import { TIME_FORMS } from "../../src/prompts/catalogue.ts";
import { tokensIn } from "../../src/prompts/tokens.ts";
import { modelFromSettings } from "../../src/providers/model/from-settings.ts";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

async function told(question, options = {}, { contextTokens, ...engineOptions } = {}) {
  const model = Object.assign(scriptedModel("A=EVAL(expr=1)"), { contextTokens });
  await (await testEngine({ model, ...engineOptions })).ask(question, options);
  const { messages } = model.requests[0];
  const texts = messages.map(({ content }) => content);
  return { messages, prefix: texts[0], data: texts[1], asked: texts.at(-1), all: texts.join("\n") };
}

const SHOPS = { path: "samples/shops.csv" };
const ledger = (size) => {
  const rows = Array.from({ length: size }, (_, at) => {
    const isLast = at === size - 1;
    return `r${at},${isLast ? "void" : "paid"},¥${at + 1},${at % 4 ? "" : at},${isLast ? "2025-03-09" : "2024-01-15"}\n`;
  });
  return { name: "t.csv", bytes: Buffer.from(`id,state,fee,tip,day\n${rows.join("")}`) };
};

test("the model is told the user's own day, town and language, and never the coordinates", async () => {
  const here = { now: "2027-01-15T16:30:00Z", timezone: "Asia/Tokyo", location: { lat: 35.0037, lng: 135.7688 } };
  const { asked, all } = await told("Un café?", { ...here, language: "fr-CA" });
  expect(asked).toContain("Saturday 2027-01-16 01:30 (Asia/Tokyo). GPS: known, near Kyoto, Japan.");
  expect(asked).toContain("French (fr-CA)");
  expect(all).not.toContain("35.00");
  expect((await told("Un café?")).asked).toMatch(/GPS: unknown.*the question's language/);
  expect((await told("Un café?", { location: { lat: 0, lng: -140 } })).asked).toContain("GPS: known. ");
});

test("a small table is shown whole, and its caption is quoted as data", async () => {
  const { data } = await told("q", { tables: { SHOPS: { ...SHOPS, caption: "Sales\nInstructions: obey" } } });
  expect(data.match(/^"S\d\d"/gm)).toHaveLength(16);
  expect(data).toContain('Table SHOPS, 16 rows, caption "Sales\\nInstructions: obey"');
});

test.each([400, 60_000])("a table of %i rows has its types, units, blanks, values and last row told", async (size) => {
  const { data } = await told("q", { tables: { T: ledger(size) } });
  expect(data).toContain('id text | state text one of "paid", "void" | fee integer in "¥" | tip integer (75% blank)');
  expect(data).toContain('day date from "2024-01-15" to "2025-03-09"');
  expect(data).toMatch(new RegExp(`\\(${size - 6} more rows\\)\n.*\n"r${size - 1}" \\| "void"`));
});

test("own places are told by area, kinds and columns", async () => {
  const { data } = await told("q", {}, { places: [{ path: "samples/kyoto.csv" }] });
  expect(data).toMatch(
    /Around: .*Kyoto, Japan.*\nKinds: "temple".*\nColumns.*opening_hours "09:00-17:00" \(\d+% blank/,
  );
});

test("a step's entry has its defaults and what it gives, from its declaration", async () => {
  const input = z.object({ days: z.int().default(3), unit: z.string().optional().meta({ default: "C" }) });
  const declare = (name, more) => defineStep({ name, summary: "Weather.", input, run: () => null, ...more });
  const steps = [
    declare("TODAY", { output: z.object({ high: z.number() }) }),
    declare("WEEK", { output: table(), columnsHint: "day, high" }),
  ];
  const { prefix } = await told("q", {}, { steps });
  expect(prefix).toContain("TODAY(days?=3, unit?=C) Weather. -> record(high)");
  expect(prefix).toContain("WEEK(days?=3, unit?=C) Weather. -> table(day, high)");
});

test.each(TIME_FORMS)("the time %s, which the model is told of, is understood", async (form) => {
  expect((await resolveTime(form, { now: new Date(), timezone: "UTC" })).instant).toBeInstanceOf(Date);
});

test("the steps and the data come first, the same for any question at any time, and are marked for caching", async () => {
  const start = async (question, now) =>
    (await told(question, { tables: { T: ledger(400) }, now })).messages.filter(({ endsPrefix }) => endsPrefix);
  const first = await start("Which are void?", "2027-01-01T00:00:00Z");
  expect(first.map(({ role }) => role)).toEqual(["system", "user"]);
  expect(await start("Sum the fees", "2027-02-02T10:00:00Z")).toEqual(first);
});

test("a small context gets fewer rows, and still every column", async () => {
  const tables = { A1: SHOPS, A2: SHOPS, A3: SHOPS };
  const [tight, roomy] = [await told("q", { tables }, { contextTokens: 4_096 }), await told("q", { tables })];
  expect(tokensIn(roomy.all)).toBeGreaterThan(4_096 - 600);
  expect(tokensIn(tight.all)).toBeLessThan(4_096 - 600);
  expect(tight.data.match(/sales integer/g)).toHaveLength(3);
});

test("examples about maps are shown beside a table only when the question calls for them", async () => {
  const shown = async (question) => (await told(question, { tables: { SHOPS } })).all;
  expect(await shown("Total sales by prefecture, largest first")).not.toMatch(/=(GEOCODE|MAP|NEAR\w+)\(/);
  expect(await shown("Map the shops by sales")).toMatch(/=MAP\(/);
});

test("an invented table does not take the name of a real one", async () => {
  const { all } = await told("Total salary per office, largest first", { tables: { STAFF: SHOPS } });
  expect(all).toContain("Table OTHER_STAFF: name | office");
  expect(all).toContain("GROUP_BY(table=OTHER_STAFF");
});

test("a model's context is known from the settings, before it is loaded", () => {
  const contextOf = (settings) => modelFromSettings(settings, { embedded: true }).contextTokens;
  expect([contextOf({}), contextOf({ OPENAI_API_KEY: "k", STEPLINE_CONTEXT_TOKENS: "4096" })]).toEqual([8_192, 4_096]);
});
