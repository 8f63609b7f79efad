import { describe, expect, test } from "vitest";
import { bootstrap, wilson } from "../../src/evaluation/intervals.ts";
import { bleuCounts, corpusBleu, rougeL } from "../../src/evaluation/overlap.ts";
import { judge } from "../../src/evaluation/score.ts";
import { Table } from "../../src/runtime/values/table.ts";
import { FERRIES, failure, resultOf, setOf } from "./results.ts";

async function score(fields, value, more) {
  const [{ gold }] = setOf({ id: 1, question: "?", ...fields });
  return judge(gold, await resultOf(value, more)).score;
}
const column = (...cells) =>
  new Table(
    ["x"],
    cells.map((cell) => [cell]),
  );
const islands = new Table(
  ["island", "minutes"],
  [
    ["Mull", 50],
    ["Coll", 160],
  ],
);

test.each([
  [["Mull", "Coll"], undefined, ["coll", "MULL", "Coll"], 1],
  [["Mull", "Coll"], undefined, column("Coll", "Mull"), 1],
  [["Mull", "Coll"], undefined, "Mull", 0],
  [["Mull"], undefined, ["Mull", "Coll"], 0],
  [["Mull", "Coll"], undefined, islands, 0],
  [["Mull"], undefined, null, 0],
  [["Éigg – Rùm"], undefined, "“eigg  - rum.” (north)[2]*", 1],
  [["[a]"], undefined, "[b]", 0],
  [["(a)"], undefined, "(b)", 0],
  [["1,200 people"], ["1200.0"], 1200.0000001, 1],
  [["1,200 people"], ["1200.0"], "1,200", 0],
  [["1,200 people"], ["1200.0"], 1200.001, 0],
  [["2"], ["2.0"], ["2", "2.0"], 1],
  [["May 1998"], ["1998-05-xx"], "1998-5-xx", 1],
  [["May 1998"], ["1998-05-xx"], "1998-05-01", 0],
  [["in 1998"], ["1998-xx-xx"], 1998, 1],
  [["yes"], undefined, true, 1],
  [["Mull"], undefined, `Mull${"[1]".repeat(60)}x`, 0],
])("short answer %j (%j) against %j scores %i", async (answers, canon, value, wanted) => {
  expect(await score({ ...FERRIES, answers, canon }, value)).toBe(wanted);
});

test.each([
  [false, 1],
  ["No", 1],
  [column(false), 1],
  [true, 0],
  [null, 0],
  [0, 0],
  [column(false, false), 0],
])("a false statement answered with %j scores %i", async (value, wanted) => {
  expect(await score({ ...FERRIES, statement: "Coll is nearest", label: false }, value)).toBe(wanted);
});

describe("sentences", () => {
  const ferry = [
    "The ferry left Oban at 9.30, with 1,200 people (a record).",
    "The ferry left Oban at 9.30 with 1,200 people, a record.",
  ];
  const match = ["Mull won 3-1 in 1998.", "In 1998, Mull beat Skye 3-1 at home."];

  // The figures are those of Python's sacrebleu 2.6.0 and rouge-score 0.1.2.
  test.each([
    [[ferry, match], 35.27397280009306, [1, 0.4]],
    [[["Skye lost the final match", "Skye won the last match"]], 14.058533129758727, [0.6]],
    [[["R&amp;D cost $5/day", "R&D cost $5/day, they said"]], 68.72892787909726, [0.7692307692307692]],
    [[["Mull won", "Mull won"]], 0, [1]],
  ])("%j", (pairs, bleu, rouges) => {
    expect(corpusBleu(pairs.map((pair) => bleuCounts(...pair)))).toBeCloseTo(bleu, 9);
    expect(pairs.map((pair) => rougeL(...pair))).toEqual(rouges.map((rouge) => expect.closeTo(rouge, 9)));
  });

  test("a failure's message earns nothing", async () => {
    expect(await score({ ...FERRIES, answer: "No ferry." }, null, { answer: "No answer: no ferry." })).toBe(0);
  });
});

