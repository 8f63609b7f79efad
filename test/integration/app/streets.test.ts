import { rmSync } from "node:fs";
import { afterAll, expect, it } from "vitest";
import { buildRegion } from "../../../src/providers/region/build.ts";
import { townFiles } from "../../providers/region/town.ts";
import { mapDrawn, openApp } from "./browser.ts";

const files = townFiles();
afterAll(() => rmSync(files.folder, { recursive: true }));

it("draws the region's tiles, and asks OpenFreeMap for nothing until a click", async () => {
  await buildRegion(files.region, { osm: files.osm });
  const [tiles, online] = [[], []];
  const { page } = await openApp({
    engine: { region: files.region },
    app: { page: { suggestions: [{ question: "Far away", program: 'A=GEOCODE(query=["36,136", "36.01,136.01"])' }] } },
    async before(page) {
      page.on("response", (reply) => reply.url().includes("/tools/stepline/tiles/") && tiles.push(reply.status()));
      // The browser answers for OpenFreeMap, so nothing leaves it.
      await page.route("https://tiles.openfreemap.org/**", (route) => {
        online.push(route.request().url());
        const json = { tiles: ["https://tiles.openfreemap.org/planet/{z}/{x}/{y}.pbf"], maxzoom: 14 };
        return route.fulfill(online.length === 1 ? { json } : { status: 204 });
      });
    },
  });
  await mapDrawn(page);
  await expect.poll(() => [...new Set(tiles)], { timeout: 20_000 }).toEqual([200]);
  await page.getByText("Far away").click();
  const offer = page.getByRole("button", { name: "Show streets (online)" });
  await offer.waitFor();
  expect(online).toEqual([]);
  await offer.click();
  await expect.poll(() => online.some((url) => url.endsWith(".pbf")), { timeout: 20_000 }).toBe(true);
});
