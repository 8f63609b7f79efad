import { randomBytes } from "node:crypto";
import { describe, expect, it } from "vitest";
import { readStops } from "../../../src/providers/transit/index.ts";
import { callContext } from "../../support/context.ts";
import { build, feed, jst, ridesIn, routerOf, summary, travel, zipOf } from "./feeds.ts";

const TRIP = ["1 A@08:00 B@08:10 C@08:20"];
const EIGHT = { departAt: jst("08:00") };
const each = (files, change) => Object.fromEntries(Object.entries(files).map(([name, text]) => change(name, text)));
const rides = async (files, stops, request = EIGHT) => summary(await travel(await routerOf(files), stops, request));

describe("reading a feed", () => {
  it.each([
    ["a folder inside the zip", (name, text) => [`gtfs/${name}`, text]],
    ["a byte order mark and CRLF", (name, text) => [name, `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`]],
    [
      "padded headers in capitals",
      (name, text) => [name, text.replace(/.*/, (head) => head.toUpperCase().replaceAll(",", ", "))],
    ],
    ["semicolons", (name, text) => [name, text.replaceAll(",", ";")]],
    ["a title and empty rows", (name, text) => [name, `Spring\n\n${text.replaceAll("\n", "\n,,\n")}`]],
    ["repeated rows", (name, text) => [name, text + text.replace(/.*/, "")]],
    [
      "rows in reverse",
      (name, text) => [name, [text.split("\n")[0], ...text.split("\n").slice(1).reverse()].join("\n")],
    ],
  ])("takes %s", async (_, change) => {
    expect(await rides(each(feed(TRIP), change), "A C")).toEqual(["1 A 08:00 C 08:20"]);
  });

  const edited = (file, from, to) =>
    each(feed(TRIP), (name, text) => [name, name === file ? text.replace(from, to) : text]);
  // The zip's directory claims 1 GB for a file that is large enough to inflate so far.
  const oversized = Buffer.from(zipOf(feed(TRIP, { padding: randomBytes(2 ** 20 + 2 ** 16) })));
  oversized.writeUInt32LE(2 ** 30, oversized.lastIndexOf("PK\x01\x02") + 24);
  it.each([
    [zipOf(feed(TRIP)).slice(0, 400), "feed0.zip is cut short or damaged"],
    [Buffer.from("<html>Not found</html>"), "feed0.zip is not a zip file"],
    [oversized, "at most 1024 MB once unzipped"],
    [feed(TRIP, { stops: undefined }), "it lacks stops.txt"],
    [{ ...feed(TRIP), "old/stops.txt": "" }, "more than one stops.txt"],
    [feed(TRIP, { routes: Buffer.from("route_id,route_type\n\x82\xa0,3", "latin1") }), "routes.txt is not UTF-8"],
    [edited("stops.txt", "stop_lat", "lat"), "stops.txt has no column stop_lat."],
    [edited("stops.txt", "B,B,", 'B,"B,'), "stops.txt, row 3: a quote is not closed"],
    [edited("stops.txt", "B,B,", "B,B, north,"), "row 3: it has 6 cells, but the header has 5"],
    [edited("stops.txt", "35.05,135", "135,35.05"), "look swapped"],
    [edited("stop_times.txt", "08:10", "8.10"), 'stop_times.txt, row 3: arrival_time is "8.10"'],
    [edited("calendar.txt", "20260301", "03/01/2026"), 'start_date is "03/01/2026"'],
    [edited("calendar.txt", "all,1", "all,"), 'monday is ""'],
    [edited("agency.txt", "Asia/Tokyo", "Japan time"), "not a time zone"],
    [edited("calendar.txt", "all", "other"), "no trip that runs on any day"],
  ])("refuses a bad one (%#)", async (files, message) => {
    await expect(build(files)).rejects.toMatchObject({
      name: "OptionsError",
      message: expect.stringContaining(message),
    });
  });

  it("says what it left out", async () => {
    const built = await build(feed([...TRIP, "2 A@09:00 X@09:05 C@08:20"]));
    expect(built).toMatchObject({ trips: 1, stops: 3, firstDate: "2026-03-01", lastDate: "2026-04-30" });
    expect(built.warnings).toEqual([
      expect.stringMatching(/unknown stops.*\(X\)/),
      expect.stringMatching(/backwards.*\(t1\)/),
    ]);
  });

  it("fills blank times, and reads 00:10 after 23:50 as the next day", async () => {
    expect(await rides(feed(["1 A@23:50 B C@00:10"]), "B C")).toEqual(["1 B 00:00 C 00:10"]);
  });

  it("forbids boarding and getting off only for type 1", async () => {
    const files = feed(["1 A@08:00@1 B@08:10", "2 A@08:01 B@08:11@@1", "3 A@08:02@3 B@08:12@@2"]);
    expect(await rides(files, "A B")).toEqual(["3 A 08:02 B 08:12"]);
  });

  it("expands frequencies, up to but not at their end", async () => {
    const frequencies = ["trip_id,start_time,end_time,headway_secs", "t0,09:00:00,10:00:00,1200"];
    const router = await routerOf(feed(TRIP, { frequencies }));
    const legs = await travel(router, "B C", { departAt: jst("09:11") });
    expect([summary(legs), ridesIn(legs)[0].headwaySeconds]).toEqual([["1 B 09:30 C 09:40"], 1200]);
    expect(summary(await travel(router, "A C", { last: true }))).toEqual(["1 A 09:40 C 10:00"]);
  });

  it("follows calendar_dates", async () => {
    const calendar_dates = ["service_id,date,exception_type", "all,20260401,2", "all,20260505,1"];
    const router = await routerOf(feed(TRIP, { calendar_dates }));
    expect((await travel(router, "A B", EIGHT))[0].depart).toEqual(jst("08:00", "2026-04-02"));
    expect((await travel(router, "A B", { departAt: jst("07:00", "2026-05-05") }))[0].depart).toEqual(
      jst("08:00", "2026-05-05"),
    );
  });

  it("keeps the clock time on the day when clocks change", async () => {
    const router = await routerOf(feed(TRIP, { agency: ["agency_name,agency_timezone", "Bus,Europe/Paris"] }));
    const [leg] = await travel(router, "A B", { departAt: new Date("2026-03-28T23:00+01:00") });
    expect(leg.depart).toEqual(new Date("2026-03-29T08:00+02:00"));
  });

  it("joins feeds whose ids clash", async () => {
    expect(await rides([feed(TRIP), feed(["1 C@08:30 D@08:40"])], "A D")).toEqual([
      "1 A 08:00 C 08:20",
      "1 C 08:30 D 08:40",
    ]);
  });

  it.each([
    [["trans_id,lang,translation", "A,ja,駅前", "A,ja-Hrkt,えきまえ", "1,ja,一番"]],
    [
      [
        "table_name,field_name,language,translation,record_id,field_value",
        "stops,stop_name,ja-Hrkt,えきまえ,A,",
        "stops,stop_name,ja-JP,駅前,A,",
        "routes,route_short_name,ja,一番,,1",
      ],
    ],
  ])("uses translations (%#)", async (translations) => {
    const files = feed(TRIP, { translations });
    const legs = await travel(await routerOf(files), "A B", EIGHT, callContext({ language: "ja" }));
    expect(summary(legs)).toEqual(["一番 駅前 08:00 B 08:10"]);
    const [first] = await readStops((await build(files)).folder);
    expect(first).toMatchObject({ name: "A", kind: "bus stop", names: { ja: "駅前", "ja-hrkt": "えきまえ" } });
  });

  it("draws a ride along its part of a shape that doubles back", async () => {
    const shapes = [
      "shape_id,shape_pt_lat,shape_pt_lon,shape_pt_sequence",
      "1,35,135,1",
      "1,35.1,135,2",
      "1,35.07,135.01,3",
      "1,35.05,135.0001,4",
    ];
    const [ride] = ridesIn(await travel(await routerOf(feed(["1 A@08:00 C@08:10 B@08:20"], { shapes })), "C B", EIGHT));
    expect(ride.geometry.coordinates).toContainEqual([135.01, 35.07]);
    expect(ride.metres).toBeCloseTo(5860, -2);
  });
});

