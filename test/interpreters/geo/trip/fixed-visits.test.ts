import fc from "fast-check";
import { expect, test } from "vitest";
import { precedes } from "../../../../src/interpreters/geo/trip/problem.ts";
import { solve } from "../../../../src/interpreters/geo/trip/solve.ts";
import { fromJson } from "../../../../src/runtime/values/from-json.ts";
import { recordsOf } from "../../../support/run.ts";
import { checkPlan } from "./check-plan.ts";
import { at, HOTEL, linesOf, planWith, runPlan, tableOf, visitsOf, warningOf } from "./trips.ts";

const [A, B, C] = [at(10, "A"), at(20, "B"), at(30, "C")];
const namesOf = (result) => visitsOf(result).map(({ name }) => name);
const plan = (rest, variables = {}) =>
  runPlan(`P=PLAN_TRIP(start=HOTEL, mode="bike", ${rest})`, { variables: { HOTEL, A, B, C, ...variables } });
const following = (earlier, rest) =>
  runPlan(`P=PLAN_TRIP(start=PREVIOUS[0], ${rest})`, {
    variables: { PREVIOUS: fromJson(earlier.value).value, A, B, C },
  });

test("`ordered` keeps the order given, and optional places go wherever they fit", async () => {
  expect(namesOf(await plan("must=[B, A, C], ordered=True"))).toEqual(["B", "A", "C"]);
  expect(namesOf(await plan("must=[C, A], optional=[B], ordered=True")).filter((name) => name !== "B")).toEqual([
    "C",
    "A",
  ]);
});

test("`first` and `last` hold against optional places too, and in a follow-up", async () => {
  const result = await plan("must=[A], optional=[C], first=B");
  expect(namesOf(result)[0]).toBe("B");
  expect(recordsOf(result)[0].why).toContain("B is first, as you asked.");
  expect(namesOf(await following(result, "must=PREVIOUS"))[0]).toBe("B");
  expect(namesOf(await following(result, "must=PREVIOUS, first=C"))[0]).toBe("C");
  expect(namesOf(await plan("must=[A, B, C], last=B")).at(-1)).toBe("B");
});

test("an order that the hours forbid is named as the obstacle", async () => {
  const result = await planWith(
    {
      must: [
        { ...B, hours: "14:00-18:00" },
        { ...A, hours: "09:00-12:00" },
      ],
    },
    "ordered=True",
  );
  expect([result.status, result.answer]).toEqual(["needs_input", expect.stringContaining("they would in another")]);
});

test("both solvers keep ranks across days", async () => {
  const sizes = fc.constantFrom(6, 13);
  const places = sizes.chain((size) =>
    fc.array(fc.tuple(fc.nat(40), fc.boolean()), { minLength: size, maxLength: size }),
  );
  const keepsRanks = async (given) => {
    const stops = given.map(([, ranked], index) => ({
      stay: 30,
      windows: [[0, Infinity]],
      required: true,
      score: 1,
      rank: ranked ? [index, index] : [0, 99],
    }));
    const positions = [...given.map(([position]) => position), 0];
    const days = [0, 1440].map((depart) => ({ from: stops.length, to: stops.length, depart, returnBy: depart + 500 }));
    const problem = { stops, days, travel: positions.map((a) => positions.map((b) => Math.abs(a - b))) };
    const { routes } = await solve(problem, { quick: true });
    checkPlan(problem, routes);
    const order = routes.flat();
    expect(
      order.filter((stop, index) => order.slice(0, index).some((earlier) => precedes(stops[stop], stops[earlier]))),
    ).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(places, keepsRanks), { seed: 1, numRuns: 12 });
});

test("appointments keep their times, their day and their length, also in a follow-up", async () => {
  const result = await plan('must=[B], appointments=[[C, "tomorrow 19:00", 90], [A, "12:00"]]');
  expect(linesOf(result)).toEqual([
    "06-07 09:00 Hotel",
    "12:00-13:00 A",
    "13:10-14:10 B",
    "19:00-20:30 C",
    "06-07 21:00 Hotel",
  ]);
  expect(result.answer).toContain("10 min by bike, then 2 h 50 min free\n12:00–13:00 A (fixed time)");
  expect(linesOf(await following(result, "must=PREVIOUS, stay_minutes=30"))).toEqual(
    expect.arrayContaining(["12:00-13:00 A", "19:00-20:30 C"]),
  );
});

test("an appointment that cannot be kept, or read, says so", async () => {
  expect((await plan('appointments=[[C, "09:10"]]')).answer).toContain("C cannot be visited at the time that was set");
  expect((await plan('appointments=[[C, "whenever"]]')).error.message).toContain("is not a time");
  expect((await plan('appointments=[C, "12:00"]')).error.message).toContain("list of lists");
  const closed = await plan('appointments=[[A, "19:00"]]', { A: { ...A, hours: "09:00-17:00" } });
  expect([namesOf(closed), warningOf(closed, "outside_hours")]).toEqual([["A"], expect.stringContaining("A")]);
});

test("`earliest` and `latest` bound the start of a visit, and an unreadable one is told", async () => {
  const must = [
    { ...A, earliest: "14:00" },
    { ...C, earliest: "10:00", latest: "10:15" },
    { ...B, latest: "1397" },
  ];
  const result = await planWith({ must });
  expect(linesOf(result)).toEqual(expect.arrayContaining(["10:00-11:00 C", "14:00-15:00 A"]));
  expect(warningOf(result, "time_unknown")).toContain('B, "1397"');
});

test("each day runs from one night's place to the next, also in a follow-up", async () => {
  const tour = { INN: at(200, "Inn"), FAR: at(400, "Far"), MID: at(100, "Mid"), PEAK: at(300, "Peak") };
  const result = await plan("nights=[INN], end=FAR, must=[PEAK, MID]", tour);
  const days = (made) => recordsOf(made).map(({ day, name }) => `${day} ${name}`);
  expect(days(result)).toEqual(["1 Hotel", "1 Mid", "1 Inn", "2 Inn", "2 Peak", "2 Far"]);
  expect(days(await following(result, "must=PREVIOUS"))).toEqual(days(result));
  expect((await plan("nights=[A, B], days=2, must=[C]")).error.message).toContain("too many for 2 days");
});

test("a reason comes from trying the other order, and a place's own columns come last", async () => {
  const must = tableOf([
    { ...A, hours: "09:00-18:00", fee: 300 },
    { ...C, hours: "09:00-10:45", fee: 500 },
  ]);
  const result = await plan("must=MUST", { MUST: must });
  expect(visitsOf(result)).toMatchObject([
    { name: "C", fee: 500, why: expect.stringContaining("would not fit the hours") },
    { fee: 300 },
  ]);
  expect(result.value.header.at(-1)).toBe("fee");
});
