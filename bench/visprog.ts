// How many model-written VisProg programs run as written on the pack: npx tsx bench/visprog.ts FOLDER
// No vision model is used. Every question is answered "1", and every object is found once.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { createVisprog, Image } from "../examples/visprog/index.ts";
import { createEngine, type Model } from "../src/index.ts";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Give the folder that holds visprog-style.jsonl.");
const lines = (await readFile(join(folder, "visprog-style.jsonl"), "utf8")).trim().split("\n");
const cases: { program: string }[] = lines.map((line) => JSON.parse(line));

const text = JSON.stringify({ answer: "1", boxes: [{ left: 200, top: 200, right: 800, bottom: 800 }] });
const model: Model = { name: "fixed", acceptsImages: true, generate: async () => ({ text }) };
const blank = sharp({ create: { width: 64, height: 48, channels: 3, background: "grey" } });
const image = await Image.open(await blank.png().toBuffer());
const engine = await createEngine({ steps: createVisprog(), model, env: {} });

const counts = new Map<string, number>();
for (const { program } of cases) {
  const { error } = await engine.run(program, { variables: { IMAGE: image, LEFT: image, RIGHT: image } });
  const codes = error?.diagnostics?.map(({ code }) => code) ?? [];
  const outcome = codes.includes("unknown_step") ? "unknown_step" : (codes[0] ?? error?.code ?? "runs");
  counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  if (error && outcome !== "unknown_step" && process.argv.includes("--faults"))
    console.log(`${error.message}\n    ${program.split("\n")[(error.line ?? 1) - 1]}`);
}
await engine.close();
console.table(Object.fromEntries([...counts].sort((a, b) => b[1] - a[1])));
