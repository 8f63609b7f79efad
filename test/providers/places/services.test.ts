import { describe, expect, it } from "vitest";
import { placesFromSettings } from "../../../src/providers/places/from-settings.ts";
import { hoursText } from "../../../src/providers/places/google-hours.ts";
import { callContext } from "../../support/context.ts";
import { loopback } from "../../support/loopback.ts";
import {
  codesOf,
  googlePlace,
  hotPepperReply,
  hotPepperShop,
  namesOf,
  north,
  osmNode,
  PARIS,
  rakutenHotel,
  rakutenReply,
  STATION,
} from "./fixtures.ts";

const KEY = "secret-key-0123456789";
const SERVICES = {
  google: (url) => placesFromSettings({ GOOGLE_MAPS_API_KEY: KEY, GOOGLE_MAPS_BASE_URL: url }).places,
  overpass: (url) => placesFromSettings({ OVERPASS_BASE_URL: url, STEPLINE_CONTACT: "me@example.org" }).places,
  hotPepper: (url) => placesFromSettings({ HOTPEPPER_API_KEY: KEY, HOTPEPPER_BASE_URL: url }).restaurants,
  rakuten: (url) =>
    placesFromSettings({
      RAKUTEN_APPLICATION_ID: "application-1",
      RAKUTEN_ACCESS_KEY: KEY,
      RAKUTEN_BASE_URL: url,
      RAKUTEN_SITE_URL: "https://example.org/app",
    }).hotels,
};

async function serve(service, handle) {
  const { url, requests } = await loopback(handle);
  const [finder, context] = [SERVICES[service](url), callContext()];
  const search = (request) => finder.search({ near: STATION, radiusM: 500, max: 20, ...request }, context);
  return { search, requests, context };
}

const many = (count, make) => Array.from({ length: count }, (_, at) => make(`P${at}`, at));
const parametersOf = ({ url }) => Object.fromEntries(url.searchParams);

describe.each(Object.keys(SERVICES))("%s", (service) => {
  it("fails on a reply of another shape", async () => {
    const { search } = await serve(service, () => ({ hello: "world" }));
    await expect(search({ query: "ramen" })).rejects.toMatchObject({ code: "provider_failed" });
  });
});

it.each(["google", "hotPepper", "rakuten"])("%s keeps its key out of a 403 that echoes it", async (service) => {
  const { search, requests } = await serve(
    service,
    ({ url }) => new Response(`Denied ${KEY} at ${url}`, { status: 403 }),
  );
  const error = await search({ query: "ramen" }).catch((failure) => failure);
  expect(error.message).toContain("403");
  expect(error.stack).not.toContain(KEY);
  expect(requests).toHaveLength(1);
});

it.each([
  [{ RAKUTEN_APPLICATION_ID: "a" }, /both/],
  [{ OVERPASS_BASE_URL: "overpass.example" }, /OVERPASS_BASE_URL must be/],
])("refuses the settings %j", (settings, message) => {
  expect(() => placesFromSettings(settings)).toThrow(message);
});

it("sets up nothing without settings", () => {
  expect(placesFromSettings({})).toEqual({});
});

