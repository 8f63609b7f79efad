import { expect, test } from "vitest";
import { defineConnector } from "../../src/index.ts";
import { SHOP_TABLES } from "../providers/sources/contract.ts";
import { select, sqliteWith, withSource } from "../providers/sources/support.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const ACCEPT = '{"answered": true, "gap": ""}';
const where = (condition) =>
  select(`SELECT sum(amount) FROM sales JOIN main.Shops s ON code = shop_code WHERE ${condition}`);

/** Each `ask` takes the replies that the model is to give. */
async function asker(db) {
  let script;
  const { engine } = await withSource(db, { model: { name: "scripted", generate: (each) => script.generate(each) } });
  return async (replies, options) => {
    script = scriptedModel(...replies);
    const result = await engine.ask("What did they sell?", options);
    return { result, prompts: script.requests.map(({ messages }) => messages.at(-1).content) };
  };
}

test("a look and the agents are told what a source holds, and return the mended program", async () => {
  const ask = await asker(await sqliteWith(SHOP_TABLES));
  const mended = where("area = '東京都'");
  for (const [condition, report] of [
    ["area = 'Tokyo'", 'It holds: "大阪府", "東京都".'],
    ["s.AREA = '東京'", 'The nearest values there: "東京都".'],
    ["name = '東京都'", "The column area has it."],
  ]) {
    const { result, prompts } = await ask([where(condition), mended]);
    expect(prompts[1]).toContain(report);
    expect(result).toMatchObject({ program: mended, value: { rows: [[12080]] } });
    expect(result.warnings).toMatchObject([{ code: "condition_changed" }]);
  }
  for (const program of [
    where('area = "Tokyo"'),
    select("SELECT amount FROM sales x, shops WHERE code = x.shop_code AND area = 'Tokyo'"),
  ]) {
    const { result } = await ask([program]);
    expect(result.warnings).toContainEqual({ code: "no_such_value", message: expect.stringContaining("東京都") });
  }
  expect((await ask([where("area = '愛知県'")])).prompts.join()).not.toContain("No row has");
  expect((await ask([where("password = 'hunter'")])).prompts.join()).not.toContain("No row has");

  const { result, prompts } = await ask(['{"tasks": ["Add up."]}', where("region = 'x'"), mended, ACCEPT], {
    strategy: "agents",
  });
  expect(prompts[0]).toContain('Source "db" (SQLite)');
  expect(prompts[2]).toMatch(/Problem: .*shops has code, name, area/);
  expect(result).toMatchObject({ program: mended, attempts: [{ program: where("region = 'x'") }] });
});

test("with samples off, no value is looked up for the model", async () => {
  const connector = defineConnector({
    listSchemas: () => ["main"],
    listTables: () => ["shops"],
    getMetadata: () => ({ columns: [{ name: "area", type: "text" }] }),
    getSplits: () => [0],
    getRows: () => [{ area: "東京都" }],
  });
  const program = select("SELECT * FROM shops WHERE area = 'Tokyo'");
  const hidden = await (await asker({ connector, samples: false }))([program]);
  expect(hidden.result.status).toBe("empty");
  expect(JSON.stringify(hidden)).not.toContain("東京都");
  const shown = await (await asker(connector))([program]);
  expect(shown.prompts[1]).toMatch(/Line 1: .*東京都/);
  const looked = await (await asker({ connector, samples: false }))([`${select("SELECT * FROM shops")}\nLOOK`]);
  expect(looked.prompts[1]).toContain("Table A, 1 row (not shown): area");
  expect(looked.prompts.join()).not.toContain("東京都");
});
