import { expect, test } from "vitest";
import { z } from "zod";
import { defineStep } from "../../src/kit/define-step.ts";
import { StepError } from "../../src/runtime/errors.ts";
import { place, places, table } from "../../src/runtime/steps/arguments.ts";
import { Table } from "../../src/runtime/values/table.ts";
import { recordsOf, run } from "../support/run.ts";

const KNOWN = { Oslo: [59.9, 10.7], Rome: [41.9, 12.5], Storm: [1, 1] };
const locate = async (names) =>
  names.map((name) =>
    KNOWN[name]
      ? { name, lat: KNOWN[name][0], lng: KNOWN[name][1] }
      : new StepError(`${name} is unknown.`, { code: "place_not_found" }),
  );

const weather = defineStep({
  name: "WEATHER",
  summary: "",
  input: z.object({ place: place() }),
  output: z.object({ sky: z.string() }),
  run({ place }) {
    if (place.name === "Storm") throw new StepError("No forecast.");
    return { sky: place.lat > 50 ? "rain" : "sun" };
  },
});
const trip = defineStep({
  name: "TRIP",
  summary: "",
  input: z.object({ from: place({ orHere: true }), via: places().optional() }),
  output: table(),
  run: ({ from, via = [] }) => Table.fromRecords([from, ...via], ["name", "lat", "lng"]),
});
const variables = {
  TOWNS: new Table(
    ["Name", "Size"],
    [
      ["Oslo", 1],
      ["Atlantis", 2],
      ["Rome", 3],
      ["Storm", 4],
    ],
  ),
  PINS: new Table(
    ["name", "lat", "lng"],
    [
      ["Sapporo", 43.06, 141.35],
      ["Lost", null, null],
    ],
  ),
  NONE: new Table(["name", "lat", "lng"], []),
};
const go = (program, options) => run(program, { steps: [weather, trip], locate, variables, ...options });

test.each(['"Oslo"', '"60, 11"', "[60, 11]", "GPS", "TOWNS[0]", '"{GPS}"'])(
  "a place may be given as %s",
  async (given) => {
    expect((await go(`A=WEATHER(place=${given})`, { location: { lat: 60, lng: 11 } })).value).toEqual({ sky: "rain" });
  },
);

test.each(["A=WEATHER(place=GPS)", "A=TRIP()", 'A=TRIP(from="Oslo", via=[GPS])', 'A=WEATHER(place="{GPS.lat},1")'])(
  "%s asks for a missing location",
  async (program) =>
    expect(await go(program, { language: "ja" })).toMatchObject({
      status: "needs_input",
      answer: expect.stringContaining("現在地"),
    }),
);

test("a step with one place and a record for output runs for each row, keeping the rows that fail", async () => {
  const result = await go("A=WEATHER(place=TOWNS)");
  expect(result.status).toBe("partial");
  expect(result.value.header).toEqual(["Name", "Size", "sky"]);
  expect(recordsOf(result).map(({ sky }) => sky)).toEqual(["rain", null, "sun", null]);
  expect(result.warnings.map(({ message }) => message)).toEqual(["Row 2: Atlantis is unknown.", "Row 4: No forecast."]);
  expect((await go('A=WEATHER(place=["Storm", "Atlantis"])')).status).toBe("failed");
  expect((await go("A=WEATHER(place=TOWNS)", { limits: { fanOut: 3 } })).error.code).toBe("budget_exceeded");
});

test("other steps take the first row, and say what they left out", async () => {
  const result = await go("A=TRIP(from=TOWNS, via=PINS)");
  expect(recordsOf(result).map(({ name }) => name)).toEqual(["Oslo", "Sapporo"]);
  expect(result.warnings.map(({ code }) => code)).toEqual(["first_place", "place_not_found"]);
  expect((await go("A=TRIP(from=NONE)")).status).toBe("empty");
});

test("GeoJSON holds the value's places, else those that its line consumed", async () => {
  const sapporo = { geometry: { type: "Point", coordinates: [141.35, 43.06] }, properties: { name: "Sapporo" } };
  expect((await go("A=RESULT(var=PINS)")).geojson.features).toMatchObject([sapporo]);
  expect((await go("N=COUNT(items=PINS)\nA=RESULT(var=N)")).geojson.features).toMatchObject([sapporo]);
  expect((await go('A=WEATHER(place="Rome")')).geojson.features[0].geometry.coordinates).toEqual([12.5, 41.9]);
  expect((await go("A=COUNT(items=TOWNS)")).geojson).toBeNull();
});

test("a long table is cut in the Result, and says so", async () => {
  const { value } = await go("A=RESULT(var=TOWNS)", { limits: { resultRows: 1 } });
  expect(value).toMatchObject({ rows: [["Oslo", 1]], rowCount: 4, truncated: true });
});

test("a map that is cut says so, also when it is of a table that the answer came from", async () => {
  const variables = {
    MANY: new Table(
      ["lat", "lng"],
      [1, 2, 3].map((n) => [n, n]),
    ),
  };
  for (const program of ["N=COUNT(items=MANY)", "A=RESULT(var=MANY)"]) {
    const { status, geojson, warnings } = await run(program, { variables, limits: { resultRows: 2 } });
    expect([status, geojson.features.length]).toEqual(["ok", 2]);
    expect(warnings).toEqual([{ code: "map_truncated", message: expect.stringContaining("leaves out 1") }]);
    expect((await run(program, { variables, limits: { resultRows: 3 } })).warnings).toEqual([]);
  }
});
