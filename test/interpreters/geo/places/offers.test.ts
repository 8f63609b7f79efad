import { describe, expect, it } from "vitest";
import {
  hotPepperReply,
  hotPepperShop,
  north,
  PARIS,
  rakutenHotel,
  rakutenReply,
} from "../../../providers/places/fixtures.ts";
import { loopback } from "../../../support/loopback.ts";
import { runPlaces } from "./run-places.ts";

const places = [
  { name: "Noodles", category: "ramen", ...north(100) },
  { name: "Onsen Hotel", category: "hotel", price: 30_000, ...north(200) },
  { name: "Bunks", category: "hostel", price: 4_000, ...north(300) },
  { name: "Baths", category: "onsen", ...north(50) },
  { name: "Bistro", category: "restaurant", ...PARIS },
];
const messagesOf = ({ warnings }) =>
  warnings.filter(({ code }) => code === "unchecked_condition").map(({ message }) => message);

describe("RESTAURANTS", () => {
  async function hotPepper() {
    const shops = [
      hotPepperShop("Small", 10, { party_capacity: 2 }),
      hotPepperShop("Dear", 20, { budget: { name: "7001～10000円" } }),
      hotPepperShop("Shut", 30, { close: "土曜日" }),
      hotPepperShop("Lunch", 40, { open: "月～日: 11:00～14:00" }),
      hotPepperShop("Right", 50),
    ];
    const { url } = await loopback(() => hotPepperReply(shops));
    return { HOTPEPPER_API_KEY: "key-0123456789", HOTPEPPER_BASE_URL: url };
  }

  it("checks the time, the party and the budget, and does not claim a free table", async () => {
    const result = await runPlaces('A=RESTAURANTS(at="saturday 18:00", party=4, budget=3000)', {
      settings: await hotPepper(),
    });
    expect(result.rows).toMatchObject([
      { name: "Right", price: "2001～3000円", url: "https://example.org/shop", open: true },
    ]);
    expect([result.status, messagesOf(result)]).toEqual(["partial", [expect.stringContaining("table is free")]]);
    expect(result.attributions[0].text).toContain("ホットペッパー");
  });

  it("is whole when every condition was checked", async () => {
    const result = await runPlaces("A=RESTAURANTS(party=4, budget=3000, max=1)", { settings: await hotPepper() });
    expect(result).toMatchObject({ status: "ok", answer: "The nearest is Shut, 30 m from here (2001～3000円)." });
  });

  it("takes empty text, which models write for no condition, as none", async () => {
    expect(await runPlaces('A=RESTAURANTS(query="", at="")', { places })).toMatchObject({
      status: "ok",
      answer: "The nearest is Noodles, 100 m from here.",
    });
  });

  it("names each condition that plain places cannot settle", async () => {
    const result = await runPlaces('A=RESTAURANTS(query="ラーメン", party=4, budget=3000)', { places });
    expect([result.status, result.column("name")]).toEqual(["partial", ["Noodles"]]);
    expect(messagesOf(result)).toEqual([
      expect.stringMatching(/party=4.*Noodles/),
      expect.stringMatching(/budget=3000/),
    ]);
  });

  it("finds no sushi where there is none, but does not rule out a feature by name", async () => {
    expect((await runPlaces('A=RESTAURANTS(query="sushi")', { places })).status).toBe("empty");
    const result = await runPlaces('A=RESTAURANTS(query="quiet")', { places });
    expect([result.column("name"), messagesOf(result)]).toEqual([
      ["Noodles"],
      [expect.stringContaining('query="quiet"')],
    ]);
  });

  it("outside Japan uses other places, or else names the setting", async () => {
    const options = { settings: await hotPepper(), location: PARIS };
    expect((await runPlaces("A=RESTAURANTS()", { ...options, places })).column("name")).toEqual(["Bistro"]);
    expect((await runPlaces("A=RESTAURANTS()", options)).error).toMatchObject({
      code: "missing_setting",
      message: expect.stringContaining("--places"),
    });
  });
});

describe("HOTELS", () => {
  it("asks for rooms by the calendar at the hotel, and gives the party's cheapest", async () => {
    const { url, requests } = await loopback(() => rakutenReply([rakutenHotel("Inn", 100, {}, [18_000, 15_000])]));
    const result = await runPlaces('A=HOTELS(check_in="明日", nights=2, party=3, budget=20000)', {
      settings: {
        RAKUTEN_APPLICATION_ID: "application-1",
        RAKUTEN_ACCESS_KEY: "key-0123456789",
        RAKUTEN_BASE_URL: url,
      },
      now: new Date("2027-03-31T16:00Z"),
      timezone: "UTC",
    });
    expect([result.status, result.column("price")]).toEqual(["ok", [15_000]]);
    expect(requests[0].url.pathname).toContain("VacantHotelSearch");
    expect(Object.fromEntries(requests[0].url.searchParams)).toMatchObject({
      checkinDate: "2027-04-02",
      checkoutDate: "2027-04-04",
      adultNum: "3",
      maxCharge: "20000",
    });
  });

  it("holds plain places to the budget, and says that rooms were not checked", async () => {
    const result = await runPlaces('A=HOTELS(check_in="today", budget=10000)', { places });
    expect([result.status, result.column("name")]).toEqual(["partial", ["Bunks"]]);
    expect(messagesOf(result)).toEqual([expect.stringContaining("check_in=2026-04-01")]);
  });

  it("gives only lodgings, whatever the query", async () => {
    const result = await runPlaces('A=HOTELS(query="onsen")', { places });
    expect(result.column("name")).toEqual(["Onsen Hotel"]);
  });

  it("names a party without a date, and refuses a past date", async () => {
    expect(messagesOf(await runPlaces("A=HOTELS(party=2)", { places }))).toEqual([
      expect.stringMatching(/party=2.*check_in/),
    ]);
    expect((await runPlaces('A=HOTELS(check_in="2026-03-31")', { places })).error.message).toContain("past");
  });
});
