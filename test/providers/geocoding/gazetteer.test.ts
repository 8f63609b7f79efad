import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { builtInGeocoder } from "../../../src/providers/geocoding/built-in.ts";
import { regionCodesOf } from "../../../src/providers/geocoding/region-code.ts";
import { metresBetween } from "../../../src/runtime/values/place.ts";
import { callContext } from "../../support/context.ts";

const lookUp = (name, within, language = "en") => builtInGeocoder.geocode({ name, within }, callContext({ language }));

test("the gazetteer takes at most 3 MB", () => {
  expect(statSync("data/gazetteer.tsv.br").size).toBeLessThanOrEqual(3_000_000);
});

test.each([
  ["仙台", "宮城県仙台市"],
  ["せんだい", "宮城県仙台市"],
  ["東京", "東京都"],
  ["京都", "京都府京都市"],
  ["松江", "島根県松江市"],
  ["福井県池田町", "福井県池田町"],
  ["福井県今立郡池田町", "福井県池田町"],
  ["横浜市中区", "神奈川県横浜市中区"],
  ["茅ケ崎", "神奈川県茅ヶ崎市"],
  ["関西", "近畿地方"],
  ["ウィーン", "オーストリア、ウィーン"],
  ["ﾌﾟﾗﾊ", "チェコ、プラハ"],
  ["ジュネーブ", "スイス、ジュネーヴ"],
  ["ベネチア", "イタリア、ヴェネト、ヴェネツィア"],
  ["バリ", "インドネシア、バリ"],
  ["イタリアのミラノ", "イタリア、ミラノ"],
  ["米国", "アメリカ合衆国"],
])("%s is %s", async (name, address) => {
  expect((await lookUp(name, undefined, "ja"))[0]).toMatchObject({ address });
});

test.each([
  ["sao paulo", "São Paulo, Brazil", "town"],
  ["Paris, Texas", "Paris, Texas, United States", "town"],
  ["Paris TX", "Paris, Texas, United States", "town"],
  ["Springfield, Ill.", "Springfield, Illinois, United States", "town"],
  ["Saint Louis, Missouri", "St. Louis, Missouri, United States", "town"],
  ["Geneva", "Genève, Geneva, Switzerland", "town"],
  ["Hanoi", "Hanoi, Vietnam", "town"],
  ["Kyoto Prefecture", "Kyoto, Japan", "region"],
  ["Bavaria", "Bavaria, Germany", "region"],
  ["Ind.", "Indiana, United States", "region"],
  ["IND", "India", "country"],
  ["U.K.", "United Kingdom", "country"],
])("%s is %s", async (name, address, precision) => {
  expect((await lookUp(name))[0]).toMatchObject({ address, precision });
});

test.each([
  ["Sendai", 38.268, 140.87, 5],
  ["Quito", -0.22, -78.51, 5],
  ["Australia", -25, 134, 300],
])("%s lies near %d, %d", async (name, lat, lng, km) => {
  expect(metresBetween((await lookUp(name))[0], { lat, lng })).toBeLessThan(km * 1000);
});

test.each(["仙台市立こども絵本館", "Tokyo Bakery", "Shibuya 731", "Paris, Japan", "miss", "?", "𠮷"])(
  "%s is not taken for a town",
  async (name) => expect(await lookUp(name)).toEqual([]),
);

test.each([
  ["〒980-0021 宮城県仙台市青葉区中央１丁目", "中央"],
  ["東京都港区芝公園4ー2ー8", "芝公園"],
  ["10 Downing Street, London SW1A 2AA", "ロンドン"],
])("%s is placed at its district or town, and marked as inexact", async (address, name) => {
  expect((await lookUp(address, undefined, "ja"))[0]).toMatchObject({ name, $match: { inexact: true } });
});

test("an area keeps only the places in it", async () => {
  const addresses = async (name, within) => (await lookUp(name, within, "ja")).map(({ address }) => address);
  expect(await addresses("府中市", "広島")).toEqual(["広島県府中市"]);
  expect(await addresses("府中市", "関東")).toEqual(["東京都府中市"]);
  expect(await addresses("府中市", "北海道")).toEqual([]);
});

test("an unknown area is reported rather than applied", async () => {
  expect((await lookUp("Sendai", "the far side"))[0].$match.areaUnchecked).toBe(true);
});

test("the sources are credited", async () => {
  const context = callContext();
  await builtInGeocoder.geocode({ name: "萩市" }, context);
  expect(context.attributions.map(({ provider }) => provider)).toEqual(["GeoNames", "Geolonia"]);
});

test("a point gets the nearest town with a warning, and open sea gets nothing", async () => {
  const context = callContext();
  expect(await builtInGeocoder.reverse({ lat: 38.26, lng: 140.88 }, context)).toMatchObject({ name: "Sendai" });
  expect(context.warnings).toMatchObject([{ code: "approximate_place" }]);
  expect(await builtInGeocoder.reverse({ lat: -45, lng: -130 }, context)).toBeUndefined();
});

test.each([
  ["フランス", "FR"],
  ["DEU", "DE"],
  ["京都", "JP-26"],
  ["Hyogo Prefecture", "JP-28"],
  ["1", "JP-01"],
  ["48", undefined],
  ["Narnia", undefined],
])("the region code of %s is %s", async (name, code) => {
  expect(await regionCodesOf([name], false)).toEqual([code]);
});
