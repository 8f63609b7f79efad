import { describe, expect, it } from "vitest";
import { entryFee } from "../../../src/providers/places/entry-fee.ts";
import { placesFromSettings } from "../../../src/providers/places/from-settings.ts";
import { callContext } from "../../support/context.ts";
import { loopback } from "../../support/loopback.ts";
import { googlePlace, hotPepperReply, hotPepperShop, osmNode, STATION } from "./fixtures.ts";

const AOI = { name: "Aoi", ...STATION };

async function serve(settings, handle) {
  const { url, requests } = await loopback(handle);
  return { ...placesFromSettings(settings(url)), requests, context: callContext() };
}
const google = (url) => ({ GOOGLE_MAPS_API_KEY: "key-0123456789", GOOGLE_MAPS_BASE_URL: url });
const overpass = (url) => ({ OVERPASS_BASE_URL: url });

describe("a place's details", () => {
  it("asks Google for no dear field but those wanted, and credits its sources", async () => {
    const found = googlePlace("Aoi", 100, { nationalPhoneNumber: "075", attributions: [{ provider: "Guide" }] });
    const { places, requests, context } = await serve(google, () => ({
      places: [googlePlace("Next door", 60), found],
    }));
    expect(await places.details(AOI, ["phone"], context)).toMatchObject({ name: "Aoi", phone: "075" });
    const mask = requests[0].headers["x-goog-fieldmask"];
    expect(mask).toContain("places.nationalPhoneNumber");
    expect(mask).not.toMatch(/OpeningHours|editorialSummary|priceLevel|rating|websiteUri/);
    expect(JSON.stringify(context.attributions)).toContain("Guide");
  });

  it("never takes a neighbour's", async () => {
    const { places, context } = await serve(overpass, () => ({
      elements: [osmNode({ name: "Aoi Annex", opening_hours: "24/7" }, 10)],
    }));
    expect(await places.details(AOI, ["hours"], context)).toBeUndefined();
  });

  it("come from OpenStreetMap", async () => {
    const elements = [
      osmNode({ name: "Aoi", highway: "bus_stop" }, 5),
      osmNode({ name: "葵", "name:en": "Aoi", "contact:phone": "075" }, 50),
    ];
    const { places, context } = await serve(overpass, () => ({ elements }));
    expect(await places.details(AOI, ["phone"], context)).toMatchObject({ name: "葵", phone: "075" });
  });

  it("come from Hot Pepper, whose names have the branch too", async () => {
    const settings = (url) => ({ HOTPEPPER_API_KEY: "key-0123456789", HOTPEPPER_BASE_URL: url });
    const { restaurants, context } = await serve(settings, () =>
      hotPepperReply([hotPepperShop("和食 Aoi 駅前店", 20)]),
    );
    expect(await restaurants.details(AOI, ["price"], context)).toMatchObject({ price: "2001～3000円" });
  });
});

it.each([
  [{ query: "cafe", radiusM: 500 }, "DISTANCE"],
  [{ query: "temple", radiusM: 500 }, "POPULARITY"],
  [{ query: "temple" }, "DISTANCE"],
  [{ query: "Aoi Kissa" }, undefined],
])("Google ranks %j by %s", async (request, ranking) => {
  const { places, requests, context } = await serve(google, () => ({}));
  await places.search({ near: STATION, max: 20, ...request }, context);
  expect(JSON.parse(requests[0].body).rankPreference).toBe(ranking);
});

it("says plainly that Overpass is busy", async () => {
  const busy = () =>
    new Response("<p>The data is made available under ODbL.</p>", { status: 504, headers: { "retry-after": "0" } });
  const { places, context } = await serve(overpass, busy);
  const search = places.search({ query: "cafe", near: STATION, max: 1 }, context);
  await expect(search).rejects.toThrow(/^Overpass: HTTP 504: the server is too busy\. Try again in a minute\.$/);
});

it.each([
  ["一般　1,030円（830円）中学・高校生　350円", 1030],
  ["500円※茶室は別途700円", 500],
  ["参拝料　高校生以上　500円　小・中学生　300円", 500],
  ["大人（高校生以上）550円", 550],
  ["拝観無料", 0],
  ["€12", 12],
  ["小学生　200円", undefined],
  ["宿泊　大人　3,000円", undefined],
  ["普通車　1時間　100円", undefined],
  ["小学生無料　大人　志納", undefined],
])("the entry fee in %s is %s", (text, fee) => {
  expect(entryFee(text)).toBe(fee);
});
