import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { commandsIn } from "./support/cli-here.ts";
import { manualPages } from "./support/docs.ts";
import { loopback } from "./support/loopback.ts";
import { runSample, sampleProject, typeFaults } from "./support/samples.ts";
import { sourceExamples } from "./support/source-examples.ts";

// The convention is in docs/architecture.md.
const pages = ["README.md", ...manualPages];
const samples = pages.flatMap((page) => {
  const text = readFileSync(page, "utf8");
  return [...text.matchAll(/^ *```(?:ts|typescript|(tsx))\b.*\n([\s\S]*?)^ *```/gm)].map(
    ({ 1: tsx, 2: code, index }) => {
      const line = text.slice(0, index).split("\n").length;
      const name = /^\/\/ ([\w.-]+\.tsx?)$/m.exec(code)?.[1] ?? `line-${line}.${tsx ?? "ts"}`;
      return { file: `${basename(page, ".md")}-md/${name}`, code, runs: !/^ *\/\/ Needs /m.test(code) };
    },
  );
});
const files = Object.fromEntries(samples.map(({ file, code }) => [file, code]));

test("the docs' samples, the source's examples and a new step type-check", { timeout: 180_000 }, async () => {
  expect(Object.keys(files)).toEqual(samples.map(({ file }) => file));
  expect(samples.length).toBeGreaterThan(3);
  const wrong = { "wrong.ts": 'import { createEngine } from "stepline";\nawait createEngine({ step: [] });' };
  const examples = sourceExamples();
  expect(Object.values(examples).join()).toContain("createApp(await createEngine()");
  const all = { ...files, ...examples, ...wrong };
  const project = await sampleProject(all);
  await commandsIn(project)("new", "step", "air-quality");
  const names = [...Object.keys(all), "air-quality.ts", "air-quality.test.ts"];
  expect(typeFaults(project, names)).toEqual([expect.stringMatching(/^wrong.ts:2: /)]);
});

test("every sample that needs no service runs", { timeout: 180_000 }, async () => {
  const names = samples.filter(({ runs }) => runs).map(({ file }) => file);
  const runner = join(import.meta.dirname, "support/run-in-turn.ts");
  const { code, stdout, stderr } = await runSample(await sampleProject(files), runner, names);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toContain("All have run.");
  // A failed run is a Result and no exception.
  expect(stdout).not.toMatch(/Sorry, |I could not find|すみません、/);
});

test("a sample cannot reach a service", async () => {
  const server = await loopback(() => ({}));
  const project = await sampleProject({ "calls.ts": `await fetch("${server.url}").catch(() => {});` });
  expect(await runSample(project, "calls.ts")).toMatchObject({ code: 1, stderr: expect.stringContaining("// Needs") });
  expect(server.requests).toEqual([]);
});