test("Wilson's interval matches Newcombe's worked examples", () => {
  expect(wilson(81, 263)).toMatchObject({ low: expect.closeTo(0.2553, 4), high: expect.closeTo(0.3662, 4) });
  expect(wilson(0, 20)).toMatchObject({ low: expect.closeTo(0, 9), high: expect.closeTo(0.1611, 4) });
});

test("the bootstrap of a mean agrees with the normal interval", () => {
  const coins = Array.from({ length: 400 }, (_, index) => index % 2);
  const { value, low, high } = bootstrap(coins, (sample) => sample.filter(Boolean).length / sample.length);
  expect([value, low, high]).toEqual([0.5, expect.closeTo(0.451, 2), expect.closeTo(0.549, 2)]);
});

describe("general cases", () => {
  const many = Array.from({ length: 11 }, (_, index) => index);
  test.each([
    [{ answers: [160, 50] }, islands, 1],
    [{ answers: [160, 50], ordered: true }, islands, 0],
    [{ answers: ["mull", "Ｃoll"], ordered: true }, islands, 1],
    [{ answers: ["Mull"] }, islands, 0],
    [{ answers: ["Mull", 160] }, islands, 0],
    [{ answers: [1, 1, 2] }, [1, 2, 2], 0],
    [{ answers: [50] }, { island: "Mull", minutes: 50 }, 1],
    [{ answers: [1, 2] }, [{ n: 2 }, { n: 1 }], 1],
    [{ answers: [1200] }, "1,200", 1],
    [{ answers: [12_000_000] }, 12_000_001, 0],
    [{ answers: ["0042"] }, 42, 0],
    [{ answers: [0] }, false, 0],
    [{ answers: many.slice(0, 10) }, column(...many), 0],
    [{ status: "unsupported" }, 1, 0],
  ])("%j against %j scores %i", async (expected, value, wanted) => {
    expect(await score({ expect: expected }, value)).toBe(wanted);
  });

  test("the status is ok unless another is named", async () => {
    expect(await score({ expect: { answers: [1] } }, 1, { status: "partial" })).toBe(0);
    expect(await score({ expect: { status: "unsupported" } }, null, { status: "unsupported" })).toBe(1);
  });

  test.each([
    [[35.2], undefined, [35], 1],
    [[35.2], 10, [35], 0],
    [[35], undefined, [35, 35], 0],
    [[35, 35.1], undefined, [35, 40], 0],
    [[35.2, 34.9], undefined, [35, 35.4], 1],
  ])("latitudes %j within %j km of %j score %i", async (wanted, withinKm, got, expected) => {
    const features = got.map((lat) => ({ geometry: { type: "Point", coordinates: [135, lat] } }));
    const places = wanted.map((lat) => ({ lat, lng: 135 }));
    expect(await score({ expect: { places, withinKm } }, 1, { geojson: { features } })).toBe(expected);
  });
});

describe("planning cases", () => {
  test.each([
    ["locate", ["oban"], 'A=GEOCODE(query="ＯＢＡＮ pier")', 1],
    ["locate", ["Oban"], 'A=PARSE_REQUEST(query="Oban")\nB=GEOCODE()', 1],
    ["locate", ["Oban"], 'A=PARSE_REQUEST(request="Oban")\nOBAN=GEOCODE(query="Mull") # Oban', 0],
    ["route", ["Oban"], 'A=GEOCODE(query="Oban")', 0],
    ["table", ["7"], 'A=SORT_BY(table=T, by="x", limit=7)', 1],
    ["table", ["7"], 'A=SORT_BY(table=T, by="x", limit=70)', 0],
    ["out_of_scope", [], 'A=DECLINE(reason="No.")', 1],
    ["out_of_scope", [], 'A=DECLINE(reason="No.", only_if=False)\nB=EVAL(expr=1)', 0],
  ])("%s mentioning %j: %j scores %i", async (category, must_mention, program, wanted) => {
    expect(await score({ category, must_mention }, 1, { program })).toBe(wanted);
  });

  test("a program that does not check fails", async () => {
    const result = { ...(await failure("planning_failed")), program: "A=GEOCODE(x=1)" };
    expect(await score({ category: "locate", must_mention: [] }, null, result)).toBe(0);
  });
});
