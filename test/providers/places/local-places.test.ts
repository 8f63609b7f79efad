import { describe, expect, it } from "vitest";
import { LocalPlaces } from "../../../src/providers/places/local-places.ts";
import { Table } from "../../../src/runtime/values/table.ts";
import { callContext } from "../../support/context.ts";
import { codesOf, localPlaces, namesOf, north, PARIS, STATION } from "./fixtures.ts";

const tagged = [
  { name: "Bean There", amenity: "cafe" },
  { name: "スターバックス コーヒー", amenity: "cafe" },
  { name: "Cafe Parking", amenity: "parking" },
  { name: "Noodle Bar", amenity: "restaurant", cuisine: "udon;ramen" },
  { name: "Singapore Grill", amenity: "restaurant" },
  { name: "Grand", tourism: "hotel" },
  { name: "Bunks", tourism: "hostel" },
  { name: "Gap", shop: "clothes" },
  { name: "Keys", shop: "locksmith" },
  { name: "スターバックス前", highway: "bus_stop" },
].map((tags, index) => ({ ...tags, ...north(100 * index) }));

async function search(places, query, context = callContext()) {
  return namesOf(await places.search({ query, near: STATION, max: Infinity }, context));
}

describe("searching", () => {
  const sheet = [
    { 名称: "Bean There", 種別: "喫茶店", 緯度: "34.9858 ", 経度: "135.7588 " },
    { 名称: "スターバックス コーヒー", 種別: "Cafe", 緯度: "34.99", 経度: "135.7588" },
    { 名称: "Cafe Parking", 種別: "駐車場", 緯度: "34.99", 経度: "135.76" },
  ];
  it.each(["cafe", "カフェ", "amenity=cafe", "Cafés", "ｶﾌｪ", "近くの喫茶店", "coffee shops"])(
    "%s finds the same rows by tags and by a column of kinds",
    async (query) => {
      for (const records of [tagged, sheet])
        expect(await search(localPlaces(records), query)).toEqual(["Bean There", "スターバックス コーヒー"]);
    },
  );

  it.each([
    ["Starbucks", ["スターバックス コーヒー"]],
    ["スタバ", ["スターバックス コーヒー"]],
    ["ラーメン屋さん", ["Noodle Bar"]],
    ["ramen restaurant", ["Noodle Bar"]],
    ["hotel", ["Grand", "Bunks"]],
    ["tourism=hotel", ["Grand"]],
    ["shop=locksmith", ["Keys"]],
    ["shop=*", ["Gap", "Keys"]],
    ["Gap", ["Gap"]],
    ["hostels or car parks", ["Cafe Parking", "Bunks"]],
  ])("%s", async (query, names) => {
    expect(await search(localPlaces(tagged), query)).toEqual(names);
  });

  it("lets a kind stand in for a tag that the file lacks", async () => {
    const places = localPlaces([{ name: "Grand", category: "ホテル", ...STATION }]);
    expect(await search(places, "tourism=hotel")).toEqual(["Grand"]);
  });

  it("reads kinds from names where there are none, and says so", async () => {
    const context = callContext();
    const places = localPlaces(
      ["鹿苑寺（金閣寺）", "扇屋堂", "市立病院", "八坂神社"].map((name, at) => ({ name, ...north(at) })),
    );
    expect(await search(places, "寺社", context)).toEqual(["鹿苑寺（金閣寺）", "八坂神社"]);
    expect(codesOf(context)).toEqual(["kind_from_name"]);
  });

  it("says when the file has nothing of the kind, and credits OpenStreetMap when it has", async () => {
    const context = callContext();
    expect(await search(localPlaces(tagged), "zoo", context)).toEqual([]);
    expect([codesOf(context), context.attributions]).toEqual([["not_in_places"], []]);
    await search(localPlaces(tagged), "cafe", context);
    expect(context.attributions[0].text).toContain("OpenStreetMap");
  });

  it.each(["?!", "x".repeat(201)])("refuses the query %.5s", async (query) => {
    await expect(search(localPlaces(tagged), query)).rejects.toMatchObject({ code: "invalid_argument" });
  });

  it("asks another finder only where the file has no answer", async () => {
    const both = localPlaces(tagged).before({ name: "other", search: async () => [{ name: "Remote", ...PARIS }] });
    const first = async (query, near) => (await both.search({ query, near, max: 1 }, callContext()))[0].name;
    expect([await first("cafe", STATION), await first("zoo", STATION), await first("cafe", PARIS)]).toEqual([
      "Bean There",
      "Remote",
      "Remote",
    ]);
  });
});

