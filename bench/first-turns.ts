// Asks the first question of each conversation with reuse on and no model, and prints those that get an answer.
// Usage: npx tsx bench/first-turns.ts SET.jsonl DATA_FOLDER
import { readFileSync } from "node:fs";
import { createEngine, type Model, StepError } from "../src/index.ts";
import { parseSet } from "./peers/conversation/sides.ts";
import { WORLDS } from "./peers/conversation/worlds.ts";

const [set = "", dataFolder] = process.argv.slice(2);
if (!dataFolder) throw new Error("Name the set and the data folder.");
const cases = parseSet(readFileSync(set, "utf8"));

let calls = 0;
const model: Model = {
  name: "none",
  async generate() {
    calls++;
    throw new StepError("This question needs a model.", { code: "provider_failed" });
  },
};
let answered = 0;
for (const [name, world] of Object.entries(WORLDS)) {
  const engine = await createEngine({ model, env: {}, ...(await world.options(dataFolder)) });
  for (const { gold, options } of cases.filter((each) => each.world === name)) {
    const [first] = gold.kind === "conversation" ? gold.turns : [];
    if (!first) continue;
    calls = 0;
    const { answer } = await engine.ask(first.question, options);
    if (calls > 0) continue;
    answered++;
    console.log(`${first.question}\n${answer}\n`);
  }
  await engine.close();
}
console.log(`${answered} of ${cases.length} first turns need no model.`);
