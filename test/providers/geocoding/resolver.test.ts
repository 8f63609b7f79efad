import { afterAll, describe, expect, test } from "vitest";
import { createLexicon } from "../../../src/config/lexicon.ts";
import { createEngine } from "../../../src/index.ts";
import { prominenceOf } from "../../../src/providers/geocoding/landmarks/prominence.ts";
import { metresBetween } from "../../../src/runtime/values/place.ts";
import { codesOf, runGeocoding } from "../../support/geocoding.ts";
import { recordsOf } from "../../support/run.ts";

const KYOTO = { lat: 34.9858, lng: 135.7588 };
const engines = [];
afterAll(() => Promise.all(engines.map((engine) => engine.close())));

async function open(options = {}) {
  const engine = await createEngine({ env: {}, ...options });
  engines.push(engine);
  return engine;
}

const program = (name) => `A=GEOCODE(query=${JSON.stringify(name)})`;
const kmFrom = (result, lat, lng, row = 0) => metresBetween(recordsOf(result)[row], { lat, lng }) / 1000;
const tableOf = (records) => ({ header: Object.keys(records[0]), rows: records.map(Object.values) });

describe("built-in landmarks", () => {
  test.each([
    ["東京タワー", 35.659, 139.745],
    ["博多駅", 33.59, 130.421],
    ["羽田空港", 35.552, 139.78],
    ["LAX", 33.942, -118.408],
    ["Harajuku", 35.67, 139.703],
    ["きよみずでら", 34.995, 135.785],
    ["Toudaiji Temple", 34.689, 135.84],
    ["Himeji-jo", 34.839, 134.694],
    ["天の橋立", 35.569, 135.191],
    ["塩釜市", 38.314, 141.022],
    ["Big Ben", 51.5, -0.125],
    ["Central Park, New York", 40.782, -73.966],
    ["奈良県の長谷寺", 34.536, 135.907],
  ])("%s is found with no warning", async (name, lat, lng) => {
    const result = await runGeocoding(program(name));
    expect(kmFrom(result, lat, lng)).toBeLessThan(2.5);
    expect(result.warnings).toEqual([]);
  });

  test("a temple beats the station named after it, unless a station is asked for", async () => {
    const result = await runGeocoding(program(["Toji", "Toji Station", "伏見稲荷", "伏見稲荷駅"]));
    expect(recordsOf(result).map(({ name }) => name)).toEqual([
      "Tō-ji",
      "Toji Station",
      "Fushimi Inari Taisha",
      "Fushimiinari Station",
    ]);
  });

  test("a result credits the share-alike source that it used, and no other", async () => {
    const credits = async (name) => (await runGeocoding(program(name))).attributions.map(({ text }) => text).join();
    expect(await credits("博多駅")).toContain("駅データ by Seo-4d696b75 (CC BY-SA 4.0)");
    expect(await credits("Oslo")).not.toContain("BY-SA");
  });

  test("a typo is corrected and said", async () => {
    const result = await runGeocoding(program("Eifel Tower"));
    expect(kmFrom(result, 48.858, 2.294)).toBeLessThan(1);
    expect(result.warnings).toMatchObject([{ code: "approximate_match", subject: "Eifel Tower" }]);
  });

  test("a miss comes with near matches", async () => {
    const result = await runGeocoding(program("Tokyo Tower Cafe"));
    expect(result.error.code).toBe("place_not_found");
    expect(result.warnings.find(({ code }) => code === "near_matches").choices[0]).toBe("Tokyo Tower");
  });

  test.each([
    ["長谷寺", "ja"],
    ["Hasedera", "en"],
    ["Springfield", "en"],
    ["府中駅", "ja"],
  ])("each choice for %s finds one place", async (name, language) => {
    const { warnings } = await runGeocoding(program(name), { language });
    expect(warnings[0].choices.length).toBeGreaterThan(0);
    for (const choice of warnings[0].choices) {
      const again = await runGeocoding(program(choice), { language });
      expect([recordsOf(again)[0].address, ...codesOf(again)]).toEqual([choice]);
    }
  });

  test("a well-known name needs no model, and plain words are no name", async () => {
    const result = await (await open()).ask("東京タワーはどこですか");
    expect([result.status, result.usage.modelCalls]).toEqual(["ok", 0]);
    for (const words of ["the station", "old town", "the museum", "my hotel", "公園"])
      expect(await createLexicon(undefined).isPlace(words), words).toBe(false);
  });

  test("prominence needs both the name and the position", async () => {
    const at = { lat: 35.0394, lng: 135.7292 };
    const [famous, unknown, elsewhere] = await prominenceOf([
      { name: "鹿苑寺（金閣寺）", ...at },
      { name: "喫茶みどり", ...at },
      { name: "金閣寺", lat: 43, lng: 141 },
    ]);
    expect(famous).toBeGreaterThan(0.7);
    expect([unknown, elsewhere]).toEqual([0, 0]);
  });
});

