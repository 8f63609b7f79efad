import { join } from "node:path";
import { expect, test } from "vitest";
import { defineStep, z } from "../../../src/index.ts";
import { GOOGLE_ATTRIBUTION } from "../../../src/providers/google.ts";
import { buildRegion } from "../../../src/providers/region/build.ts";
import { scratchFolder } from "../../support/cli.ts";
import { loopback } from "../../support/loopback.ts";
import { download, mapDrawn, openApp, PHONE, reach, seriousFindings, stored } from "./browser.ts";

/** Opens the app and runs a program, as its one suggestion. */
async function show(program, { page: settings, ...options } = {}) {
  const { page } = await openApp({
    app: { page: { suggestions: [{ question: "Show it", program }], ...settings } },
    ...options,
  });
  await choose(page, "Show it");
  return page;
}
async function choose(page, name) {
  await page.getByRole("button", { name }).press("Enter");
  await reach(page, "done");
}
const downloaded = async (page, format) => (await download(page, format)).text;
const column = (page, n) => page.locator(`.data td:nth-child(${n})`).allTextContents();

test("a time series is drawn whole as a line, within the content security policy, and downloads as SVG", async () => {
  const page = await show(
    `M=SQL(query="SELECT (DATE '2025-01-01' + to_months(staff::INT % 9))::DATE AS month, sum(sales) AS sales FROM SHOPS GROUP BY 1 ORDER BY 1")`,
  );
  await page.locator(".chart .mark-line path").waitFor();
  expect(await page.locator(".chart").getAttribute("aria-label")).toBe("sales by month");
  expect(await page.locator(".chart").evaluate((chart) => chart.scrollHeight - chart.clientHeight)).toBe(0);
  expect(await seriousFindings(page)).toEqual([]);
  expect(await downloaded(page, "SVG")).toContain(">2025-01</text>");
});

test("a choropleth has a legend, a chart, a rationale and downloads, and nothing is fetched from elsewhere", async () => {
  const fetched = [];
  const { page, url } = await openApp({
    before: (page) => page.on("request", (request) => fetched.push(request.url())),
  });
  await page.getByText("Try one").waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await choose(page, "Shade the prefectures");
  await mapDrawn(page);
  expect(await page.locator(".legend li").allTextContents()).toEqual(["28.9M", "72.4M", "204M", "611M", "889M"]);
  expect(await page.locator(".chart li").first().textContent()).toBe("京都府889,300,000");
  await page.locator(".program > summary").click();
  await page.getByRole("button", { name: /SORT_BY/ }).press("Enter");
  expect(await page.locator(".rationale h3").allTextContents()).toEqual(["In TOTALS", "Out RANKED"]);
  expect(await seriousFindings(page)).toEqual([]);
  expect(await download(page, "CSV")).toEqual({
    name: "Shade-the-prefectures-by-our-sales.csv",
    text: expect.stringMatching(/^\uFEFFprefecture,sales\r\n京都府,889300000\r\n/),
  });
  expect(await downloaded(page, "KML")).toContain("<Polygon>");
  expect(JSON.parse(await downloaded(page, "GeoJSON")).features).toHaveLength(5);
  expect(await downloaded(page, "Excel")).toMatch(/^PK/);
  const report = await downloaded(page, "Report");
  expect(report).toMatch(/<h1>Shade the prefectures.*889300000/s);
  expect(report, "the shops' own rows").not.toContain("floor_m2");
  expect(fetched.filter((address) => !address.startsWith(url) && !address.startsWith("blob:"))).toEqual([]);
  expect(fetched.filter((address) => address.includes("editor"))).toEqual([]);
});

