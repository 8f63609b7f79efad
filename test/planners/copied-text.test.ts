import { expect, test } from "vitest";
import { testEngine } from "../support/engine.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const COUNTED = 'A=GROUP_BY(table=T, by="team")\nB=SORT_BY(table=A, by="count", order="desc")';
const tables = { T: { header: ["team"], rows: [["Reds"], ["Blues"]] } };

test.each([
  ["Which team has the most riders?", "Which team has the highest count of riders?", COUNTED, tables],
  ["広島の府中市の場所は？", "広島県の府中市の場所は？", 'A=GEOCODE(query="府中市", to="広島県")', {}],
  ["Sendai's fee?", "What is the price of Sendai?", 'A=PLACE_INFO(place="Sendai", fields=["price"])', {}],
  ["Sendai at lunch?", "Sendai at 12:30?", 'A=PLACE_INFO(place="Sendai", at="12:30")', {}],
])("the program for %s is no copy of the example's", async (question, theirs, program, tables) => {
  const model = scriptedModel(program);
  const engine = await testEngine({ model, tables, examples: [{ question: theirs, program }] });
  const { warnings } = await engine.ask(question, { strategy: "program" });
  expect(model.requests[0].messages.some(({ content }) => content.includes(theirs))).toBe(true);
  expect([model.requests.length, warnings.filter(({ code }) => code === "not_in_question")]).toEqual([1, []]);
});