describe("the user's position and the service area", () => {
  test.each(["大原", "三条"])("%s means Kyoto's to someone there, and in an app for Kyoto", async (name) => {
    const here = await (await open()).run(program(name), { location: KYOTO });
    const served = await (await open({ area: "Kyoto" })).run(program(name));
    for (const result of [here, served]) expect(kmFrom(result, KYOTO.lat, KYOTO.lng)).toBeLessThan(20);
    expect(served.warnings).toEqual([]);
  });

  test("a little-known place far from the user is said to be far", async () => {
    expect(codesOf(await (await open()).run(program("東日暮里"), { location: KYOTO }))).toEqual(["distant_place"]);
  });

  test.each([["Texas"], ["-107,25,-93,37"], [[-107, 25, -93, 37]]])(
    "the area %j comes first, and a match outside is said",
    async (area) => {
      const engine = await open({ area });
      expect(kmFrom(await engine.run(program("Paris")), 33.66, -95.56)).toBeLessThan(5);
      expect(codesOf(await engine.run(program("Oslo")))).toEqual(["distant_place"]);
    },
  );

  test.each(["Nowhereshire", "35,135,36,136", "1,2,3"])("the area %s is refused", async (area) => {
    await expect(open({ area })).rejects.toThrow(/W,S,E,N/);
  });
});

describe("own places", () => {
  const sights = [
    { 名称: "鹿苑寺（金閣寺）", 名称_カナ: "ロクオンジ（キンカクジ）", 緯度: 35.0394, 経度: 135.7292 },
    { 名称: "教王護国寺（東寺）", 名称_カナ: "キョウオウゴコクジ（トウジ）", 緯度: 34.9806, 経度: 135.7477 },
    { 名称: "元離宮二条城", 名称_カナ: "モトリキュウニジョウジョウ", 緯度: 35.0142, 経度: 135.7482 },
    { 名称: "伏見稲荷大社", 名称_カナ: "フシミイナリタイシャ", 緯度: 34.9671, 経度: 135.7727 },
    { 名称: "北山光風神社", 名称_カナ: "キタヤマコウフウジンジャ", 緯度: 35.06, 経度: 135.76 },
  ];
  const stations = [
    { name: "東寺", name_en: "Toji", railway: "station", lat: 34.9797, lng: 135.7526 },
    { name: "伏見稲荷", name_en: "Fushimi-Inari", railway: "station", lat: 34.969, lng: 135.7693 },
  ];
  const opened = open({ places: [tableOf(sights), tableOf(stations)] });
  const find = async (name) => (await opened).run(program(name), { language: "ja" });

  test.each([
    ["Kinkakuji", "鹿苑寺（金閣寺）"],
    ["Golden Pavilion", "鹿苑寺（金閣寺）"],
    ["Toji", "教王護国寺（東寺）"],
    ["Toji Station", "東寺"],
    ["Fushimi Inari", "伏見稲荷大社"],
    ["二条城", "元離宮二条城"],
    ["Nijo Castle", "元離宮二条城"],
    ["Kitayama Kōfū Shrine", "北山光風神社"],
  ])("%s is the row %s", async (name, row) => {
    const result = await find(name);
    expect([recordsOf(result)[0].name, ...codesOf(result)]).toEqual([row]);
  });

  test("a typo is corrected, and a miss names the rows like it", async () => {
    expect(codesOf(await find("Kitayama Kofu Jinjya"))).toEqual([]);
    expect(codesOf(await find("Kitayma Kofu Jinja"))).toEqual(["approximate_match"]);
    expect((await find("北山光風神")).warnings.flatMap(({ choices = [] }) => choices)).toContain("北山光風神社");
  });

  test("a name with its point is that place", async () => {
    expect(recordsOf(await find("東寺 (34.9806, 135.7477)"))[0].name).toBe("教王護国寺（東寺）");
  });
});

