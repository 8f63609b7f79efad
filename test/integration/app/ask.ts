import { once } from "node:events";
import { expect, test } from "vitest";
import { defineStep, z } from "../../../src/index.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { ask, gate, inBoth, openApp, PHONE, reach, seriousFindings } from "./browser.ts";

/** A step that finds one place and then waits to be cancelled. */
function endlessSearch() {
  const signals = [];
  const step = defineStep({
    name: "SEEK",
    summary: "Looks for places.",
    input: z.object({}),
    output: z.string(),
    async run(_, { signal, pin }) {
      signals.push(signal);
      pin({ name: "First find", lat: 35, lng: 135 });
      await once(signal, "abort");
      throw signal.reason;
    },
  });
  return { steps: [step], signals };
}
const draft = (page) => page.locator("#question").inputValue();
const answer = (page) => page.locator(".answer .wording").last().textContent();

test("lines and pins come while the model writes, and Stop cancels the model and the step", async () => {
  const { steps, signals } = endlessSearch();
  const model = scriptedModel(async ({ onText, signal }) => {
    onText("A=EVAL(expr=1)\nB=SEEK()\n");
    await once(signal, "abort");
    throw signal.reason;
  });
  const { page } = await openApp({ engine: { model, steps }, viewport: PHONE });
  await ask(page, "Find things");
  await page.getByText("1 on the map").waitFor({ state: "attached" });
  await page.locator(".program > summary").click();
  await page.locator('li[data-status="ok"]', { hasText: /EVAL.*ms|EVAL.* s/ }).waitFor();
  await page.locator('li[data-status="running"]', { hasText: "SEEK" }).waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  await reach(page, "stopped");
  await expect
    .poll(() => [model.requests[0].signal.aborted, signals[0].aborted], { timeout: 10_000 })
    .toEqual([true, true]);
  expect(await draft(page)).toBe("Find things");
});

test("in Japanese, the Enter that ends a composition does not ask; a follow-up sees the last answer", async () => {
  const model = scriptedModel("A=EVAL(expr=6 * 7)", "A=EVAL(expr=PREVIOUS + 1)");
  const { page } = await openApp({ engine: { model }, viewport: PHONE, locale: "ja" });
  await page.getByRole("button", { name: "府県ごとの売上を塗り分けて" }).waitFor();
  const box = page.locator("#question");
  await box.fill("六かける七");
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  expect(await page.locator("main").getAttribute("data-state")).toBe("idle");
  await box.press("Enter");
  await reach(page, "done");
  await ask(page, "それに一を足して");
  await page.locator(".figure", { hasText: "43" }).waitFor();
  await page.getByRole("button", { name: "新規" }).click();
  await ask(page, "もう一度");
  await reach(page, "done");
  expect(JSON.stringify(model.requests[1].messages)).toContain("六かける七");
  expect(JSON.stringify(model.requests[2].messages)).not.toContain("六かける七");
});

test("a location that is denied can be typed, and one that is allowed follows the reader", async () => {
  const { page } = await openApp({ engine: { model: scriptedModel("A=EVAL(expr=GPS.lat)") }, viewport: PHONE });
  await page.getByRole("button", { name: "Use my location" }).click();
  await page.getByText("Location is blocked").waitFor();
  await page.getByLabel("Where you are").fill("Oslo");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Oslo", pressed: true }).waitFor();
  await ask(page, "How far north am I?");
  await reach(page, "done");
  expect(await answer(page)).toMatch(/^59\.9/);

  await page.context().grantPermissions(["geolocation"]);
  await page.context().setGeolocation({ latitude: 12.5, longitude: 3 });
  await page.getByRole("button", { name: "Oslo", pressed: true }).click();
  await page.getByRole("button", { name: "Use my location" }).click();
  await page.getByText("Using my location").waitFor();
  await ask(page, "And now?");
  await page.locator(".figure", { hasText: "12.5" }).waitFor();
  await page.context().setGeolocation({ latitude: 13.25, longitude: 3 });
  await page.getByText("Using my location").waitFor();
  await ask(page, "And after a walk?");
  await page.locator(".figure", { hasText: "13.25" }).waitFor();
});

test("a question that needs the location offers to share it, and is asked again", async () => {
  const model = scriptedModel('A=NEARBY(query="temple", max=1)');
  const geolocation = { latitude: 34.991, longitude: 135.758 };
  const { page } = await openApp({ engine: { model }, viewport: PHONE, permissions: ["geolocation"], geolocation });
  await ask(page, "Any old temple around here");
  await expect.poll(() => draft(page), { timeout: 20_000 }).toBe("Any old temple around here");
  await page.getByRole("button", { name: "Use my location and ask again" }).click();
  await page.locator(".entry-card", { hasText: "Higashi Hongan-ji" }).waitFor();
  expect([await page.locator(".turn").count(), await draft(page)]).toEqual([1, ""]);
});