describe("Google Places", () => {
  it("searches a kind by type, and leaves out what has closed down", async () => {
    const places = [
      googlePlace("B", 300, { rating: 4.2 }),
      googlePlace("Gone", 10, { businessStatus: "CLOSED_PERMANENTLY" }),
      googlePlace("A", 100),
    ];
    const { search, requests, context } = await serve("google", () => ({ places }));
    expect(await search({ query: "カフェ" })).toMatchObject([{ name: "A" }, { name: "B", rating: 4.2 }]);
    const [{ url, headers, body }] = requests;
    expect([url.pathname, url.search, headers["x-goog-api-key"]]).toEqual(["/v1/places:searchNearby", "", KEY]);
    expect(headers["x-goog-fieldmask"]).not.toContain("nextPageToken");
    expect(JSON.parse(body)).toMatchObject({
      includedTypes: ["cafe", "coffee_shop"],
      locationRestriction: { circle: { radius: 500 } },
    });
    expect(context.attributions[0].restrictions).toContain("google_map_only");
  });

  it("holds a text search to the radius, which Google takes as a hint", async () => {
    const { search } = await serve("google", () => ({ places: [googlePlace("Far", 620), googlePlace("Near", 480)] }));
    expect(namesOf(await search({ query: "Keihan station" }))).toEqual(["Near"]);
  });

  it("follows pages, says when it ran out of them, and caches nothing", async () => {
    const { search, requests, context } = await serve("google", () => ({
      places: many(20, googlePlace),
      nextPageToken: "next",
    }));
    expect(await search({ query: "Starbucks", max: Infinity })).toHaveLength(60);
    expect(requests.map(({ body }) => JSON.parse(body).pageToken)).toEqual([undefined, "next", "next"]);
    expect(context.warnings).toMatchObject([{ code: "more_places", partial: true }]);
    await search({ query: "Starbucks", max: 1 });
    expect(requests).toHaveLength(4);
  });

  it("reads {} as nothing found, and says how far it looked", async () => {
    const { search, context } = await serve("google", () => ({}));
    expect(await search({ query: "zoo", radiusM: undefined })).toEqual([]);
    await search({ query: "zoo", radiusM: 80_000 });
    expect(codesOf(context)).toEqual(["search_reach", "radius_limited"]);
  });

  const at = (day, hour) => ({ day, hour, minute: 0 });
  it.each([
    [[{ open: at(0, 0) }], "24/7"],
    [[], "off"],
    [[{ open: at(6, 18), close: at(0, 2) }], "Su 00:00-02:00; Sa 18:00-24:00"],
  ])("writes the periods %j as %s", (periods, text) => {
    expect(hoursText(periods)).toBe(text);
  });
});

describe("Overpass", () => {
  const dataOf = ({ body }) => new URLSearchParams(body).get("data");

  it("reads nodes and the centres of ways, and says who is calling", async () => {
    const way = { type: "way", id: 1, center: { lat: north(50).lat, lon: STATION.lng }, tags: { amenity: "cafe" } };
    const node = osmNode({ name: "A", amenity: "cafe", opening_hours: "24/7", fixme: "x" }, 200);
    const { search, requests } = await serve("overpass", () => ({ elements: [node, way] }));
    const [unnamed, named] = await search({ query: "cafe" });
    expect(unnamed.name).toBe("cafe");
    expect(named).toMatchObject({ name: "A", ...north(200), category: "cafe", amenity: "cafe", opening_hours: "24/7" });
    expect(dataOf(requests[0])).toContain('nwr["amenity"="cafe"](around:500,34.985800,135.758800);');
    expect(requests[0].headers["user-agent"]).toContain("me@example.org");
  });

  it("fails on a timeout remark, and does not cache it", async () => {
    const { search, requests } = await serve("overpass", () => ({
      elements: [],
      remark: "runtime error: Query timed out",
    }));
    for (const count of [1, 2]) {
      await expect(search({ query: "cafe" })).rejects.toThrow(/Overpass.*timed out/);
      expect(requests).toHaveLength(count);
    }
  });

  it("widens the circle until it holds enough", async () => {
    const { search, requests } = await serve("overpass", (request) => ({
      elements: dataOf(request).includes("around:1000,") ? [] : [osmNode({ name: "Zoo" }, 4000)],
    }));
    expect(namesOf(await search({ query: "zoo", radiusM: undefined, max: 1 }))).toEqual(["Zoo"]);
    expect(requests).toHaveLength(2);
  });

  it("keeps a name as text in its query", async () => {
    const { search, requests } = await serve("overpass", () => ({ elements: [] }));
    await search({ query: 'A.B"];out;\\' });
    expect(dataOf(requests[0])).toContain(String.raw`~"A\\.B\"\\];out;\\\\",i]`);
  });
});

