// npx tsx examples/visprog/ask.ts photo.jpg "Where was this photo taken?" [picture.jpg]
import { writeFile } from "node:fs/promises";
import { createEngine } from "stepline";
import { Image, visprog } from "./index.ts";

const [file, question, output] = process.argv.slice(2);
if (!file || !question) {
  console.error("Give an image file and a question.");
  process.exit(2);
}

const IMAGE = await Image.open(file).catch(({ message }: Error) => {
  console.error(message);
  process.exit(2);
});
const engine = await createEngine({ steps: visprog });
const { status, answer, program, steps } = await engine.ask(question, { variables: { IMAGE } });
await engine.close();
console.log(`${answer}\n\n${program}`);
const [, picture] = steps.findLast((step) => step.picture)?.picture?.split(",") ?? [];
if (output && picture) await writeFile(output, picture, "base64");
process.exitCode = status === "failed" ? 1 : 0;
