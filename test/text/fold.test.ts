import { expect, test } from "vitest";
import { nameKey } from "../../src/providers/geocoding/name-key.ts";
import { foldAccents, foldCase, foldName, foldWords } from "../../src/text/fold.ts";

const STRENGTHS = [foldCase, foldAccents, foldWords, foldName];

test.each([
  ["ＣＡＦÉ", "café", foldCase],
  ["ｶﾞｽﾄ", "ガスト", foldCase],
  ["Kyōto", "Kyoto", foldAccents],
  ["茅ヵ崎", "茅ヶ崎", foldAccents],
  ["McDonald’s!", "mcdonalds", foldWords],
  ["らーめん", "ラーメン", foldWords],
  ["龍安寺", "竜安寺", foldWords],
  ["Kinkaku-ji", "Kinkakuji", foldName],
])("%s equals %s from one strength on", (one, other, weakest) => {
  const equal = STRENGTHS.filter((fold) => fold(one) === fold(other));
  expect(equal).toEqual(STRENGTHS.slice(STRENGTHS.indexOf(weakest)));
});

test("no strength drops a voicing mark", () => {
  for (const fold of STRENGTHS) expect(fold("バリ")).not.toBe(fold("パリ"));
});

test("the gazetteer and a file of places agree on ヵ", () => {
  for (const fold of [nameKey, foldName]) expect(["茅ヵ崎", "茅ヶ崎"].map(fold)).toEqual(["茅ケ崎", "茅ケ崎"]);
});
