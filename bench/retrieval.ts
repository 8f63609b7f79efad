// Example retrieval among 10,000, as the planner and reuse do it: npx tsx bench/retrieval.ts
import MiniSearch from "minisearch";
import { configure } from "../src/config.ts";
import { assembleEngine } from "../src/engine/index.ts";
import { Prompter } from "../src/prompts/prompter.ts";
import { searchTerms } from "../src/prompts/words.ts";
import { Run } from "../src/runtime/executing/run.ts";
import { startVariables } from "../src/runtime/executing/start-variables.ts";
import { timed } from "./timing.ts";

const [EXAMPLES, QUESTIONS] = [10_000, 300];
const SYLLABLES = ["ka", "ri", "mo", "su", "ne", "to", "ha", "lu", "bi", "do", "ze", "pa"];
const word = (seed: number) => [1, 12, 144, 1728].map((place) => SYLLABLES[Math.floor(seed / place) % 12]).join("");

const parts = await configure({ env: {} }, { embedded: false });
const engine = assembleEngine(parts);
// The built-in questions over and over, each with a word of its own: common words then match thousands of examples.
const seeds = [...parts.services.registry.values()].flatMap(({ step }) => step.examples ?? []);
const nth = (index: number, seed: number) => {
  const { question, ...rest } = seeds[index % seeds.length];
  return { ...rest, id: String(index), question: `${question} ${word(seed)}` };
};
// Through JSON, as they come from the store.
const examples = JSON.parse(JSON.stringify(Array.from({ length: EXAMPLES }, (_, index) => nth(index, index))));
const questions = Array.from({ length: QUESTIONS }, (_, index) => nth(index * 7, index * 13).question);

const library = await parts.exampleCache.library();
const indexMs = await timed(() => examples.map((example) => library.upsert(example)));
const peer = new MiniSearch({ fields: ["question"], tokenize: searchTerms });
peer.addAll(examples);

const prompter = new Prompter(parts.services, library, false);
const start = { now: new Date(), timezone: "UTC" };
const run = new Run(parts.services, { ...start, language: "en", variables: startVariables(start) });
const ways = {
  "the prompt's examples": (question: string) => prompter.examples({ question, history: [], eager: true }, run),
  "engine.examples.search": (question: string) => engine.examples.search(question),
  "MiniSearch, same terms": async (question: string) => peer.search(question).slice(0, 4),
};
const at = (list: number[], share: number) => list.toSorted((a, b) => a - b)[Math.floor(list.length * share)];
const rows = {};
for (const [name, search] of Object.entries(ways)) {
  const [times, before] = [[] as number[], process.cpuUsage()];
  for (const question of questions) {
    let found = 0;
    times.push(await timed(async () => (found = (await search(question)).length)));
    if (found === 0) throw new Error(`${name} found nothing for ${question}`);
  }
  const { user, system } = process.cpuUsage(before);
  const figures = {
    first: times[0],
    median: at(times, 0.5),
    p95: at(times, 0.95),
    "mean CPU": (user + system) / 1000 / QUESTIONS,
  };
  rows[name] = Object.fromEntries(Object.entries(figures).map(([label, ms]) => [`${label} ms`, +ms.toFixed(2)]));
}
await run.close();
await engine.close();
console.table(rows);
console.log(`Indexing took ${indexMs.toFixed(0)} ms.`);