describe("names", () => {
  const places = localPlaces(
    [
      { name: "金閣寺道", category: "bus stop" },
      { name: "金閣寺前食堂", category: "restaurant" },
      { name: "鹿苑寺（金閣寺）", name_en: "Kinkaku-ji", alt_name: "Golden Pavilion;Rokuon-ji" },
      { name: "清水寺", name_en: "Kiyomizu-dera" },
      { name: "龍安寺" },
      { name: "元離宮二条城", name_en: "Nijo Castle" },
      { name: "伏見稲荷大社" },
      { name: "祇園四条", alt_name: "四条", category: "station" },
      { name: "四条", name_en: "Shijo", category: "station" },
    ].map((row, index) => ({ ...row, ...north(1000 * index) })),
  );

  it.each([
    ["金閣寺", "鹿苑寺（金閣寺）"],
    ["鹿苑寺", "鹿苑寺（金閣寺）"],
    ["kinkakuji temple", "鹿苑寺（金閣寺）"],
    ["the Golden Pavilion", "鹿苑寺（金閣寺）"],
    ["Kiyomizu Temple", "清水寺"],
    ["Kiyomizudera Temple", "清水寺"],
    ["竜安寺", "龍安寺"],
    ["二条城", "元離宮二条城"],
    ["Nijō-jō", "元離宮二条城"],
    ["四条駅", "四条"],
    ["Shijo Station", "四条"],
  ])("%s is %s", async (name, found) => {
    expect(namesOf(await places.geocode({ name }, callContext()))).toEqual([found]);
  });

  it.each([
    ["四条", "四条"],
    ["伏見稲荷", "伏見稲荷大社"],
  ])("%s may be a district, so it is a last resort, and marked as weak", async (name, found) => {
    const context = callContext();
    expect(await places.geocode({ name }, context)).toEqual([]);
    const loose = await places.lastResort.geocode({ name }, context);
    expect(namesOf(loose)).toContain(found);
    expect(loose[0].$match.weak).toBe(true);
  });

  it("names the place at a point only when one is close", async () => {
    expect((await places.reverse(north(3050), callContext())).name).toBe("清水寺");
    expect(await places.reverse(north(3500), callContext())).toBeUndefined();
  });
});

describe("a faulty file", () => {
  it.each([
    [[{ name: "A", address: "B" }], /no coordinate columns.*name, address/],
    [[{ name: "A", lat: 141.35, lng: 43.06 }], /row 1.*swapped/],
    [[{ name: "A", lat: "35°01'N", lng: "135°46'E" }], /decimal degrees/],
  ])("is refused: %j", async (records, message) => {
    await expect(localPlaces(records).ready()).rejects.toThrow(message);
  });

  it("is named when it has no rows", async () => {
    const places = new LocalPlaces(async () => [{ name: "blank", table: new Table(["name", "lat", "lng"], []) }]);
    expect(await places.ready()).toEqual({ count: 0, warnings: ["blank has no rows."] });
  });

  it("counts the rows that it leaves out", async () => {
    const points = [STATION, north(1), { lat: null, lng: null }, { lat: 0, lng: 0 }, { lat: 135, lng: 35 }];
    expect(await localPlaces(points.map((point) => ({ name: "A", ...point }))).ready()).toEqual({
      count: 2,
      warnings: [
        expect.stringMatching(/2 of 5.*no coordinates, such as A/),
        expect.stringMatching(/1 of 5.*row 5.*swapped/),
      ],
    });
  });
});
