import { describe, expect, it } from "vitest";
import { isOpen } from "../../../../src/interpreters/geo/hours/opening-state.ts";

// 13 January 2027 is a Wednesday.
const at = (row, time) => isOpen(row, { instant: new Date(`2027-${time}:00+09:00`), hasTime: true }, "Asia/Tokyo");

describe("whether a place is open", () => {
  it.each([
    ["休日：水曜日定休、火曜日不定休", [false, undefined, true]],
    ["休日：毎週水曜日、年末年始（12/30～1/1）ほか", [false, undefined, undefined]],
    ["休日：毎週水曜日、年末年始（12/30～1/1）ほか※祝日、春休み、夏休みは開館", [false, undefined, undefined]],
    ["休日：水曜日（祝日の場合は翌木曜日）、5/6（開山忌）", [false, true, true]],
    ["休日：水曜日、展示替え期間", [false, undefined, undefined]],
    ["休日：休城日12/29～12/31※1月の火曜日は本丸御殿を閉殿します。", [true, true, true]],
    ["休日：1月～2月は休み", [false, false, false]],
  ])("%s, on a Wednesday, a Tuesday and a Thursday", async (利用可能曜日, expected) => {
    const row = { hours: "9時～17時", 利用可能曜日 };
    expect(await Promise.all(["13", "12", "14"].map((day) => at(row, `01-${day}T12:00`)))).toEqual(expected);
  });

  it.each([
    ["9時～17時宝物殿　9時～16時", "01-13T16:30", true],
    ["9時～16時（売店は18時まで）", "01-13T17:00", false],
    ["9時～17時（閉門17時30分）", "01-13T17:10", false],
    ["4月～10月　8時～17時11月～3月　9時～16時（いずれも30分前に受付終了）", "06-09T16:45", false],
    ["9時～17時（冬期は16時まで）", "01-13T16:30", false],
    ["9時～17時（冬期は16時まで）", "11-10T16:30", undefined],
    ["9時～17時（冬期は16時まで）", "07-14T16:30", true],
    ["9時～17時（10月中旬～3月は16時まで）", "10-14T16:30", undefined],
    ["宝物殿　9時～16時", "01-13T12:00", undefined],
    ["9時～17時（季節により変動）", "01-13T12:00", undefined],
    ["9時～17時（季節により変動）", "01-13T22:00", false],
    ["Mon-Sat 9:00-5:30", "01-13T21:00", undefined],
    ["Mo-Sa 18:00-5:30", "01-13T21:00", true],
    ["Mo-Sa 11:00-2:00", "01-13T21:00", true],
  ])("%s at %s is %s", async (hours, time, expected) => {
    expect(await at({ hours }, time)).toBe(expected);
  });
});
