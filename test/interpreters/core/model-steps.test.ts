import { expect, test } from "vitest";
import { Table } from "../../../src/runtime/values/table.ts";
import { run } from "../../support/run.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const SHOPS = new Table(["Name", "Staff"], [["Umeda", 4]]);
const answer = (args, reply, T = SHOPS) =>
  run(`A=ANSWER(question="Q", data=T${args})`, { model: scriptedModel(reply), variables: { T } });

test("LIST marks its names as the model's own, once each and no more than asked for", async () => {
  const model = scriptedModel('Sure!\n```json\n{"names": ["Crete", "Crete ", "Kos", "Rhodes"]}\n```');
  const { value, warnings } = await run('A=LIST(query="Greek islands", max=2)', { model });
  expect(value.rows).toEqual([["Crete"], ["Kos"]]);
  expect(warnings).toMatchObject([{ code: "model_knowledge" }]);
});

test.each([
  ["", '{"answer": "Umeda has four."}', "Umeda has four."],
  [', form="short"', '{"answer": ["Umeda"]}', "Umeda"],
  [', form="short"', '{"answer": 0}', 0],
  [', form="boolean"', '{"answer": false}', false],
])("ANSWER%s reads %s", async (args, reply, value) => {
  expect(await answer(args, reply)).toMatchObject({ status: "ok", value });
});

test("ANSWER says when the data cannot answer", async () => {
  expect(await answer("", '{"answer": ""}')).toMatchObject({
    status: "unsupported",
    answer: "The data cannot answer that.",
  });
});

test("ANSWER does not let the model answer from memory when there are no rows", async () => {
  const result = await answer("", '{"answer": "Umeda"}', new Table(["Name"], []));
  expect(result).toMatchObject({ status: "empty", answer: "Nothing was found.", usage: { modelCalls: 0 } });
});

test("ANSWER is partial when the model could not read every row", async () => {
  const result = await answer(
    "",
    '{"answer": "Many."}',
    new Table(
      ["n"],
      Array.from({ length: 500 }, (_, n) => [n]),
    ),
  );
  expect(result).toMatchObject({
    status: "partial",
    warnings: [{ code: "data_cut", message: expect.stringContaining("200 of 500") }],
  });
});
