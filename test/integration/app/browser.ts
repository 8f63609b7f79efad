import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
// A Playwright from before 1.66, which opens no page without a BiDi command that Firefox ESR lacks.
import { firefox } from "playwright-bidi";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { SAMPLE_SUGGESTIONS } from "../../../src/cli/sample.ts";
import { createApp } from "../../../src/server/index.ts";
import { testEngine } from "../../support/engine.ts";

const DESKTOP = { width: 1360, height: 860 };
export const PHONE = { width: 360, height: 740 };
/** Too narrow for an empty map, which is costly to draw without a graphics card. */
export const TABLET = { width: 820, height: 1100 };
const SAMPLES = { places: [{ path: "samples/kyoto.csv" }], tables: { SHOPS: { path: "samples/shops.csv" } } };
const AXE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.STEPLINE_TEST_CHROMIUM ?? "/usr/bin/chromium",
      // Nothing but the test's own server can be reached.
      args: ["--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    }),
  // This channel drives an unpatched Firefox, through WebDriver BiDi.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.STEPLINE_TEST_FIREFOX ?? "/usr/bin/firefox-esr",
      firefoxUserPrefs: { "network.dns.disabled": true },
    }),
};
const launched = {};

beforeAll(() => {
  if (!existsSync("dist/web/index.html")) throw new Error("Build the app first: npm run build");
});
afterAll(() => Promise.allSettled(Object.values(launched).map(async (browser) => (await browser).close())));

/** A test that runs in Chromium and in Firefox. Pass its argument to `openApp` as `browser`. */
export const inBoth = (name, run) => test.each(Object.keys(LAUNCHERS))(`${name} (%s)`, run);

/**
 * Opens the built app in Chromium or another `browser`, against a real server with the sample data. `engine` and `app` are options of
 * `createEngine` and `createApp`, `before(page)` runs ahead of loading, and the rest are the browser context's.
 * The test fails on any uncaught error or breach of the content security policy.
 */
export async function openApp({ engine = {}, app = {}, mount = "/tools/stepline", before, ...context } = {}) {
  const page = { suggestions: SAMPLE_SUGGESTIONS, ...app.page };
  const host = new Hono().route(mount, createApp(await testEngine({ ...SAMPLES, ...engine }), { ...app, page }));
  const server = serve({ fetch: host.fetch, port: 0, hostname: "127.0.0.1" });
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}${mount}`;
  return { page: await visit(url, { before, ...context }), server, url };
}

export async function visit(url, { before, browser = "chromium", ...options } = {}) {
  launched[browser] ??= LAUNCHERS[browser]();
  const context = await (await launched[browser]).newContext({
    viewport: DESKTOP,
    locale: "en-GB",
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await before?.(page);
  await page.goto(url);
  return page;
}

export const isChromium = (page) => page.context().browser().browserType().name() === "chromium";

/** Through BiDi, `fill` sets a value that React does not notice, so there the text is typed. */
export async function type(page, text, box = page.locator("#question")) {
  if (isChromium(page)) return box.fill(text);
  await box.press("ControlOrMeta+a");
  await box.pressSequentially(text);
}

export async function ask(page, question) {
  await type(page, question);
  await page.keyboard.press("Enter");
}

/** Waits until the run is in this state of `useStepline`'s. */
export const reach = (page, state) => page.locator(`main[data-state="${state}"]`).waitFor({ state: "attached" });

export async function download(page, format) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByLabel(`Download ${format}`).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

export const mapDrawn = (page) => page.locator('.canvas[aria-busy="false"]').waitFor();

/** What axe finds serious or critical on the page as it stands. */
export async function seriousFindings(page) {
  if (!(await page.evaluate("Boolean(window.axe)"))) await page.evaluate(await readFile(AXE, "utf8"));
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** All that the page keeps in its databases, as text. What is sealed shows as its size. */
export const stored = (page) =>
  page.evaluate(`(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const all = [];
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      all.push(name, await done(database.transaction("turns").objectStore("turns").getAll()));
      database.close();
    }
    return JSON.stringify(all, (_, value) => (value instanceof ArrayBuffer ? value.byteLength : value));
  })()`);

/** Something for a scripted model to wait on, until the test opens it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
