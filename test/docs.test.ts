import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { stepReference } from "../scripts/step-reference.ts";
import { manualPages } from "./support/docs.ts";
import { testEngine } from "./support/engine.ts";

const read = (path) => [path, readFileSync(path, "utf8")];
const pages = ["README.md", ...manualPages].map(read);

test("the step reference is up to date", async () => {
  expect(readFileSync("docs/steps.md", "utf8")).toBe(stepReference((await testEngine()).steps()));
});

test("the programs in the docs run", async () => {
  const engine = await testEngine({
    places: [{ path: "samples/kyoto.csv" }],
    tables: { SHOPS: { path: "samples/shops.csv" } },
  });
  const programs = pages.flatMap(([, text]) =>
    [...text.matchAll(/```stepline\n([^`]*)```/g)].map(([, program]) => program),
  );
  expect(programs.length).toBeGreaterThan(0);
  for (const program of programs) expect(await engine.run(program), program).toMatchObject({ status: "ok" });
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (path) =>
  [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file, and to a heading that it has", () => {
  const readmes = ["bench", ...readdirSync("examples").map((name) => `examples/${name}`)]
    .map((folder) => `${folder}/README.md`)
    .filter((path) => existsSync(path));
  const broken = [...pages, ...readmes.map(read)].flatMap(([path, text]) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(path), file) : path;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the README links to every page", () => {
  const readme = readFileSync("README.md", "utf8");
  expect(manualPages.filter((path) => !readme.includes(`(${path})`))).toEqual([]);
});

test("the manual has at most 25,000 words besides the step reference", () => {
  const written = manualPages.filter((path) => path !== "docs/steps.md");
  // Counted as `wc -w` does.
  const words = written.flatMap((path) => readFileSync(path, "utf8").match(/\S+/g));
  expect(words.length).toBeLessThanOrEqual(25_000);
});
