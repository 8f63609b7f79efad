import { describe, expect, test } from "vitest";
import { resolveTime, timezoneAt } from "../../../../src/interpreters/geo/time/resolve-time.ts";
import { localIso } from "../../../../src/runtime/executing/start-variables.ts";

/** Thursday 1 April, 01:00, in Tokyo, while it is still March in UTC. */
const NOW = "2027-03-31T16:00Z";

async function clockOf(text, now = NOW, timezone = "Asia/Tokyo") {
  return localIso((await resolveTime(text, { now: new Date(now), timezone })).instant, timezone);
}

describe("resolveTime", () => {
  test.each([
    ["明日", "2027-04-02T00:00"],
    ["tomorrow", "2027-04-02T00:00"],
    ["today", "2027-04-01T00:00"],
    ["あさって", "2027-04-03T00:00"],
    ["+2d", "2027-04-03T00:00"],
    ["3日後の10時", "2027-04-04T10:00"],
    ["18:00 this Saturday", "2027-04-03T18:00"],
    ["from 6 p.m. on Sat", "2027-04-03T18:00"],
    ["今週の土曜１８時から", "2027-04-03T18:00"],
    ["thursday", "2027-04-01T00:00"],
    ["次の木曜日", "2027-04-08T00:00"],
    ["monday 9:30", "2027-04-05T09:30"],
    ["next saturday", "2027-04-10T00:00"],
    ["来週の月曜", "2027-04-05T00:00"],
    ["週末", "2027-04-03T00:00"],
    ["明日の午後三時半", "2027-04-02T15:30"],
    ["今夜12時", "2027-04-02T00:00"],
    ["明日 25:00", "2027-04-03T01:00"],
    ["tonight", "2027-04-01T19:00"],
    ["今夜", "2027-04-01T19:00"],
    ["tomorrow evening", "2027-04-02T18:00"],
    ["明日の午前中", "2027-04-02T09:00"],
    ["saturday lunchtime", "2027-04-03T12:00"],
    ["昼11時半", "2027-04-01T11:30"],
    ["昼1時", "2027-04-01T13:00"],
    ["12am", "2027-04-01T00:00"],
    ["12pm", "2027-04-01T12:00"],
    ["4月3日(土) 正午", "2027-04-03T12:00"],
    ["March 5", "2028-03-05T00:00"],
    ["2nd April 2027, 8am", "2027-04-02T08:00"],
    ["2027-04-02", "2027-04-02T00:00"],
    ["2027-04-02T18:00", "2027-04-02T18:00"],
    ["2027-04-02T18:00:00-04:00", "2027-04-03T07:00"],
    ["in 90 minutes", "2027-04-01T02:30"],
    ["now", "2027-04-01T01:00"],
  ])("%s is %s in Tokyo", async (text, expected) => {
    expect(await clockOf(text)).toBe(`${expected}:00+09:00`);
  });

  test("takes tonight for now once it has begun", async () => {
    expect(await clockOf("tonight", "2027-04-01T12:10Z")).toBe("2027-04-01T21:10:00+09:00");
  });

  test("counts days in the zone given", async () => {
    expect(await clockOf("tomorrow", NOW, "America/Los_Angeles")).toBe("2027-04-01T00:00:00-07:00");
  });

  test("keeps the clock time on the day that the clocks change", async () => {
    expect(await clockOf("tomorrow 10:00", "2027-03-27T12:00Z", "Europe/Helsinki")).toBe("2027-03-28T10:00:00+03:00");
  });

  test("takes the weekend to have begun on a Sunday", async () => {
    expect(await clockOf("this weekend", "2027-04-04T00:00Z")).toBe("2027-04-04T00:00:00+09:00");
    expect(await clockOf("next weekend", "2027-04-04T00:00Z")).toBe("2027-04-10T00:00:00+09:00");
  });

  test.each([
    ["明日", { hasDate: true, hasTime: false }],
    ["18:00", { hasDate: false, hasTime: true }],
    ["saturday 18:00", { hasDate: true, hasTime: true }],
  ])("says which parts %s names", async (text, parts) => {
    expect(await resolveTime(text, { now: new Date(NOW), timezone: "Asia/Tokyo" })).toMatchObject(parts);
  });

  test.each([
    "",
    "soon",
    "tomorrow pm",
    "10:00-12:00",
    "today tomorrow",
    "4/5",
    "2027-02-30",
    "2027-04-02T18:61",
    "30:00",
    "15:00 am",
    "4月3日(月)",
    "一昨日",
    "1時間半後",
    "18:00 ".repeat(10_000),
  ])("refuses what it cannot read whole: case %#", async (text) => {
    await expect(clockOf(text)).rejects.toMatchObject({
      code: "invalid_argument",
      message: expect.stringContaining("is not a time"),
    });
  });
});

test("timezoneAt finds a point's zone", async () => {
  expect(await timezoneAt({ lat: 35.01, lng: 135.77 })).toBe("Asia/Tokyo");
  expect(await timezoneAt({ lat: 60.17, lng: 24.94 })).toBe("Europe/Helsinki");
});
