import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { createClient } from "../../../src/client/index.ts";
import { ask, inBoth, openApp, reach, TABLET, visit } from "./browser.ts";
import { box, button, enter, field, look, openEditor, run, soon, textOf, valueFrom, write } from "./edit-actions.ts";

const giving = (n) => `A=EVAL(expr=${n})`;

/** The editor, and a client that plays a second builder. */
async function building(options) {
  const { page, url } = await openEditor({ viewport: TABLET, ...options });
  return { page, url, dialog: page.getByRole("dialog"), ...createClient({ url }) };
}

async function openSaved(page, name) {
  await button(page, "Programs").click();
  await button(page.getByRole("dialog"), name).click();
  await page.getByRole("dialog").getByRole("heading", { name }).waitFor();
  await button(page.getByRole("dialog"), "Open").first().click();
}

inBoth("a stale tab is told of the other's save and publish, and Enter does not take a taken name", async (browser) => {
  const { page, url, dialog, programs } = await building({ browser });
  await programs.save("N", { program: giving(1) });
  await openSaved(page, "N");
  const other = await visit(url, { viewport: TABLET, browser });
  await button(other, "Edit").click();
  await write(other, giving(2));
  await button(other, "Save").click();
  await enter(other, "Name", "n");
  await other.getByText("N already exists").waitFor();
  await other.keyboard.press("Enter");
  expect(await programs.versions("N")).toHaveLength(1);
  await button(other, "Save and publish as version 2").click();
  await other.getByText("v2", { exact: true }).waitFor();

  await page.evaluate("dispatchEvent(new Event('focus'))");
  await page.getByText("v2 is newer").waitFor();
  expect(await page.locator(".editor-bar .live").count()).toBe(0);
  await write(page, giving(3));
  await button(page, "Save").click();
  await button(dialog, "Save version").click();
  await dialog.getByText(giving(2)).waitFor();
  await look(page, "conflict");
  await button(dialog, "Save as version 3").click();
  await page.getByText("v3", { exact: true }).waitFor();

  await button(page, "Programs").click();
  const first = dialog.getByRole("article", { name: "Version 1" });
  await first.waitFor();
  await programs.publish("N", 3);
  await button(first, "Publish").click();
  await dialog.getByText("Someone else has changed").waitFor();
  expect((await programs.get("N")).version).toBe(3);
});

inBoth(
  "a save whose reply is lost or slow makes one version, of its own program; no draft is lost",
  async (browser) => {
    const { page, dialog, programs } = await building({ browser });
    await programs.save("OTHER", { program: giving(0) });
    // In the page, because through BiDi a request that is intercepted loses its body.
    await page.evaluate(() => {
      const [send, late] = [window.fetch, Promise.withResolvers()];
      let saves = 0;
      window.deliver = late.resolve;
      window.fetch = async (url, init) => {
        const response = await send(url, init);
        if (init.method !== "POST" || !url.endsWith("/MINE/versions")) return response;
        if (saves++ === 0) throw new TypeError("The line was cut.");
        return late.promise.then(() => response);
      };
    });
    await write(page, giving(1));
    await button(page, "Save").click();
    await enter(page, "Name", "MINE");
    await dialog.getByText("could not be reached").waitFor();
    await button(dialog, "Save version").dblclick();
    await page.keyboard.press("Escape");
    await openSaved(page, "OTHER");
    await button(page, "Bring it back").waitFor();
    await page.evaluate("deliver()");
    await button(page, "Bring it back").waitFor({ state: "detached" });
    await button(page, "Undo").click();
    expect([await page.locator(".editor-bar h2").innerText(), await textOf(page)()]).toEqual(["OTHER", giving(0)]);
    expect(await programs.versions("MINE")).toHaveLength(1);

    await write(page, giving(10));
    await openSaved(page, "MINE");
    await write(page, giving(11));
    await openSaved(page, "OTHER");
    await look(page, "drafts");
    await button(page, "Bring it back").last().click();
    await soon(textOf(page)).toBe(giving(10));
    await button(page, "Bring it back").click();
    await soon(textOf(page)).toBe(giving(11));
  },
);

test("a double click deletes nothing, a deletion is warned of and undone, and the store moves", async () => {
  const { page, dialog, programs, examples, store } = await building();
  await programs.save("N", { program: giving(1) });
  await examples.upsert({ question: "What is N?", program: "A=N()", namespace: "maths" });
  const contents = await store.export();
  await button(page, "Programs").click();
  await button(dialog, "Delete: N").dblclick();
  await dialog.getByText("What is N?").waitFor();
  await page.keyboard.press("Enter");
  await look(page, "delete");
  expect(await programs.list()).toHaveLength(1);
  await button(dialog, "Delete it").click();
  await dialog.getByText("Nothing is saved yet").waitFor();
  await page.keyboard.press("Escape");
  await button(page, "Store").click();
  await button(dialog, "Restore").click();
  await dialog.getByText("Programs added: 1").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button(dialog, "Export").click()]);
  const buffer = await readFile(await download.path());

  const to = await building({ colorScheme: "dark" });
  await to.programs.save("N", { program: giving(2) });
  await button(to.page, "Store").click();
  await to.dialog.locator("input[type=file]").setInputFiles({ name: "s.json", mimeType: "application/json", buffer });
  await button(to.dialog, "Replace it").click();
  await to.dialog.getByText(giving(2)).waitFor();
  await look(to.page, "store");
  expect(await to.store.export()).toEqual(contents);
});

