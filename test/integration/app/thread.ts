import { expect, test } from "vitest";
import { scriptedModel } from "../../support/scripted-model.ts";
import { ask, gate, inBoth, openApp, PHONE, reach, seriousFindings, stored, type } from "./browser.ts";

const questions = (page) => page.locator(".asked").allTextContents();
const figure = (page, text) => page.locator(".figure", { hasText: text }).waitFor();
const soon = (read) => expect.poll(read, { timeout: 20_000 });

inBoth("an answer outlasts a failed follow-up and a reload, with its cards, until it is cleared", async (browser) => {
  let program = 'A=GEOCODE(query=["Oslo", "Rome"])';
  const { page } = await openApp({ engine: { model: scriptedModel(() => program) }, viewport: PHONE, browser });
  await ask(page, "Two capitals please");
  await page.getByRole("button", { name: "Rome" }).waitFor();
  program = "A=EVAL(expr=1 / 0)";
  await ask(page, "Divide them");
  await page.getByRole("alert").waitFor();
  await soon(() => stored(page)).toContain("failed");

  await page.reload();
  await page.getByRole("button", { name: "Show with its map" }).click();
  await page.getByText("2 on the map").waitFor({ state: "attached" });
  await page.getByLabel("Download CSV").waitFor();
  expect(await page.locator(".entry-card > button").allTextContents()).toEqual(["Oslo", "Rome"]);
  expect(await seriousFindings(page)).toEqual([]);
  program = "A=COUNT(items=PREVIOUS)";
  await ask(page, "How many was that?");
  await figure(page, "2");

  await page.getByRole("button", { name: "New" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  expect(await questions(page)).toEqual(["Two capitals please", "Divide them", "How many was that?"]);
  await page.getByRole("button", { name: "New" }).click();
  await soon(() => stored(page)).not.toContain("capitals");
});

inBoth("a double click asks once, and what is typed during a slow answer waits its turn", async (browser) => {
  const first = gate();
  const model = scriptedModel(() => first.opened, "A=EVAL(expr=PREVIOUS + 1)");
  const { page } = await openApp({ engine: { model }, viewport: PHONE, browser });
  await type(page, "Six times seven");
  await page.locator(".send").dblclick({ force: true });
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await ask(page, "Add one");
  await page.getByText("Waiting to be sent").waitFor();
  await type(page, "Half a thou");
  first.open("A=EVAL(expr=6 * 7)");
  await figure(page, "43");
  expect(await questions(page)).toEqual(["Six times seven", "Add one"]);
  expect([model.requests.length, await page.locator("#question").inputValue()]).toEqual([2, "Half a thou"]);
});

inBoth("a thread is sealed with its key, and another key sees none of it", async (browser) => {
  const engine = { model: scriptedModel("A=EVAL(expr=6 * 7)") };
  const { page } = await openApp({ engine, app: { apiKeys: ["key-of-ann", "key-of-bob"] }, viewport: PHONE, browser });
  const signIn = async (key) => {
    await page.getByLabel("API key").fill(key);
    await page.keyboard.press("Enter");
    await page.getByLabel("API key").waitFor({ state: "detached" });
  };
  // It waits for the key.
  await ask(page, "A secret sum");
  await signIn("key-of-ann");
  await figure(page, "42");
  // The question alone, which is stored first, takes about 100 bytes.
  await soon(async () =>
    JSON.parse(await stored(page))
      .flat()
      .some(({ data }) => data > 300),
  ).toBe(true);
  expect(await stored(page)).not.toMatch(/secret|key-of/);

  await page.reload();
  await signIn("key-of-bob");
  await page.getByText("Try one").waitFor();
  expect(await questions(page)).toEqual([]);
  await page.reload();
  await signIn("key-of-ann");
  await figure(page, "42");
});

inBoth("two tabs add to one thread, and a reload during a run keeps its question", async (browser) => {
  const model = scriptedModel("A=EVAL(expr=11)", "A=EVAL(expr=22)", () => gate().opened, "A=EVAL(expr=33)");
  const { page, url } = await openApp({ engine: { model }, viewport: PHONE, browser });
  const other = await page.context().newPage();
  await other.goto(url);
  await ask(page, "First");
  await figure(page, "11");
  await ask(other, "Second");
  await figure(other, "22");
  await ask(page, "Third");
  await soon(() => model.requests.length).toBe(3);
  await soon(() => stored(page)).toContain("Third");
  await page.reload();
  await reach(page, "stopped");
  await page.getByRole("button", { name: "Try again" }).click();
  await figure(page, "33");
  expect(await questions(page)).toEqual(["First", "Second", "Third"]);
});

test("a clarifying question's replies and a name's rivals are buttons", async () => {
  let program = 'A=ASK_USER(question="Which town?", choices=["Show Springfield", "Show Oslo"])';
  const { page } = await openApp({ engine: { model: scriptedModel(() => program) }, viewport: PHONE });
  await ask(page, "Show that town");
  await page.getByText("Which town?", { exact: true }).waitFor();
  program = 'A=GEOCODE(query="Springfield")';
  await page.getByRole("button", { name: "Show Springfield" }).dblclick();
  await page.locator(".choices button", { hasText: "Ohio" }).click();
  expect(await questions(page)).toEqual([
    "Show that town",
    "Show Springfield",
    "Show Springfield, Ohio, United States",
  ]);
});
