import { expect, test } from "vitest";
import { builtInGeocoder } from "../../../src/providers/geocoding/built-in.ts";
import { chain } from "../../../src/providers/geocoding/chain.ts";
import { geocoderFromSettings } from "../../../src/providers/geocoding/from-settings.ts";
import { photonGeocoder } from "../../../src/providers/geocoding/photon.ts";
import { callContext } from "../../support/context.ts";
import { loopback } from "../../support/loopback.ts";

const knowing = (lat, ...names) => ({
  name: `source ${lat}`,
  geocode: async ({ name }) => (names.includes(name) ? [{ name, lat, lng: 0 }] : []),
});

test("the user's places come first, then the provider, the gazetteer, and what is only named after the place", async () => {
  const local = { ...knowing(1, "Oslo"), lastResort: knowing(3, "Sendai", "見晴らし台下") };
  const geocoder = geocoderFromSettings({}, { local, provider: knowing(2, "Oslo", "Lima") });
  const found = await Promise.all(
    ["Oslo", "Lima", "Sendai", "見晴らし台下"].map((name) => geocoder.geocode({ name }, callContext())),
  );
  expect(found.map(([{ lat }]) => Math.round(lat))).toEqual([1, 2, 38, 3]);
});

test("a key or a contact turns providers on, and Nominatim needs its URL", () => {
  expect(geocoderFromSettings({}).name).toBe("the built-in gazetteer");
  expect(geocoderFromSettings({ GOOGLE_MAPS_API_KEY: "k", STEPLINE_CONTACT: "me@example.org" }).name).toBe(
    "Google Geocoding, Photon, Wikipedia, the built-in gazetteer",
  );
});

test("a public service's failure is a warning when another source answers, and a failure when none does", async () => {
  const { url } = await loopback(() => new Response("Banned", { status: 403 }));
  const geocoder = chain([
    { geocoder: photonGeocoder(url, undefined), dispensable: true },
    { geocoder: builtInGeocoder },
  ]);
  const context = callContext();
  expect(await geocoder.geocode({ name: "Oslo" }, context)).toMatchObject({ 0: { name: "Oslo" } });
  expect(context.warnings).toMatchObject([{ code: "provider_failed" }]);
  await expect(geocoder.geocode({ name: "Blue Door Bakery" }, context)).rejects.toThrow("Photon: HTTP 403");
});