describe("a row is looked up with all that it has", () => {
  const opened = open();
  const geocode = async (rows, code = "A=GEOCODE(query=T)") =>
    (await opened).run(code, { tables: { T: tableOf(rows) } });

  test.each([
    [{ City: "Paris", State: "Texas" }, 33.66, -95.56],
    [{ City: "Columbus", State: "Georgia" }, 32.46, -84.99],
    [{ name: "Acme", address: "12 Washington St", city: "Boston", state: "MA", zip: "02108" }, 42.36, -71.06],
    [{ name: "Acme Tools", city: "Cambridge", country: "United Kingdom" }, 52.2, 0.12],
    [{ address: "21 Vine St, Windsor, CA 95492" }, 38.55, -122.82],
    [{ 名称: "朝日", 所在地_連結表記: "石川県七尾市本町1-1" }, 37.04, 136.97],
    [{ 都道府県名: "広島県", 市区町村名: "府中市", 住所: "府川町315" }, 34.57, 133.24],
    [{ 住所: "奈良県葛\u{e0100}城市柿本1" }, 34.49, 135.72],
    [{ Title: "Porto", Note: "", URL: "https://maps.example/1" }, 41.15, -8.61],
    [{ name: "Oslo", state: "active" }, 59.91, 10.75],
  ])("%j", async (row, lat, lng) => {
    expect(kmFrom(await geocode([row]), lat, lng)).toBeLessThan(10);
  });

  test("so is a row that is given as a place", async () => {
    const result = await geocode([{ city: "Paris", state: "Texas" }], "A=REVERSE_GEOCODE(at=T)");
    expect(kmFrom(result, 33.66, -95.56)).toBeLessThan(10);
  });

  test("an address that is known only by its area is not said to be at the area's centre", async () => {
    const { answer } = await (await opened).run('A=GEOCODE(query="仙台市青葉区中央1-1-1")\nB=REVERSE_GEOCODE(at=A[0])');
    expect(answer).toContain("地域までしか分からない");
    expect(answer).not.toMatch(/は仙台市青葉区中央1-1-1/);
  });
});

describe("MAP by region", () => {
  const opened = open();
  const map = async (column, names) =>
    (await opened).run(`A=MAP(table=T, region="${column}")`, {
      tables: { T: tableOf(names.map((name) => ({ [column]: name, count: 1 }))) },
    });
  const longitudes = ({ geojson }) => geojson.features.map(({ geometry }) => geometry.coordinates[0][0][0][0]);

  test.each([
    ["area", ["Texas", "Georgia", "Ohio"]],
    ["area", ["TX", "GA", "CA"]],
    ["state", ["Georgia"]],
    ["area", ["Ontario", "テキサス州", "New York"]],
  ])("%s %j is in North America", async (column, names) => {
    expect(longitudes(await map(column, names)).map((lng) => lng < -60)).toEqual(names.map(() => true));
  });

  test("Georgia beside countries is the country", async () => {
    expect(longitudes(await map("area", ["Georgia", "Armenia", "Total"]))[0]).toBeGreaterThan(39);
  });

  test("larger regions are drawn whole", async () => {
    expect((await map("area", ["Bavaria", "Île-de-France", "Scotland"])).status).toBe("ok");
  });

  test("it fails when nearly all miss", async () => {
    const { error } = await map("area", ["Georgia", ...Array.from({ length: 9 }, (_, at) => `Zone ${at}x`)]);
    expect(error.message).toContain("9 of 10");
  });

  test("two spellings of one region are named", async () => {
    expect((await map("area", ["東京", "東京都"])).error.message).toContain('"東京" and "東京都" are two spellings');
  });
});