test("Keep says what it will answer, warns of a disagreement and of another's example, and takes effect", async () => {
  const { page, url } = await openApp({ viewport: TABLET, engine: { env: { STEPLINE_REUSE: "examples" } } });
  const [dialog, client] = [page.getByRole("dialog"), createClient({ url })];
  const question = "Where is Nagoya?";
  await ask(page, question);
  await reach(page, "done");
  await button(page, "Edit").click();
  await write(page, 'A=GEOCODE(query="Tokyo")');
  await run(page);
  await button(page, "Keep as example").click();
  await page.keyboard.press("Enter");
  await dialog.getByText("The program names Tokyo, but the question does not.").waitFor();
  await button(dialog, "Cancel").click();
  expect((await client.examples.list()).total).toBe(0);

  await write(page, 'A=GEOCODE(query="Nagoya")\nB=COUNT(items=A)');
  await run(page);
  await button(page, "Keep as example").click();
  await dialog.getByText("any place").waitFor();
  await client.examples.upsert({ question, program: giving(1) });
  await button(dialog, "Keep").click();
  await dialog.getByText(giving(1)).waitFor();
  await look(page, "keep");
  await button(dialog, "Replace it").click();
  await dialog.waitFor({ state: "detached" });
  expect(await client.ask("Where is Sendai?")).toMatchObject({ strategy: "reuse", value: 1 });

  await client.programs.save("OTHER", { program: giving(0) });
  for (let times = 0; times < 2; times++) {
    await openSaved(page, "OTHER");
    await button(page, "Ask").click();
    await ask(page, question);
    await button(page, "Edit").click();
    await soon(textOf(page)).toContain("Nagoya");
  }
});

test("what is on the screen is what runs: from a menu, by shortcut and in curl", async () => {
  const suggestions = [{ question: "店はいくつ？", program: "ALL=COUNT(items=SHOPS)" }];
  const { page, url } = await openApp({
    viewport: TABLET,
    timezoneId: "Asia/Kathmandu",
    app: { page: { suggestions } },
  });
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: /店はいくつ/ }).click();
  await reach(page, "done");
  await button(page, "Edit").click();
  await write(page, "A=EVAL(expr=1)\nB=COUNT()");
  await box(page, "B").getByRole("button").click();
  await page.getByLabel(/items/).and(page.locator("select")).selectOption({ label: "SHOPS" });
  await button(page, "Remove step").click();
  await soon(textOf(page)).toBe("A=EVAL(expr=1)");
  await page.keyboard.press("ControlOrMeta+z");
  await soon(textOf(page)).toBe("A=EVAL(expr=1)\nB=COUNT(items=SHOPS)");

  await write(page, "A=EVAL(expr=1)");
  await field(page, "expr").fill("[NOW][0]");
  const [request] = await Promise.all([page.waitForRequest("**/v1/run"), page.keyboard.press("ControlOrMeta+Enter")]);
  expect(request.postDataJSON()).toMatchObject({ program: "A=EVAL(expr=[NOW][0])", language: "ja" });
  await reach(page, "done");
  await button(page, "curl").click();
  expect(await valueFrom(await page.locator(".command").innerText())).toMatch(/\+05:45$/);
  await page.keyboard.press("Escape");

  const parameters = [{ name: "SIZE", type: "text", choices: ["S", "M"] }];
  await createClient({ url }).programs.save("SIZED", { program: giving("SIZE"), parameters });
  await openSaved(page, "SIZED");
  await button(page, "curl").click();
  await dialog.getByText("Give SIZE a value to try first").waitFor();
  await page.keyboard.press("Escape");
  await button(page, "Parameters (1)").click();
  await field(page, "Value to try").fill("XL");
  await button(page, "Run").click();
  await page.getByText("among any allowed values").waitFor();
  await field(page, "Name").fill("都市");
  await page.getByText("To be saved, a name must be").waitFor();
  await look(page, "misnamed");
});

test("a program on a dropped file is told how to be saved, and a draft is its key's alone", async () => {
  const { page } = await openEditor({ viewport: TABLET, app: { apiKeys: ["first-key", "second-key"] } });
  const dialog = page.getByRole("dialog");
  const unlock = async (key) => {
    await page.getByLabel("API key").fill(key);
    await page.keyboard.press("Enter");
    await soon(() => button(page, "Add step").isEnabled()).toBe(true);
  };
  await unlock("first-key");
  await write(page, "N=COUNT(items=PRICES)");
  for (const [key, text] of [
    ["second-key", false],
    ["first-key", true],
  ]) {
    await page.reload();
    await button(page, "Edit").click();
    await unlock(key);
    expect((await page.locator(".editor").innerText()).includes("PRICES")).toBe(text);
  }

  await button(page, "Ask").click();
  const file = { name: "prices.csv", mimeType: "text/csv", buffer: Buffer.from("price\n3\n4\n") };
  await page.locator("input[type=file]").setInputFiles(file);
  await button(page, "Done").click();
  await button(page, "Edit").click();
  await button(page, "Save").click();
  await dialog.getByText("PRICES is a file dropped on this page").waitFor();
  await look(page, "dropped");
  await button(dialog, "Make it a parameter").click();
  await enter(page, "Name", "PRICED");
  await page.getByRole("heading", { name: "PRICED" }).waitFor();
});
