import { describe, expect, it } from "vitest";
import { nearest } from "../../../src/interpreters/geo/nearest.ts";
import { reachable } from "../../../src/interpreters/geo/reachable.ts";
import { estimateRouter } from "../../../src/providers/routing/estimate-router.ts";
import { Table } from "../../../src/runtime/values/table.ts";
import { callContext } from "../../support/context.ts";
import { recordsOf, run } from "../../support/run.ts";
import { AT, feed, jst, point, routerOf, summary, travel } from "./feeds.ts";

const EIGHT = { departAt: jst("08:00") };
const LINE = ["1 A@08:00 B@08:10 C@08:20", "1 A@08:30 B@08:40 C@08:50", "1 A@24:20 B@24:30 C@24:40"];
const rides = async (trips, stops, request) => summary(await travel(await routerOf(feed(trips)), stops, request));

/** Streets on which every walk takes `times` as long as the estimate. */
const streets = (times) => ({
  name: "streets",
  route: async (...request) =>
    (await estimateRouter.route(...request)).map((leg) => ({ ...leg, seconds: leg.seconds * times })),
  matrix: async (...request) =>
    (await estimateRouter.matrix(...request)).map((row) =>
      row.map((cell) => ({ ...cell, seconds: cell.seconds * times })),
    ),
});

describe("a journey by a timetable", () => {
  it.each([
    ["leaves at a time", "A C", { departAt: jst("08:01") }, ["1 A 08:30 C 08:50"]],
    ["arrives by a time", "A C", { arriveBy: jst("08:49") }, ["1 A 08:00 C 08:20"]],
    ["takes yesterday's trip after midnight", "A C", { departAt: jst("00:10") }, ["1 A 00:20 C 00:40"]],
    ["finds the last trip", "A C", { last: true }, ["1 A 00:20 C 00:40"]],
    ["passes a stop on the way", "A B C", { arriveBy: jst("09:00") }, ["1 A 08:30 B 08:40", "1 B 08:40 C 08:50"]],
    ["finds none against the line", "C A", EIGHT, undefined],
  ])("%s", async (_, stops, request, expected) => {
    expect(await rides(LINE, stops, request)).toEqual(expected);
  });

  it("counts the small hours as the evening before, and says when the last has left", async () => {
    const context = callContext({ now: jst("01:00") });
    const [leg] = await travel(await routerOf(feed(LINE)), "A C", { last: true }, context);
    expect([leg.depart, context.warnings.map(({ code }) => code)]).toEqual([jst("00:20"), ["last_departed"]]);
  });

  it("changes only where that saves more than a little", async () => {
    const changing = ["1 A@08:00 B@08:10", "2 B@08:12 C@08:20"];
    expect(await rides([...changing, "3 A@08:00 C@08:22"], "A C", EIGHT)).toHaveLength(1);
    expect(await rides([...changing, "3 A@08:00 C@08:30"], "A C", EIGHT)).toHaveLength(2);
  });

  it("leaves no earlier than it must", async () => {
    expect((await rides([...LINE, "2 C@09:00 D@09:10"], "A D", EIGHT))[0]).toBe("1 A 08:30 C 08:50");
  });

  it("walks between stops, and misses a connection that the streets make too tight", async () => {
    const files = feed(["1 A@08:00 B@08:10", "2 B2@08:16 C@08:30", "2 B2@08:26 C@08:40"]);
    const [guessed, measured] = [callContext(), callContext()];
    const [leg] = await travel(await routerOf(files), "A C", EIGHT, guessed);
    expect(leg.steps[1]).toMatchObject({ kind: "walk", to: { name: "B2" }, estimated: true });
    expect([leg.arrive, guessed.warnings.map(({ code }) => code)]).toEqual([jst("08:30"), ["estimated_walk"]]);
    const [slow] = await travel(await routerOf(files, streets(2)), "A C", EIGHT, measured);
    expect([slow.arrive, measured.warnings]).toEqual([jst("08:40"), []]);
  });

  it("allows for the walk to the first stop", async () => {
    const request = { departAt: jst("08:05") };
    expect(summary(await travel(await routerOf(feed(LINE), streets(1)), "B2 C", request))).toEqual([
      "1 B 08:10 C 08:20",
    ]);
    expect(summary(await travel(await routerOf(feed(LINE), streets(2)), "B2 C", request))).toEqual([
      "1 B 08:40 C 08:50",
    ]);
  });

  it("walks all the way when that is quicker", async () => {
    const [leg] = await travel(await routerOf(feed(["1 B@09:00 B2@09:01"])), "B B2", EIGHT);
    expect(leg).toMatchObject({ depart: EIGHT.departAt, estimated: true, steps: [{ kind: "walk" }] });
  });

  it("does not offer a slower walk as another way", async () => {
    const router = await routerOf(feed(["1 B@08:00 B2@08:01"]));
    const request = { points: ["B", "B2"].map(point), mode: "transit", ...EIGHT };
    const ways = await router.alternatives(request, 2, callContext());
    expect(ways.map(([{ steps }]) => steps[0].kind)).not.toContain("walk");
  });

  it("offers a way with fewer changes, and then the next departure", async () => {
    const router = await routerOf(
      feed(["1 A@08:00 B@08:10", "2 B@08:12 C@08:20", "3 A@08:00 C@08:30", "3 A@08:15 C@08:45"]),
    );
    const ways = await router.alternatives(
      { points: ["A", "C"].map(point), mode: "transit", ...EIGHT },
      3,
      callContext(),
    );
    expect(ways.map((way) => summary(way).at(-1))).toEqual([
      "2 B 08:12 C 08:20",
      "3 A 08:00 C 08:30",
      "3 A 08:15 C 08:45",
    ]);
  });

  it.each([
    ["en", "1 May 2026 is outside the timetable of Town Bus, which covers 1 March 2026 to 30 April 2026."],
    ["ja", "2026年5月1日はTown Busの時刻表の期間外です。この時刻表は2026年3月1日から2026年4月30日までのものです。"],
  ])("gives the feed's dates for a date outside them, in %s", async (language, text) => {
    const asked = travel(
      await routerOf(feed(LINE)),
      "A C",
      { departAt: jst("08:00", "2026-05-01") },
      callContext({ language }),
    );
    await expect(asked).rejects.toMatchObject({ code: "outside_timetable", text });
  });
});