test("a download, a slow model and the answer as it is written are all told", async () => {
  const [fetched, planned, written] = [gate(), gate(), gate()];
  const model = scriptedModel(
    async () => {
      model.download = { downloaded: 500e6, total: 2_500e6 };
      await fetched.opened;
      model.download = undefined;
      await planned.opened;
      return 'A=ANSWER(question="Say something", data=SHOPS)';
    },
    async ({ onText }) => {
      onText('{"answer": "Our shops are');
      await written.opened;
      throw new Error("The model has gone.");
    },
  );
  const { page } = await openApp({ engine: { model }, viewport: PHONE, before: (page) => page.clock.install() });
  await ask(page, "Tell me a story");
  await page.getByText("500 of 2,500 MB").waitFor();
  fetched.open();
  await page.clock.fastForward(20_000);
  await page.getByText("This is taking a while").waitFor();
  planned.open();
  await page.locator(".writing", { hasText: "Our shops are" }).waitFor();
  written.open();
});

test("with no model the page says what works, in Japanese too", async () => {
  const { page } = await openApp({ viewport: PHONE, locale: "ja" });
  await page.getByText("AIモデルを利用できない").waitFor();
  await ask(page, "なにか面白い話をして");
  await page.locator(".turn").getByText("AIモデルを利用できない").waitFor();
  expect(await page.locator(".turn").innerText()).not.toMatch(/OPENAI|[a-z]{3,} [a-z]{3,}/);
  expect(await page.locator(".turn .suggestions button").count()).toBe(3);
});

inBoth("a dropped stream, a proxy's error and a failed run each say so and keep the question", async (browser) => {
  const model = scriptedModel("B=SEEK()", "A=EVAL(expr=1 / 0)");
  const { page, server } = await openApp({ engine: { model, steps: endlessSearch().steps }, viewport: PHONE, browser });
  const failsWith = async (text) => {
    await page.getByRole("alert").filter({ hasText: text }).waitFor();
    await expect.poll(() => draft(page), { timeout: 10_000 }).toBe("Find things");
  };
  await ask(page, "Find things");
  await page.getByText("Looking it up").waitFor();
  server.closeAllConnections();
  await failsWith("The connection was lost");

  await page.route("**/v1/ask", (route) => route.fulfill({ status: 502, body: "Bad gateway" }), { times: 1 });
  await page.getByRole("button", { name: "Try again" }).click();
  await failsWith("Something went wrong");
  expect(await page.locator(".program").textContent()).toContain("HTTP 502");
  await page.getByRole("button", { name: "Try again" }).click();
  await failsWith(/zero|Sorry/i);
  expect(await page.locator(".turn").count()).toBe(1);
  expect(await seriousFindings(page)).toEqual([]);
});

test("behind a key, a file dropped early is previewed as it was read and can be asked about", async () => {
  const model = scriptedModel("A=COUNT(items=VISITS_2025)");
  const { page } = await openApp({ engine: { model }, app: { apiKeys: ["open-sesame"] }, viewport: PHONE });
  await page.getByLabel("API key").waitFor();
  const dataTransfer = await page.evaluateHandle(() => {
    const carried = new DataTransfer();
    carried.items.add(new File(['code,paid\n007,"1,200"\n008,30\n'], "visits 2025.csv"));
    return carried;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await page.getByText("This file could not be read").waitFor();
  await page.getByRole("button", { name: "Done" }).click();
  await page.getByLabel("API key").fill("open-sesame");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "VISITS_2025", exact: true }).click();
  await page.locator("dialog td").first().waitFor();
  expect(await page.locator("dialog td").allTextContents()).toEqual(["007", "1200", "008", "30"]);
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByRole("button", { name: "Done" }).click();
  await ask(page, "How many visits?");
  await reach(page, "done");
  expect(await answer(page)).toBe("2");

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "bad.xlsx", mimeType: "application/zip", buffer: Buffer.from("PK\x03\x04broken") });
  await page.getByText("This file could not be read").waitFor();
  await page.getByRole("button", { name: "Remove" }).click();

  // From here on the server no longer knows the page's key.
  await page.route("**/v1/*", (route) =>
    route.continue({ headers: { ...route.request().headers(), authorization: "Bearer withdrawn" } }),
  );
  await ask(page, "And now?");
  await page.getByText("That key was refused").waitFor();
  await page.unrouteAll();
  await page.getByLabel("API key").fill("open-sesame");
  await page.keyboard.press("Enter");
  await page.getByLabel("API key").waitFor({ state: "detached" });
  expect([await page.getByRole("alert").count(), await draft(page)]).toEqual([0, "And now?"]);

  await page.getByRole("button", { name: "Show", exact: true }).click();
  await page.route("**/v1/export/*", (route) => route.continue({ headers: {} }));
  await page.getByLabel("Download CSV").click();
  await page.getByLabel("API key").waitFor();
});
