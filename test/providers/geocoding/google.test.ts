import { inspect } from "node:util";
import { expect, test } from "vitest";
import { codesOf, runGeocoding } from "../../support/geocoding.ts";
import { loopback } from "../../support/loopback.ts";
import { recordsOf } from "../../support/run.ts";

const KEY = "AIza-test_key+1234";
const TOWER = {
  formatted_address: "4-2-8 Shibakoen, Minato City, Tokyo",
  types: ["establishment", "point_of_interest"],
  address_components: [{ long_name: "8", short_name: "8", types: ["premise"] }],
  geometry: { location: { lat: 35.6586, lng: 139.7454 }, location_type: "ROOFTOP" },
};
const ok = (...results) => ({ status: "OK", results });

async function withGoogle(handle, program = 'A=GEOCODE(query="Tokyo Tower")', options = {}) {
  const { url, requests } = await loopback(handle);
  const settings = { GOOGLE_MAPS_API_KEY: KEY, GOOGLE_MAPS_BASE_URL: url };
  const result = await runGeocoding(program, { settings, ...options });
  return { result, requests, params: requests.map((request) => Object.fromEntries(request.url.searchParams)) };
}

test("a landmark is sought in its area and language, and Google's terms come with it", async () => {
  const program = 'A=GEOCODE(query="東京タワー", to="港区")';
  const { result, requests, params } = await withGoogle(() => ok(TOWER), program, { language: "ja" });
  expect(requests[0].url.pathname).toBe("/maps/api/geocode/json");
  expect(params).toEqual([{ key: KEY, address: "港区 東京タワー", language: "ja" }]);
  expect(recordsOf(result)).toEqual([
    { name: "東京タワー", address: TOWER.formatted_address, lat: 35.6586, lng: 139.7454, precision: "exact" },
  ]);
  expect(result.attributions[0].restrictions).toContain("google_map_only");
});

test("the user's position biases the search", async () => {
  const { params } = await withGoogle(() => ok(TOWER), undefined, { location: { lat: 35, lng: 139 } });
  expect(params[0].bounds).toBe("34.5,138.5|35.5,139.5");
});

test("a partial match is used with a warning", async () => {
  const { result } = await withGoogle(() => ok({ ...TOWER, partial_match: true }), 'A=GEOCODE(query="Tower Annex B")');
  expect(codesOf(result)).toEqual(["approximate_place"]);
});

test("the gazetteer answers what Google does not know", async () => {
  const { result } = await withGoogle(() => ({ status: "ZERO_RESULTS", results: [] }), 'A=GEOCODE(query="Sendai")');
  expect(result).toMatchObject({
    status: "ok",
    attributions: expect.arrayContaining([expect.objectContaining({ provider: "GeoNames" })]),
  });
});

test.each([
  ["REQUEST_DENIED", () => ({ status: "REQUEST_DENIED", error_message: `The key ${KEY} is invalid.`, results: [] })],
  ["OVER_DAILY_LIMIT", () => ({ status: "OVER_DAILY_LIMIT", results: [] })],
  ["HTTP 403", ({ url }) => new Response(`<p>Forbidden: ${url.href}</p>`, { status: 403 })],
])("after %s the gazetteer answers, with a warning that hides the key", async (reason, handle) => {
  const { result } = await withGoogle(handle, 'A=GEOCODE(query="Sendai")');
  expect(result).toMatchObject({
    status: "ok",
    warnings: [{ code: "provider_failed", message: expect.stringContaining(`Google Geocoding: ${reason}`) }],
  });
  expect(inspect(result, { depth: null })).not.toContain("test_key");
});

test.each([
  ["INVALID_REQUEST", ({ url }) => ({ status: "INVALID_REQUEST", error_message: url.search })],
  ["unexpected reply", () => new Response("<html>Sign in to this network</html>")],
])("%s fails at once, names Google and hides the key, though the gazetteer knows the name", async (reason, handle) => {
  const { result, requests } = await withGoogle(handle, 'A=GEOCODE(query="Sendai")');
  expect(result).toMatchObject({ status: "failed", error: { code: "provider_failed" } });
  expect(result.error.message).toContain(`Google Geocoding: ${reason}`);
  expect(inspect(result, { depth: null })).not.toContain("test_key");
  expect(requests).toHaveLength(1);
});

test("after a rejected key, the rest of a list is not sent", async () => {
  const names = JSON.stringify(Array.from({ length: 60 }, (_, index) => `Berth ${index}`));
  const { result, requests } = await withGoogle(() => ({ status: "REQUEST_DENIED" }), `A=GEOCODE(query=${names})`);
  expect(result.status).toBe("failed");
  expect(requests.length).toBeLessThanOrEqual(8);
});

test("a broken connection fails without the key", async () => {
  const { result } = await withGoogle((_, response) => void response.destroy());
  expect(result.error).toMatchObject({ code: "provider_failed", message: expect.stringContaining("Google Geocoding") });
  expect(inspect(result, { depth: null })).not.toContain("test_key");
});

test.each(["OVER_QUERY_LIMIT", "UNKNOWN_ERROR"])("%s is tried again", async (status) => {
  const replies = [{ status, results: [] }, ok(TOWER)];
  const { result, requests } = await withGoogle(() => replies.shift());
  expect([result.status, requests.length]).toEqual(["ok", 2]);
});

test("one name's failure keeps its row and makes the result partial", async () => {
  const handle = ({ url }) => (url.searchParams.get("address") === "Odd" ? { status: "INVALID_REQUEST" } : ok(TOWER));
  const { result } = await withGoogle(handle, 'A=GEOCODE(query=["Odd", "Tokyo Tower"])');
  expect([result.status, ...codesOf(result)]).toEqual(["partial", "provider_failed"]);
  expect(recordsOf(result).map(({ lat }) => lat)).toEqual([null, 35.6586]);
});

test("a point gets its address rather than its plus code", async () => {
  const plusCode = { ...TOWER, formatted_address: "MP5W+C5", types: ["plus_code"] };
  const { result, params } = await withGoogle(() => ok(plusCode, TOWER), 'A=REVERSE_GEOCODE(at="35.65,139.74")');
  expect(params[0].latlng).toBe("35.65,139.74");
  expect(result.value).toMatchObject({ address: TOWER.formatted_address, lat: 35.65, lng: 139.74 });
});