describe("reach by a timetable", () => {
  const STOPS = Table.fromRecords(
    ["B", "C", "D"].map((name) => ({ name, ...point(name) })),
    ["name", "lat", "lng"],
  );
  const ask = async (program) =>
    recordsOf(
      await run(program, {
        steps: [reachable, nearest],
        variables: { STOPS },
        providers: { routing: await routerOf(feed(LINE)) },
      }),
    );

  it("counts the wait in REACHABLE and NEAREST", async () => {
    const within = await ask(
      'X=REACHABLE(table=STOPS, from="35,135", minutes=20, mode="transit", at="2026-04-02 08:25")',
    );
    expect(within).toMatchObject([{ name: "B", minutes: 15 }]);
    const [fromB] = await ask('X=NEAREST(table=STOPS, among=STOPS, mode="transit", at="2026-04-02 08:05")');
    expect(fromB).toMatchObject({ nearest_name: "C", nearest_minutes: 15 });
  });

  it("leaves out a place beyond the timetable's area rather than guessing", async () => {
    const estimates = (_, points) => points.some(({ lat }) => lat > AT.B);
    const routing = Object.assign(await routerOf(feed(LINE)), { estimates });
    const program = 'X=REACHABLE(table=STOPS, from="35,135", minutes=60, mode="transit", at="2026-04-02 08:00")';
    const result = await run(program, { steps: [reachable], variables: { STOPS }, providers: { routing } });
    expect(recordsOf(result)).toMatchObject([{ name: "B" }]);
    expect(result.warnings).toMatchObject([{ code: "no_route", message: expect.stringContaining("C, D") }]);
  });

  it("draws an anticlockwise patch round each stop that is reached", async () => {
    const { coordinates } = await (await routerOf(feed(LINE))).area(
      point("A"),
      15,
      "transit",
      callContext(),
      jst("08:00"),
    );
    const patches = coordinates.map(([ring]) => ({
      north: Math.max(...ring.map(([, lat]) => lat)),
      area: ring.slice(1).reduce((sum, [x, y], index) => sum + ring[index][0] * y - x * ring[index][1], 0),
    }));
    // 15 and 5 minutes' walk are 923 m and 308 m in a straight line.
    expect(patches.map(({ north }) => north).sort()).toEqual([
      expect.closeTo(AT.A + 0.0083, 3),
      expect.closeTo(AT.B + 0.0028, 3),
    ]);
    expect(patches.every(({ area }) => area > 0)).toBe(true);
  });
});
