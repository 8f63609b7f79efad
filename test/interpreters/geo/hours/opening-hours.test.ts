import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { hoursAsText } from "../../../../src/interpreters/geo/hours/hours-columns.ts";
import { openIntervals } from "../../../../src/interpreters/geo/hours/opening-hours.ts";
import { outerIntervals } from "../../../../src/interpreters/geo/hours/outer-hours.ts";
import { googlePeriods, hoursText } from "../../../../src/providers/places/google-hours.ts";

const [MONDAY, TUESDAY, FRIDAY, SATURDAY, SUNDAY] = ["07", "08", "11", "12", "13"].map((day) => `2027-06-${day}`);
/** Marine Day, a Monday. */
const [HOLIDAY, AFTER_HOLIDAY] = ["2027-07-19", "2027-07-20"];

/** A day's hours as "09:00-17:00", with any last entry in brackets. */
async function hoursOn(row, date, { timezone = "Asia/Tokyo", read = openIntervals } = {}) {
  const day = DateTime.fromISO(date, { zone: timezone });
  const period = { from: day.toJSDate(), to: day.plus({ days: 1 }).toJSDate(), timezone };
  const clock = (time) => (time >= period.to ? "24:00" : DateTime.fromJSDate(time, { zone: timezone }).toFormat("T"));
  const intervals = await read(typeof row === "string" ? { opening_hours: row } : row, period);
  if (!intervals) return "unknown";
  const spans = intervals.map(
    ({ start, end, lastEntry }) => `${clock(start)}-${clock(end)}${lastEntry ? `(${clock(lastEntry)})` : ""}`,
  );
  return spans.join(" ") || "closed";
}

describe("OpenStreetMap's syntax", () => {
  test.each([
    ["24/7", MONDAY, "00:00-24:00"],
    ["Tu-Su 09:00-17:00", MONDAY, "closed"],
    ["Mo-Fr 11:00-14:00,17:00-22:00; Sa 10:00-15:00", TUESDAY, "11:00-14:00 17:00-22:00"],
    ["Fr 18:00-02:00", SATURDAY, "00:00-02:00"],
    ["Mo-Su 10:00-18:00; PH off", HOLIDAY, "closed"],
    ["Mo-Su 10:00-18:00; PH off", MONDAY, "10:00-18:00"],
    ["Apr-Sep 08:00-18:00; Oct-Mar 09:00-16:00", MONDAY, "08:00-18:00"],
    ["Mo-Sa 10:00-19:00; Su off;", SUNDAY, "closed"],
    ["Mo-Fr 10:00-19:00; Su closed... ; Sa 10:00-12:00", SUNDAY, "closed"],
    ["Su off: : Mo-Fr 09:00-17:00", SUNDAY, "closed"],
    ["Mo.-Fr.: 9 a.m. - 5 p.m.", MONDAY, "09:00-17:00"],
    ["09:00-sunset", MONDAY, "unknown"],
    ['"by appointment"', MONDAY, "unknown"],
    ["ask at the door", MONDAY, "unknown"],
  ])("%s on %s is %s", async (text, date, expected) => {
    expect(await hoursOn(text, date)).toBe(expected);
  });

  test("follows the place's clocks and its country's holidays", async () => {
    const helsinki = { timezone: "Europe/Helsinki" };
    expect(await hoursOn("10:00-18:00; PH off", "2027-03-27", helsinki)).toBe("10:00-18:00");
    expect(await hoursOn("10:00-18:00", "2027-03-28", helsinki)).toBe("10:00-18:00");
    expect(await hoursOn("10:00-18:00; PH off", "2027-12-06", helsinki)).toBe("closed");
    expect(await hoursOn("10:00-18:00; PH off", HOLIDAY, helsinki)).toBe("10:00-18:00");
  });

  test("takes closing days in English from a column of their own", async () => {
    const row = { hours: "9:00-17:00", closed: "Monday, Tuesday" };
    expect(await hoursOn(row, TUESDAY)).toBe("closed");
    expect(await hoursOn(row, FRIDAY)).toBe("09:00-17:00");
  });
});

describe("Google's periods", () => {
  const fromGoogle = (periods) => hoursText(googlePeriods.parse(periods));
  const lateNights = fromGoogle([
    { open: { day: 5, hour: 18 }, close: { day: 6, hour: 2 } },
    { open: { day: 6, hour: 17, minute: 30 }, close: { day: 0, hour: 1 } },
  ]);

  test.each([
    [lateNights, FRIDAY, "18:00-24:00"],
    [lateNights, SATURDAY, "00:00-02:00 17:30-24:00"],
    [lateNights, SUNDAY, "00:00-01:00"],
    [lateNights, MONDAY, "closed"],
    [fromGoogle([{ open: { day: 0, hour: 0, minute: 0 } }]), MONDAY, "00:00-24:00"],
    [fromGoogle([]), MONDAY, "closed"],
  ])("%s on %s is %s", async (text, date, expected) => {
    expect(await hoursOn(text, date)).toBe(expected);
  });
});

