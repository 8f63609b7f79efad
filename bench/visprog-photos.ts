// The VisProg pack on real models and photographs: npx tsx bench/visprog-photos.ts FOLDER [TASK...]
// The programs are given, so this measures the steps and not the planner. The task `vqa` needs a multimodal chat model.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Box } from "../examples/visprog/image.ts";
import { Image, visprog } from "../examples/visprog/index.ts";
import { overlap, scaled } from "../examples/visprog/region.ts";
import { createEngine, type Result } from "../src/index.ts";

type Question = { photo: string } & (
  | { task: "detection"; object: string; box: Box }
  | { task: "counting"; object: string; answer: number }
  | { task: "classification"; categories: string[]; answer: string }
  | { task: "vqa"; question: string; answer: string }
);

const [folder, ...named] = process.argv.slice(2);
if (!folder) throw new Error("Give the folder that holds the photographs.");
const tasks = named.length > 0 ? named : ["detection", "counting", "classification"];
const lines = (await readFile(new URL("visprog-photos.jsonl", import.meta.url), "utf8")).trim().split("\n");
const questions = lines.map((line): Question => JSON.parse(line)).filter(({ task }) => tasks.includes(task));

function programOf(one: Question): string {
  if (one.task === "vqa") return `A=VQA(image=IMAGE, question=${JSON.stringify(one.question)})`;
  if (one.task === "classification") return `A=CLASSIFY(image=IMAGE, categories=${JSON.stringify(one.categories)})`;
  return `A=LOC(image=IMAGE, object="${one.object}")${one.task === "counting" ? "\nB=COUNT(box=A)" : ""}`;
}

function isRight(one: Question, { value, answer }: Result, { width, height }: Image): boolean {
  if (one.task === "classification") return answer === one.answer;
  if (one.task === "vqa") return String(value).toLowerCase().replace(/^an? /, "") === one.answer;
  if (one.task === "counting") return value === one.answer;
  const [first] = (value ?? []) as Box[];
  return first !== undefined && overlap(first, scaled(one.box, width, height)) >= 0.5;
}

const engine = await createEngine({ steps: visprog, limits: { deadlineMs: 900_000 } });
const scores = Object.fromEntries(tasks.map((task) => [task, { right: 0, of: 0 }]));
for (const photo of new Set(questions.map((one) => one.photo))) {
  const IMAGE = await Image.open(join(folder, photo));
  const about = questions.filter((one) => one.photo === photo);
  await Promise.all(
    about.map(async (one) => {
      const result = await engine.run(programOf(one), { variables: { IMAGE } });
      const [right, score] = [!result.error && isRight(one, result, IMAGE), scores[one.task] ?? { right: 0, of: 0 }];
      score.right += Number(right);
      score.of++;
      console.log(
        right ? "right" : "WRONG",
        JSON.stringify(one),
        result.error?.message ?? JSON.stringify(result.value),
      );
    }),
  );
}
await engine.close();
console.table(scores);