describe("transfers.txt", () => {
  const trips = [
    "1 A@08:00 B@08:10",
    "2 B@08:10 C@08:20",
    "3 B@08:12 C@08:22",
    "4 B@08:20 C@08:30",
    "5 B2@08:30 C@08:40",
  ];
  it.each([
    ["", "3"],
    ["B,B,1,", "2"],
    ["B,B,2,300", "4"],
    ["B,B,3,", "5"],
  ])("with %j, changes to line %s", async (rule, line) => {
    const router = await routerOf(
      feed(trips, { transfers: ["from_stop_id,to_stop_id,transfer_type,min_transfer_time", rule] }),
    );
    expect(ridesIn(await travel(router, "A C", EIGHT))[1].line).toBe(line);
  });
});

describe("fares", () => {
  const head = "fare_id,price,currency_type,transfers,transfer_duration";
  const rules = "fare_id,route_id,origin_id,destination_id,contains_id";
  it.each([
    ["a flat fare", ["f,200,JPY,0,"], [], [200, 200]],
    ["a free change", ["f,200,JPY,1,"], [], [200, 0]],
    ["a ticket that has run out", ["f,200,JPY,,600"], [], [200, 200]],
    ["route and zones", ["f,160,JPY,0,", "g,300,JPY,0,"], ["f,1,A,B,", "g,1,B,C,"], [160, undefined]],
    ["a through fare", ["f,200,JPY,,", "g,300,JPY,,"], ["f,,A,B,", "f,,B,C,", "g,,A,C,"], [300, 0]],
    ["zones passed", ["f,100,JPY,,", "g,250,JPY,,"], ["f,,,,A", "f,,,,B", "g,,,,A", "g,,,,B", "g,,,,C"], [250, 0]],
  ])("reads %s", async (_, attributes, ruleRows, amounts) => {
    const files = { fare_attributes: [head, ...attributes], fare_rules: [rules, ...ruleRows] };
    const router = await routerOf(feed(["1 A@08:00 B@08:10", "2 B@08:15 C@08:20"], files));
    expect(ridesIn(await travel(router, "A C", EIGHT)).map(({ fare }) => fare?.amount)).toEqual(amounts);
  });
});
