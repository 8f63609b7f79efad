import { expect, test } from "vitest";
import { defineStep, z } from "../../src/index.ts";
import { testEngine } from "../support/engine.ts";

const location = { lat: 34.9858, lng: 135.7588 };
const number = z.number().optional();
const echo = defineStep({
  name: "ECHO",
  summary: "Gives its argument.",
  input: z.object({ budget: number, party: number, radius_m: number, minutes: number }),
  output: z.number(),
  run: (input) => Object.values(input)[0],
});
const run = async (program, options) => (await testEngine({ steps: [echo] })).run(program, options);

test.each([
  ['budget="3000円"', 3_000],
  ['budget="￥３，０００"', 3_000],
  ['budget="1万5千円"', 15_000],
  ['party="4人"', 4],
  ['radius_m="1.1 km"', 1_100],
  ['radius_m="500m"', 500],
  ['minutes="2 hours"', 120],
  ['minutes="30分"', 30],
])("%s is %d", async (argument, value) => expect((await run(`A=ECHO(${argument})`)).value).toBe(value));

test.each(['budget="$30"', 'budget="50%"', 'radius_m="10分"', 'minutes="2km"', 'radius_m="300円"'])(
  "%s is refused, since its unit is not the argument's",
  async (argument) => expect((await run(`A=ECHO(${argument})`)).error.message).toContain("must be a number"),
);

test.each(["GPS", "current location", "現在地"])("the place %j is where the user is", async (words) => {
  const program = (from) => `A=ROUTE(from=${from}, to="35.0,135.76", mode="walk")\nB=EVAL(expr=A[0].distance_m)`;
  const { value } = await run(program("GPS"), { location });
  expect(value).toBeGreaterThan(1_000);
  expect((await run(program(`"${words}"`), { location })).value).toBe(value);
  expect((await run(program(`"${words}"`))).status).toBe("needs_input");
});

test("a part of the day says which hour it was taken for", async () => {
  const options = { location, now: new Date("2027-04-01T03:00Z") };
  const { warnings } = await run('A=ROUTE(to="35.0,135.76", at="tonight")', options);
  expect(warnings).toContainEqual(
    expect.objectContaining({ code: "assumed_time", message: expect.stringContaining("19:00") }),
  );
});

test.each(["SELECT lat FROM GPS", "SELECT lat FROM {GPS}", "SELECT A.lat FROM range(1), A"])(
  "a record is a table of one row in %s",
  async (query) => {
    const result = await run(`A=EVAL(expr=GPS)\nB=SQL(query="${query}")`, { location });
    expect(result.error ?? result.value.rows).toEqual([[location.lat]]);
  },
);

test("a function's arguments are counted before anything runs", async () => {
  expect((await run("A=EVAL(expr=abs(1, 2))")).error.message).toContain("abs() cannot take 2");
});
