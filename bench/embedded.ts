// The embedded model's saved prefix and prompt lookup: [STEPLINE_THREADS=N] npx tsx bench/embedded.ts MODEL.gguf
// For a short run, add how many of the questions to ask and the steps to offer: MODEL.gguf 1 GEOCODE,SORT_BY
import { mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createEngine } from "../src/index.ts";
import { EmbeddedModel } from "../src/providers/model/embedded-model.ts";
import type { ModelRequest } from "../src/runtime/model/model.ts";

const [source, count = "4", steps] = process.argv.slice(2);
if (!source) throw new Error("Name a GGUF file.");
const QUESTIONS = [
  "Which lies further south, Ljubljana, Zagreb or Trieste?",
  "盛岡、秋田、山形を東から順に並べてください",
  "Count those of Bergen, Uppsala and Tampere that lie above latitude 60",
  "Where do I find Thessaloniki?",
];
/** A small model may go on until it is stopped. */
const MOST_TOKENS = 80;

/** The planner's own first call for each question. */
async function plannerRequests(): Promise<ModelRequest[]> {
  const requests: ModelRequest[] = [];
  const generate = async ({ messages, grammar }: ModelRequest) => {
    requests.push({ messages, grammar, maxTokens: MOST_TOKENS });
    return { text: "A=EVAL(expr=1)" };
  };
  const engine = await createEngine({
    builtins: steps?.split(","),
    env: { STEPLINE_REUSE: "off" },
    model: { name: "recorder", generate },
  });
  const firsts: ModelRequest[] = [];
  for (const question of QUESTIONS.slice(0, Number(count))) {
    await engine.ask(question, { strategy: "program" });
    firsts.push(...requests.splice(0).slice(0, 1));
  }
  await engine.close();
  return firsts;
}

type Clocks = { wall: number; cpu: number };
function clocks(): Clocks {
  const { user, system } = process.cpuUsage();
  return { wall: performance.now(), cpu: (user + system) / 1000 };
}
const between = (a: Clocks, b: Clocks) => ({ wall: Math.round(b.wall - a.wall), cpu: Math.round(b.cpu - a.cpu) });

/** Loads the model afresh, as a command does, and puts the requests to it in turn. */
async function command(requests: readonly ModelRequest[], prefixFolder: string, promptLookup: boolean) {
  const model = new EmbeddedModel("bench", {
    file: { source, folder: prefixFolder, hub: undefined },
    onDownload: undefined,
    useGrammar: true,
    threads: Number(process.env.STEPLINE_THREADS) || undefined,
    contextTokens: 8_192,
    prefixFolder,
    promptLookup,
  });
  const calls = [];
  for (const request of requests) {
    const start = clocks();
    let first: Clocks | undefined;
    const { text, usage } = await model.generate({ ...request, onText: () => (first ??= clocks()) });
    const call = {
      ...usage,
      text,
      toFirst: between(start, first ?? start),
      writing: between(first ?? start, clocks()),
    };
    console.log(JSON.stringify(call));
    calls.push(call);
  }
  await model.close();
  return calls;
}

const requests = await plannerRequests();
// Only the first command would otherwise pay for importing the library.
await import("node-llama-cpp");
const folder = await mkdtemp(join(tmpdir(), "stepline-bench-"));
try {
  const [cold] = await command(requests.slice(0, 1), folder, false);
  const [file = ""] = await readdir(folder);
  const megabytes = (await stat(join(folder, file))).size / 1e6;
  const plain = await command(requests, folder, false);
  const guessed = await command(requests, folder, true);

  const total = (calls, read) => calls.reduce((sum, call) => sum + read(call), 0);
  const row = (clock: keyof Clocks) => {
    const rate = (calls) =>
      (1000 * total(calls, (call) => call.outputTokens)) / total(calls, (call) => call.writing[clock]);
    return {
      "first token, ms": cold.toFirst[clock],
      "with the saved prefix": plain[0].toFirst[clock],
      "tokens/s": +rate(plain).toFixed(1),
      "with prompt lookup": +rate(guessed).toFixed(1),
    };
  };
  console.table({ "wall clock": row("wall"), CPU: row("cpu") });
  const [cached, sent] = ["cachedTokens", "inputTokens"].map((key) => total(plain, (call) => call[key]));
  const same = plain.filter(({ text }, index) => text === guessed[index].text).length;
  console.log(
    `Saved prefix: ${megabytes.toFixed(0)} MB, ${cached} of ${sent} tokens cached, same program: ${cold.text === plain[0].text}`,
  );
  console.log(`Prompt lookup: the same program in ${same} of ${plain.length}`);
  if (!plain[0].cachedTokens) throw new Error("The saved prefix was not used.");
} finally {
  await rm(folder, { recursive: true, force: true });
}
