import { readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as kit from "../../src/kit/index.ts";
import { scratchFolder } from "../support/cli.ts";
import { commandsIn } from "../support/cli-here.ts";

const names = Object.keys(kit).filter((name) => name !== "z");

test("all that the kit exports has an example", () => {
  const source = readdirSync("src", { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => readFileSync(join("src", file), "utf8"))
    .join("\n");
  const documented = /@example\n(?: \*(?!\/).*\n)+ \*\/\nexport (?:async |abstract )?(?:function|class) (\w+)/g;
  expect([...source.matchAll(documented)].map(([, name]) => name)).toEqual(expect.arrayContaining(names));
});

test("a step file imports the kit where the package is not installed", async () => {
  const folder = await scratchFolder();
  await writeFile(
    join(folder, "far.ts"),
    `import { defineStep, distanceText, z } from "stepline/kit";
export default defineStep({ name: "FAR", summary: "How far.", input: z.object({}), output: z.string(), run: () => distanceText(1234) });`,
  );
  await writeFile(join(folder, "far.step"), "A=FAR()");
  expect((await commandsIn(folder)("run", "far.step", "--steps", "far.ts")).stdout).toContain("1.2 km");
});