describe("plain Japanese", () => {
  const museum = { 営業時間: "9時30分～17時（入館は16時30分まで）", 定休日: "月曜日（祝日の場合は翌日）、年末年始" };
  const tavern = "月～金: 17:00～翌1:00 （料理L.O. 23:00 ドリンクL.O. 23:30）土、日、祝日: 15:00～22:00";
  const cases = [
    ["9時～17時", MONDAY, "09:00-17:00"],
    ["午前９時半〜午後５時", MONDAY, "09:30-17:00"],
    ["9時～17時\n休日：月曜日", MONDAY, "closed"],
    ["9時～17時\n休日：月曜日", TUESDAY, "09:00-17:00"],
    [{ 利用可能日時特記事項: "9時～17時", 利用可能曜日: "休日：月曜日" }, MONDAY, "closed"],
    [{ 開始時間: "10:00", 終了時間: "16:00", 利用可能曜日: "土日" }, FRIDAY, "closed"],
    [{ 開始時間: "10:00", 終了時間: "16:00", 利用可能曜日: "土日" }, SUNDAY, "10:00-16:00"],
    [museum, MONDAY, "closed"],
    [museum, TUESDAY, "09:30-17:00(16:30)"],
    [museum, HOLIDAY, "09:30-17:00(16:30)"],
    [museum, AFTER_HOLIDAY, "closed"],
    [museum, "2027-12-31", "closed"],
    [museum, "2027-12-28", "unknown"],
    ["10時～18時 定休日：月曜（祝日の場合は翌営業日）", AFTER_HOLIDAY, "closed"],
    ["10時～18時 第2・第4火曜定休", TUESDAY, "closed"],
    ["10時～18時 第1・第3火曜定休", TUESDAY, "10:00-18:00"],
    ["4月～9月 8時～18時 10月～ 3月 9時～16時", "2027-01-15", "09:00-16:00"],
    ["平日 10時～19時 土日祝 9時～17時", SATURDAY, "09:00-17:00"],
    ["平日 10時～19時 土日祝 9時～17時", HOLIDAY, "09:00-17:00"],
    ["10時～17時（金曜日は20時まで）", FRIDAY, "10:00-20:00"],
    ["11時～14時、17時～21時", MONDAY, "11:00-14:00 17:00-21:00"],
    ["9時～17時（昼休み12時～13時）", MONDAY, "09:00-12:00 13:00-17:00"],
    [tavern, MONDAY, "17:00-24:00(23:00)"],
    [tavern, SUNDAY, "15:00-22:00"],
    ["境内自由", MONDAY, "00:00-24:00"],
    ["9時～17時 休日：5月、6月無休", MONDAY, "unknown"],
    ["9時～17時 休日：月曜不定休", MONDAY, "unknown"],
    ["9時～17時 休日：水曜日（5月～6月）", MONDAY, "unknown"],
    ["土日 要予約 平日 9時～17時", SUNDAY, "unknown"],
    ["9時～17時 休日：月曜日（臨時休館あり）、不定休", MONDAY, "closed"],
    ["9時～17時 休日：月曜日、不定休", TUESDAY, "unknown"],
    ["9時～17時（不定休あり）", TUESDAY, "unknown"],
    [{ 営業時間: "9時～17時", 定休日: "不定休" }, TUESDAY, "unknown"],
    [{ 営業情報_営業時間: "9時～17時", 営業情報_定休日: "月曜日" }, MONDAY, "closed"],
    [{ 営業時間_開店: "9:00", 営業時間_閉店: "17:00", 定休日_曜日: "月曜日" }, TUESDAY, "09:00-17:00"],
    [{ 営業時間_平日: "9時～17時", 営業時間_土日: "10時～15時" }, SUNDAY, "10:00-15:00"],
    [{ 営業時間_開店: "9:00", 営業時間_閉店: "17:00", 営業時間_備考: "冬は短縮" }, MONDAY, "unknown"],
    [{ hours_open: "09:00", hours_close: "17:00" }, MONDAY, "09:00-17:00"],
    [{ 駐車場_営業時間: "9時～17時" }, MONDAY, "unknown"],
    ["9時～5時", MONDAY, "unknown"],
    ["9時～17時（冬は短縮）", MONDAY, "unknown"],
    ["年中無休", MONDAY, "unknown"],
    [{ name: "No hours" }, MONDAY, "unknown"],
    ["9時～17時、".repeat(1_000), MONDAY, "unknown"],
  ];

  test.each(cases)("case %#", async (row, date, expected) => {
    expect(await hoursOn(row, date)).toBe(expected);
  });

  test("means the same when read back from a plan's `hours` column", async () => {
    for (const [row, date, expected] of cases.filter(([row]) => typeof row === "object"))
      expect(await hoursOn({ hours: hoursAsText(row) }, date)).toBe(expected);
  });
});

describe("hours that are only partly understood", () => {
  const gallery = { 開館時間: "10時～17時※催しにより変わります", 休館日: "月曜日（祝日の場合は翌日）、展示替えの週" };

  test.each([
    [gallery, MONDAY, "closed"],
    [gallery, TUESDAY, "10:00-17:00"],
    ["11時～14時、17時～21時 定休日：不定休", MONDAY, "11:00-14:00 17:00-21:00"],
    [gallery, HOLIDAY, "10:00-17:00"],
    ["売店 9時～16時 食堂 11時～20時", MONDAY, "09:00-20:00"],
    ["9時～17時 休日：年末年始", "2027-12-28", "09:00-17:00"],
    ["9時～17時 休日：月曜日※繁忙期は無休", MONDAY, "09:00-17:00"],
    ["9時～17時 休日：別館は月曜日、火曜日", TUESDAY, "09:00-17:00"],
    ["9時～17時 休日：6月、7月は不定休", MONDAY, "09:00-17:00"],
    ["Mo-Su 11:00-22:00 (kitchen until 21:00)", MONDAY, "11:00-22:00"],
    ["庭は終日、売店は9時～16時", MONDAY, "00:00-24:00"],
    ["昼 11時～14時 夜 18時～売り切れ次第", MONDAY, "00:00-24:00"],
    ["1:00-5:00 pm, or ring the bell", MONDAY, "00:00-24:00"],
    [{}, MONDAY, "00:00-24:00"],
  ])("%j on %s is at most %s", async (row, date, expected) => {
    expect(await hoursOn(row, date)).toBe("unknown");
    expect(await hoursOn(row, date, { read: outerIntervals })).toBe(expected);
  });
});
