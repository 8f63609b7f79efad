import { describe, expect, test } from "vitest";
import { codesOf, runGeocoding } from "../../support/geocoding.ts";
import { loopback } from "../../support/loopback.ts";
import { recordsOf } from "../../support/run.ts";

async function withServer(setting, handle, program, options) {
  const { url, requests } = await loopback(handle);
  return { result: await runGeocoding(program, { settings: { [setting]: url }, ...options }), requests };
}

describe("Photon", () => {
  const feature = (properties, lat = 35.66, lng = 139.75) => ({
    geometry: { type: "Point", coordinates: [lng, lat] },
    properties,
  });
  const withPhoton = (features, program, options) =>
    withServer(
      "PHOTON_BASE_URL",
      ({ url }) =>
        ["default", "en", "de", "fr", "it"].includes(url.searchParams.get("lang"))
          ? { features }
          : Response.json({ message: "Language is not supported" }, { status: 400 }),
      program,
      options,
    );

  test("a Japanese name is found without lang=ja, ahead of a near miss", async () => {
    const tower = feature({ name: "東京タワー", countrycode: "JP", state: "東京都", city: "港区", locality: "芝公園" });
    const { result } = await withPhoton(
      [feature({ name: "東京タウン" }, 36, 140), tower],
      'A=GEOCODE(query="東京タワー")',
      { language: "ja" },
    );
    expect(recordsOf(result)).toEqual([
      { name: "東京タワー", address: "東京都港区芝公園", lat: 35.66, lng: 139.75, precision: "exact" },
    ]);
    expect(result).toMatchObject({ warnings: [], attributions: [{ text: expect.stringContaining("OpenStreetMap") }] });
  });

  test("a near miss loses to the gazetteer, and is otherwise used with a warning", async () => {
    const features = [feature({ name: "Sandy Bay" }, -42.9, 147.3)];
    expect(recordsOf((await withPhoton(features, 'A=GEOCODE(query="Sendai")')).result)[0].lat).toBeCloseTo(38.27, 1);
    const { result } = await withPhoton(features, 'A=GEOCODE(query="Sandy Bey Pier")');
    expect(result.warnings).toMatchObject([
      { code: "approximate_place", message: expect.stringContaining("Sandy Bay") },
    ]);
  });

  test("a near miss for an address counts only if it lies in the address's town", async () => {
    const latitude = async (lat, lng) =>
      recordsOf(
        (await withPhoton([feature({ name: "中央" }, lat, lng)], 'A=GEOCODE(query="仙台市青葉区中央1-1")')).result,
      )[0].lat;
    expect(await latitude(38.2611, 140.88)).toBe(38.2611);
    expect(await latitude(33.59, 130.39)).toBeCloseTo(38.26, 1);
  });

  test("a namesake outside the area loses to the gazetteer's inside it", async () => {
    const salem = feature({ name: "Salem", state: "Tamil Nadu", type: "city" }, 11.65, 78.16);
    const { result } = await withPhoton([salem], 'A=GEOCODE(query="Salem", to="Oregon")');
    expect(recordsOf(result)).toMatchObject([{ address: "Salem, Oregon, United States" }]);
  });

  test("a point gets an address", async () => {
    const house = feature({
      housenumber: "3",
      street: "Mikonkatu",
      city: "Helsinki",
      country: "Finland",
      type: "house",
    });
    const { result, requests } = await withPhoton([house], 'A=REVERSE_GEOCODE(at="60.17,24.94")');
    expect(requests[0].url.href).toContain("/reverse?lat=60.17&lon=24.94");
    expect(result.value.address).toBe("3 Mikonkatu, Helsinki, Finland");
  });

  test("a reply of another shape is a failure, not a miss", async () => {
    const { result } = await withServer("PHOTON_BASE_URL", () => ({ hello: 1 }), 'A=GEOCODE(query="Tokyo Tower")');
    expect(result.error).toMatchObject({ code: "provider_failed", message: expect.stringContaining("Photon") });
  });
});

describe("Nominatim", () => {
  const hit = (display_name, lat, importance) => ({
    lat,
    lon: "139.1",
    name: "Aoba Café",
    display_name,
    type: "cafe",
    importance,
  });
  const withNominatim = (handle, program = 'A=GEOCODE(query="Aoba Café")', options = {}) =>
    withServer("NOMINATIM_BASE_URL", handle, program, options);

  test("coordinates arrive as text, and a close second is named", async () => {
    const hits = [hit("Aoba Café, East", "35.1", 0.21), hit("Aoba Café, West", "36.1", 0.2)];
    const { result, requests } = await withNominatim(() => hits);
    expect(requests[0].url.searchParams.get("format")).toBe("jsonv2");
    expect(requests[0].headers["user-agent"]).toMatch(/^Stepline/);
    expect(recordsOf(result)).toMatchObject([{ lat: 35.1, lng: 139.1, precision: "exact" }]);
    expect(result.warnings).toMatchObject([{ code: "ambiguous_place", message: expect.stringContaining("West") }]);
  });

  test("the view box has longitudes first", async () => {
    const { requests } = await withNominatim(() => [], undefined, { location: { lat: 35, lng: 139 } });
    expect(requests[0].url.searchParams.get("viewbox")).toBe("138.50,34.50,139.50,35.50");
  });

  test("a block is a failure, and is not tried again", async () => {
    const { result, requests } = await withNominatim(() => new Response("<h1>Access blocked</h1>", { status: 403 }));
    expect([result.error.message, requests.length]).toEqual([expect.stringContaining("Nominatim: HTTP 403"), 1]);
  });

  test("a point that it cannot name goes to the gazetteer", async () => {
    const { result } = await withNominatim(
      () => ({ error: "Unable to geocode" }),
      'A=REVERSE_GEOCODE(at="38.26,140.88")',
    );
    expect([result.value.name, ...codesOf(result)]).toEqual(["Sendai", "approximate_place"]);
  });
});
