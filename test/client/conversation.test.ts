import { expect, test } from "vitest";
import { linesOf } from "../../src/client/lines.ts";
import { advance, NO_PROGRESS } from "../../src/client/progress.ts";

const GOOGLE = { provider: "Google Maps", text: "Google Maps", restrictions: ["google_map_only"] };
const line = (attempt, text) => ({ type: "line", attempt, line: 1, text });
const pin = (attempt, lat, attributions = []) => ({
  type: "pin",
  attempt,
  line: 1,
  name: "P",
  lat,
  lng: 2,
  attributions,
});

test("a pin comes with its terms, and is not doubled by its line's preview", () => {
  const early = advance(NO_PROGRESS, [line(1, "A"), pin(1, 1, [GOOGLE])]);
  expect([early.pins.size, early.attributions, early.lines[0].status]).toEqual([1, [GOOGLE], "running"]);
  const preview = {
    columns: [{ handle: "lat" }, { handle: "lng" }],
    rows: [
      [1, 2],
      [3, 2],
      [null, null],
      [95, 2],
    ],
  };
  const done = advance(early, [{ type: "step", attempt: 1, line: 1, status: "ok", preview }]);
  expect([[...done.pins.keys()], done.lines[0].status]).toEqual([["1,2", "3,2"], "ok"]);
});

test("a new attempt clears the old one, whose late events are ignored, as unknown ones are", () => {
  const first = advance(NO_PROGRESS, [line(1, "A"), pin(1, 1)]);
  const second = advance(first, [line(2, "B"), pin(1, 5), { type: "new", attempt: 2 }, { type: "newer" }]);
  expect([second.lines.map(({ text }) => text), second.pins.size]).toEqual([["B"], 0]);
});

test("a statement keeps its several lines, and not the comments after it", () => {
  const steps = [2, 6].map((line) => ({ line, status: "ok" }));
  const lines = linesOf({ program: '# Title\nA=SQL(query="""\nSELECT 1""")\n\n# Next\nB=COUNT(items=A)\n', steps });
  expect(lines.map(({ text }) => text)).toEqual(['A=SQL(query="""\nSELECT 1""")', "B=COUNT(items=A)"]);
});

test("the text so far replaces the last, and a new attempt clears it", () => {
  const text = (attempt, text) => ({ type: "text", attempt, line: 1, text });
  const first = advance(NO_PROGRESS, [text(1, "It"), text(1, "It is")]);
  expect([first.text, advance(first, [line(2, "B")]).text]).toEqual(["It is", ""]);
});