test("a trip fits a dark phone, with its timeline and its estimate in sight", async () => {
  const { page } = await openApp({ viewport: PHONE, colorScheme: "dark", mount: "/" });
  await choose(page, "Plan tomorrow");
  await page.getByText("Estimate", { exact: true }).waitFor();
  expect(await page.locator(".caveat").textContent()).toContain("straight-line");
  await page.locator(".timeline button", { hasText: "Nijo Castle" }).click();
  const number = await page.locator(".entry-card", { hasText: "Nijo Castle" }).locator(".pin").textContent();
  const map = await page.locator(".map").boundingBox();
  expect([map.y > 0, map.y + map.height < PHONE.height / 2], "the map stays in view").toEqual([true, true]);
  await page.getByRole("button", { name: /^Table/ }).click();
  expect(await page.locator("tr.selected").textContent()).toContain("二条城");
  expect(await page.locator("tr.selected .pick").textContent()).toBe(number);
  expect(await downloaded(page, "Calendar")).toContain("BEGIN:VEVENT");
  expect((await downloaded(page, "KML")).match(/<name>[^<]*(二条城|Nijo Castle)<\/name>/g)).toEqual([
    expect.not.stringContaining("To "),
    expect.stringContaining("To "),
  ]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  expect(await seriousFindings(page)).toEqual([]);
});

test("a formatted plan fits a phone, shows its stops once, and keeps its table in a report", async () => {
  const row = (at) =>
    `| 0${at}:00–0${at}:45 | **{A[${at}].name}** | 12 min by bike, then a walk | ¥1,300 | Last entry 16:00 |`;
  const say = `[Set out]({A[1].maps_url}) **early**.\\n| Time | Stop | Getting there | Fee | Note |\\n|---|---|---|---|---|\\n${row(0)}\\n${row(1)}`;
  const page = await show(
    `A=PLAN_TRIP(start="Kyoto Station", depart="tomorrow 09:00", must=["Nijo Castle"], mode="bike")\nB=RESULT(var=A, say="${say}")`,
    { viewport: PHONE },
  );
  expect(await page.locator(".answer strong").allTextContents()).toEqual(["early", "Kyoto Station", "Nijo Castle"]);
  expect(await page.getByRole("link", { name: "Set out" }).getAttribute("href")).toMatch(/^https:.*maps/);
  expect(await page.locator(".worded-table").evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
  expect(await page.locator(".entry-card").count()).toBe(0);
  await page.getByText("Stops and directions").click();
  await page.locator(".entry-card", { hasText: "Nijo Castle" }).waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  expect(await downloaded(page, "Report")).toMatch(/<td[^>]*><strong>Nijo Castle/);
});

test("on a phone, a walk from where the reader is can be followed on a region's streets", async () => {
  const region = join(await scratchFolder(), "shibuya");
  await buildRegion(region, { osm: "samples/shibuya.osm.pbf" });
  const tiles = [];
  const suggestions = [{ question: "Walk", program: 'WAY=ROUTE(to="Shibuya Niku Yokocho", mode="walk")' }];
  const { page } = await openApp({
    engine: { region },
    app: { page: { suggestions } },
    viewport: PHONE,
    permissions: ["geolocation"],
    geolocation: { latitude: 35.6595, longitude: 139.7006 },
    before: (page) => page.on("response", (reply) => /\/tiles\//.test(reply.url()) && tiles.push(reply.status())),
  });
  await page.getByRole("button", { name: "Use my location" }).click();
  await choose(page, "Walk");
  await page.getByText("1 on the map, with here").waitFor({ state: "attached" });
  expect(await page.locator(".entry-card > button").textContent()).toMatch(/^Your location → .*\d min$/);
  await page.getByRole("link", { name: "Open in Google Maps" }).waitFor();
  await page.getByRole("button", { name: "Step by step" }).click();
  await page.getByRole("button", { name: /^Head / }).waitFor();
  await mapDrawn(page);
  const scale = () => page.locator(".maplibregl-ctrl-scale").textContent().then(Number.parseFloat);
  const whole = await scale();
  await page.getByRole("button", { name: /^Arrive / }).click();
  await expect.poll(scale, { timeout: 20_000 }).toBeLessThan(whole);
  expect(tiles).toContain(200);
});

test("a pin selects its row on a tile style, and markup in it stays text", async () => {
  const markup = "<img src=x onerror=alert(1)><script>alert(1)</script>";
  const rows = [
    ["Nowhere", null, null, "https://example.com/"],
    [markup, 35, 135, "javascript:alert(1)"],
  ];
  const style = { version: 8, sources: {}, layers: [] };
  const tiles = await loopback(() => Response.json(style, { headers: { "access-control-allow-origin": "*" } }));
  const engine = { tables: { T: { header: ["name", "lat", "lng", "site"], rows } } };
  const page = await show('A=MAP(table=T, color="site")', {
    engine,
    viewport: PHONE,
    page: { mapStyle: `${tiles.url}/style.json` },
  });
  await mapDrawn(page);
  const [map, legend] = await Promise.all([".map canvas", ".legend"].map((part) => page.locator(part).boundingBox()));
  expect(legend.y, "a phone's legend hides no pin").toBeGreaterThanOrEqual(map.y + map.height - 1);
  await page.locator(".map canvas").click();
  expect(await page.locator('.entry-card > [aria-pressed="true"]').textContent()).toBe(markup);
  await page.getByRole("button", { name: /^Table/ }).click();
  expect(await page.locator("tr.selected .pick").textContent()).toBe("2");
  expect(await page.locator('main :is(img, script, a[href^="javascript"])').count()).toBe(0);
  expect(await page.locator(".data a").getAttribute("href")).toBe("https://example.com/");
  expect(tiles.requests).toHaveLength(1);
});

test("a table sorts and pages, says when it is cut, and downloads whole", async () => {
  const engine = {
    limits: { resultRows: 120 },
    tables: { T: { header: ["n"], rows: Array.from({ length: 130 }, (_, n) => [n]) } },
  };
  const page = await show("A=RESULT(var=T)", { engine, viewport: PHONE });
  await page.getByText("Only the first 120 of 130 rows").waitFor();
  await page.getByRole("button", { name: "n", exact: true }).dblclick();
  await page.getByLabel("Next page").click();
  expect(await column(page, 1)).toEqual(Array.from({ length: 50 }, (_, n) => String(69 - n)));
  expect((await downloaded(page, "CSV")).trim().split("\r\n")).toHaveLength(131);
});

test("a total shows no source rows, and a table its other columns only on request", async () => {
  const suggestions = [
    { question: "The total", program: 'A=SQL(query="SELECT sum(sales) FROM SHOPS")' },
    { question: "The best", program: 'A=SORT_BY(table=SHOPS, by="staff", order="desc", limit=3)' },
  ];
  const { page } = await openApp({ app: { page: { suggestions } }, viewport: PHONE });
  await choose(page, "The total");
  expect(await page.locator(".data tbody tr").count()).toBeLessThan(2);
  expect(await page.getByLabel("Download KML").count()).toBe(0);
  await page.getByRole("button", { name: "New" }).click();
  await choose(page, "The best");
  await page.getByRole("button", { name: /^Table/ }).click();
  const headers = () => page.locator(".data th button").allTextContents();
  expect(await headers()).toEqual(["name", "address", "staff"]);
  await page.getByLabel(/All columns/).check();
  expect(await headers()).toContain("floor_m2");
  expect(await downloaded(page, "CSV")).toContain("floor_m2");
});

test("a search has its centre on the map, and cards with distances and links", async () => {
  const page = await show('A=NEARBY(query="cafe", near="Nishiki Market", radius_m=3000, open_at="tomorrow 12:00")', {
    viewport: PHONE,
  });
  const card = page.locator(".entry-card").first();
  expect(await card.textContent()).toMatch(/^1.+\d k?m.*cafe.*Open.*Directions$/);
  expect(await card.getByRole("link").getAttribute("href")).toMatch(/^https:.*destination=34\.9881,135\.7606$/);
  expect(await page.locator(".answer").textContent(), "the list is not said twice").not.toContain("1. ");
  await page.getByText(/on the map, with Nishiki Market/).waitFor({ state: "attached" });
});

const googles = defineStep({
  name: "FOUND",
  summary: "A place under Google's terms.",
  input: z.object({}),
  output: z.array(z.object({ name: z.string(), lat: z.number(), lng: z.number() })),
  run(_, { attribute }) {
    attribute(GOOGLE_ATTRIBUTION);
    return [{ name: "Café", lat: 35.5, lng: 135.25 }];
  },
});

test("Google's results are listed with links, and neither drawn, downloadable nor stored", async () => {
  const page = await show("A=FOUND()", { engine: { steps: [googles] } });
  expect(await page.getByRole("link", { name: "Directions" }).getAttribute("href")).toContain("35.5,135.25");
  expect(await page.locator("canvas, .downloads").count()).toBe(0);

  await expect.poll(() => stored(page), { timeout: 20_000 }).toContain("withheld");
  expect(await stored(page)).not.toContain("Café");
  await page.reload();
  await page.getByRole("button", { name: "Fetch it again" }).click();
  await page.getByRole("button", { name: "Café" }).waitFor();
});

const FAKE_GOOGLE = `window.google = { maps: { Map: class {
  data = { addListener() {}, setStyle() {}, remove() {}, addGeoJson: ({ features }) => (window.drawn = features) };
  fitBounds() {}
} } };
window[new URL(document.currentScript.src).searchParams.get("callback")]();`;

test("with a browser key they go on Google's map", async () => {
  const before = (page) =>
    page.route(/maps\.googleapis\.com.*key=browser-key/, (route) =>
      route.fulfill({ contentType: "text/javascript", body: FAKE_GOOGLE }),
    );
  const page = await show("A=FOUND()", {
    engine: { steps: [googles] },
    page: { googleMapsBrowserKey: "browser-key" },
    viewport: PHONE,
    before,
  });
  await expect
    .poll(() => page.evaluate("window.drawn?.[0].geometry.coordinates"), { timeout: 10_000 })
    .toEqual([135.25, 35.5]);
  expect(await page.locator(".maplibregl-canvas").count()).toBe(0);
  await page.evaluate("gm_authFailure()");
  await page.getByRole("alert").filter({ hasText: "did not accept this site's map key" }).waitFor();
});

test("the first screen loads at most 150 kB of gzipped script", async () => {
  const scripts = [];
  const before = (page) => page.on("response", (reply) => reply.url().endsWith(".js") && scripts.push(reply));
  const { page } = await openApp({ viewport: PHONE, before });
  await page.getByText("Try one").waitFor();
  const sizes = await Promise.all(scripts.map((reply) => reply.request().sizes()));
  const bytes = sizes.reduce((sum, { responseBodySize }) => sum + responseBodySize, 0);
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThan(150_000);
});
