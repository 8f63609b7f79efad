import { expect, test } from "vitest";
import { readCues } from "../../../src/planners/small/cues.ts";

test.each([
  ["with at least 20 seats", [{ operator: ">=", value: 20 }]],
  ["no more than 5", [{ operator: "<=", value: 5 }]],
  ["heavier than 100kg", [{ operator: ">", value: 100 }]],
  ["under 40k", [{ operator: "<", value: 40_000 }]],
  ["within 3 km of here", [{ operator: "<=", metres: 3_000 }]],
  ["2万円未満", [{ operator: "<", value: 20_000 }]],
  ["50より多い", [{ operator: ">", value: 50 }]],
  [
    "between 10 and 20",
    [
      { operator: ">=", value: 10 },
      { operator: "<=", value: 20 },
    ],
  ],
  ["split 186 between 4 people", []],
  ["south of the equator", [{ operator: "<", axis: "lat", value: 0 }]],
  ["南緯20度より北", [{ operator: ">", axis: "lat", value: -20 }]],
  ["west of me", [{ operator: "<", axis: "lng", value: "here" }]],
])("the bounds of %s", (question, bounds) => {
  expect(readCues(question).bounds).toMatchObject(bounds);
});

test.each([
  ["the three cheapest", { order: "asc", limit: 3 }],
  ["smallest to largest", { order: "asc", limit: undefined }],
  ["highest paid first", { order: "desc", limit: undefined }],
  ["the second largest", { order: "desc", limit: undefined, position: 2 }],
  ["the farthest north", { axis: "lat", order: "desc", limit: 1 }],
  ["the farthest", { axis: "distance_m", order: "desc", limit: 1 }],
  ["西から順に", { axis: "lng", order: "asc", limit: undefined }],
  ["この3つのうち一番多いのは", { order: "desc", limit: 1 }],
  ["少ないほうから二つ", { order: "asc", limit: 2 }],
])("the ranking of %s", (question, ranking) => {
  expect(readCues(question).ranking).toMatchObject(ranking);
});

test("the words of a bound rank nothing", () => {
  expect(readCues("those with at least 5 and more than 2").ranking).toBeUndefined();
});