describe("Hot Pepper", () => {
  it("sends the radius as a code and the kind in Japanese, and reads prices and parties", async () => {
    const shops = ["2001～3000円", "～500円", "30001円～", ""].map((name, at) =>
      hotPepperShop("A", at, { budget: { name } }),
    );
    const { search, requests } = await serve("hotPepper", () => hotPepperReply([...shops, hotPepperShop("Far", 900)]));
    const found = await search({ query: "ramen restaurant", radiusM: 700 });
    expect(found.map(({ price_from }) => price_from)).toEqual([2001, 0, 30001, null]);
    expect(found[0].max_party).toBe(40);
    expect(parametersOf(requests[0])).toMatchObject({ key: KEY, format: "json", range: "3", keyword: "ラーメン" });
  });

  it("fails on an error that arrives with HTTP 200", async () => {
    const { search, requests } = await serve("hotPepper", () => ({
      results: { error: [{ code: 2000, message: "Bad key" }] },
    }));
    await expect(search({})).rejects.toThrow("Hot Pepper: error 2000: Bad key");
    expect(requests).toHaveLength(1);
  });

  it("pages from 1", async () => {
    const { search, requests, context } = await serve("hotPepper", () => hotPepperReply(many(100, hotPepperShop), 950));
    await search({ max: 500 });
    expect(requests.map((request) => parametersOf(request).start)).toEqual(["1", "101", "201"]);
    expect(codesOf(context)).toEqual(["more_places"]);
  });

  it("is not asked about places outside Japan", async () => {
    const { search, requests } = await serve("hotPepper", () => hotPepperReply([]));
    expect([await search({ near: PARIS }), await search({ near: { lat: 35.18, lng: 129.07 } }), requests]).toEqual([
      undefined,
      undefined,
      [],
    ]);
  });
});

describe("Rakuten Travel", () => {
  it("asks for degrees, with both keys and the registered site", async () => {
    const { search, requests } = await serve("rakuten", () =>
      rakutenReply([rakutenHotel("B", 400, { hotelMinCharge: 0 }), rakutenHotel("A", 100)]),
    );
    expect(await search({})).toMatchObject([
      { name: "A", price: 5000 },
      { name: "B", price: null },
    ]);
    expect(requests[0].url.pathname).toBe("/engine/api/Travel/SimpleHotelSearch/20260731");
    expect(parametersOf(requests[0])).toMatchObject({
      datumType: "1",
      searchRadius: "0.5",
      applicationId: "application-1",
      accessKey: KEY,
    });
    expect(requests[0].headers.origin).toBe("https://example.org");
  });

  it("tells nothing found from a wrong URL, although both are 404", async () => {
    const empty = await serve("rakuten", () => Response.json({ error: "not_found" }, { status: 404 }));
    expect(await empty.search({})).toEqual([]);
    const wrong = await serve("rakuten", () => new Response("<h1>Not Found</h1>", { status: 404 }));
    await expect(wrong.search({})).rejects.toThrow(/404/);
  });

  it("reads every page, and lists a hotel on two of them once", async () => {
    const { search } = await serve("rakuten", (request) =>
      rakutenReply([rakutenHotel("Both", 300), rakutenHotel(`Page ${parametersOf(request).page}`, 100)], 2),
    );
    expect(namesOf(await search({}))).toEqual(["Page 1", "Page 2", "Both"]);
  });

  it("refuses arcseconds", async () => {
    const { search } = await serve("rakuten", () =>
      rakutenReply([rakutenHotel("A", 0, { latitude: 125_949, longitude: 488_731 })]),
    );
    await expect(search({})).rejects.toThrow(/latitude/);
  });

  it("narrows a crowded circle, so that the nearest are not missed on an unread page", async () => {
    const { search, requests, context } = await serve("rakuten", (request) =>
      parametersOf(request).searchRadius === "3.0"
        ? rakutenReply([rakutenHotel("Far", 2900)], 50)
        : rakutenReply([rakutenHotel("Near", 80)]),
    );
    expect(namesOf(await search({ radiusM: 3000, max: 1 }))).toEqual(["Near"]);
    expect([requests.length, context.warnings]).toEqual([2, []]);
  });

  it("names a query that no hotel mentions", async () => {
    const { search, context } = await serve("rakuten", () =>
      rakutenReply([rakutenHotel("A", 1), rakutenHotel("B", 2, { hotelSpecial: "天然温泉あり" })]),
    );
    expect([namesOf(await search({ query: "onsen" })), context.warnings]).toEqual([["B"], []]);
    expect(namesOf(await search({ query: "pets" }))).toEqual(["A", "B"]);
    expect(context.warnings).toMatchObject([{ code: "unchecked_condition", partial: true }]);
  });
});
