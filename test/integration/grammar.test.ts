import { getLlama } from "node-llama-cpp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { configure } from "../../src/config.ts";
import { GrammarWriter } from "../../src/prompts/grammar.ts";
import { inGrammarForm, lineNames } from "../../src/prompts/line-names.ts";
import { checkExample } from "../../src/runtime/checking/check-example.ts";
import { SLOTS } from "../../src/runtime/executing/start-variables.ts";

const { services, close } = await configure({ env: {} }, { embedded: false });
const signatures = [...services.registry.values()];
const writer = new GrammarWriter(signatures);
let llama;
beforeAll(async () => {
  llama = await getLlama({ gpu: false, build: "never" });
});
afterAll(() => Promise.all([llama.dispose(), close()]));

/** llama.cpp's own reading of the grammar, which is what decoding obeys. */
async function matcherFor(tables) {
  const { gbnf } = writer.program({ tables, others: [...SLOTS, "QUESTION", "GPS", "NOW"] }, lineNames(tables));
  const grammar = await llama.createGrammar({ grammar: gbnf });
  return (program) => grammar._testText(program);
}

test("the grammar admits every example, as the model is shown it", async () => {
  const refused = [];
  for (const example of signatures.flatMap(({ step }) => step.examples ?? [])) {
    const tables = [...Object.keys(example.tables ?? {}), "PREVIOUS", "PLACES"];
    const program = inGrammarForm(checkExample(example, services.registry).lines, lineNames(tables));
    expect(checkExample({ ...example, program }, services.registry).diagnostics, program).toEqual([]);
    if (!(await matcherFor(tables))(program)) refused.push(program);
  }
  expect(refused).toEqual([]);
});

test("and no unknown step, argument or variable", async () => {
  const admits = await matcherFor(["SHOPS"]);
  expect(admits('A=GEOCODE(query=SHOPS)\nB=SORT_BY(table=A, by="lat", order="desc")')).toBe(true);
  const faulty = [
    'A=FIND(query="x")',
    'A=GEOCODE(name="x")',
    "A=GEOCODE(query=TOWNS)",
    "A=COUNT(items=A)",
    "A=COUNT()",
    'A=SORT_BY(table=SHOPS, by="x", order="up")',
    "A=SELECT_ROW(table=SHOPS)",
    'A=EVAL(expr="1 +")',
    "A=RESULT(var=1)\nB=COUNT(items=A)",
  ];
  expect(faulty.filter(admits)).toEqual([]);
});

test("a program may end in a newline, so that a model is never forced to write another line", async () => {
  const admits = await matcherFor([]);
  expect(admits('A=GEOCODE(query="Sendai")\n')).toBe(true);
});
