import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { newStep } from "../../src/cli/new-step.ts";
import { importConfig, importSteps, overConfig } from "../../src/cli/user-modules.ts";
import { scratchFolder } from "../support/cli.ts";
import { commandsIn } from "../support/cli-here.ts";
import { testEngine } from "../support/engine.ts";
import { fakeServer } from "../support/fake-openai.ts";
import { runSample, sampleProject } from "../support/samples.ts";

const refusing = (name) => `import { defineStep, StepError, z } from "stepline";
export default defineStep({ name: "${name}", summary: "Refuses.", input: z.object({}), output: z.string(),
  run() { throw new StepError("No."); } });`;

async function folderWith(files) {
  const folder = await scratchFolder();
  await mkdir(join(folder, "sub"));
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  return folder;
}

test("a scaffolded step runs with nothing installed, passes its test, and is not overwritten", async () => {
  const folder = await scratchFolder();
  const stepline = commandsIn(folder);
  expect((await stepline("new", "step", "air-quality")).code).toBe(0);
  await writeFile("program.txt", 'A=AIR_QUALITY(place="-12,-77")');
  const ran = await stepline("run", "program.txt", "--steps", "./air-quality.ts", "--json");
  expect(JSON.parse(ran.stdout).value).toEqual({ hemisphere: "south" });

  const names = await readdir(folder);
  const files = Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await readFile(join(folder, name), "utf8")])),
  );
  const project = await sampleProject(files);
  expect(await runSample(project, "air-quality.test.ts")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("pass 2"),
  });

  await writeFile(join(folder, "air-quality.ts"), "mine");
  await expect(stepline("new", "step", "AIR_QUALITY")).rejects.toThrow("there already");
  expect(await readFile(join(folder, "air-quality.ts"), "utf8")).toBe("mine");
});

test.each(["../up", "9LIVES", 'A"B', ""])("%j cannot name a new step", async (name) => {
  await expect(newStep(name)).rejects.toThrow("cannot name a step");
});

test("the folder's config and --steps both get the running copy, though another is installed", async () => {
  const folder = await folderWith({
    "stepline.config.ts":
      'import one from "./sub/one.ts";\nconst lines: number = 5;\nexport default { steps: [one], limits: { lines } };',
    "sub/one.ts": refusing("ONE"),
    "two.mjs": refusing("TWO"),
  });
  await mkdir(join(folder, "node_modules/stepline"), { recursive: true });
  await writeFile(
    join(folder, "node_modules/stepline/index.js"),
    "exports.StepError = class extends Error {}; exports.defineStep = exports.z = 0;",
  );
  const stepline = commandsIn(folder);
  const errorOf = async (program, ...flags) => {
    await writeFile("program.txt", program);
    return JSON.parse((await stepline("run", "program.txt", "--json", ...flags)).stdout).error;
  };
  expect(await errorOf("A=ONE()\nB=TWO()", "--steps", "two.mjs")).toMatchObject({
    code: "step_failed",
    message: "No.",
  });
  expect(await errorOf("A=ONE()", "--no-config")).toMatchObject({ diagnostics: [{ code: "unknown_step" }] });
});

test("a config's paths start at its folder, and flags add to it or replace it", async () => {
  const folder = await folderWith({
    "sub/c.ts":
      'export default { contact: "a@example.org", store: "s.db", sources: { a: "sqlite:a.db" }, tables: { T: { path: "t.csv" } }, limits: { deadlineMs: 5, lines: 7 }, mcpServers: { m: { command: "node" }, n: { command: "node", cwd: ".." } } };',
  });
  const flags = {
    contact: undefined,
    sources: { b: "sqlite:b.db" },
    tables: { U: { path: "u.csv" } },
    limits: { deadlineMs: 9, lines: undefined },
  };
  expect(overConfig(await importConfig(join(folder, "sub/c.ts")), flags)).toMatchObject({
    contact: "a@example.org",
    store: join(folder, "sub/s.db"),
    sources: { a: "sqlite:a.db", b: "sqlite:b.db" },
    tables: { T: { path: join(folder, "sub/t.csv") }, U: { path: "u.csv" } },
    limits: { deadlineMs: 9, lines: 7 },
    mcpServers: { m: { cwd: join(folder, "sub") }, n: { cwd: folder } },
  });
});

test.each([
  [importSteps, "export const a = 1;", /exports no step/],
  [importSteps, "const a = 1;\nexport const = ;", /Cannot load .*file.ts:2/s],
  [importSteps, 'import a from "./absent.ts"; export default a;', /Cannot find module '.\/absent.ts'$/],
  [importConfig, "export const steps = [];", /must export the engine's options/],
  [importConfig, refusing("ONE"), /must export the engine's options/],
  [importConfig, 'export default { steps: "./one.ts" };', /must be lists/],
  [importConfig, 'export default { mcpServers: [{ command: "node" }] };', /mcpServers objects/],
])("a faulty file is refused: %#", async (load, text, message) => {
  await expect(load(join(await folderWith({ "file.ts": text }), "file.ts"))).rejects.toThrow(message);
});

test("with no key, explain says when the word rules write the first line", async () => {
  const cwd = await scratchFolder();
  const { stdout } = await commandsIn(cwd, { STEPLINE_REUSE: "off" })("explain", "Show Oslo and Bergen on a map");
  expect(stdout).toMatch(/^The word rules write/);
});

test("explain shows the scored examples and the very prompt that ask sends, without calling the model", async () => {
  const server = await fakeServer([{ id: "small", owned_by: "llamacpp" }], 'A=DECLINE(reason="No.")');
  const cwd = await scratchFolder();
  const store = join(cwd, "store.db");
  const { programs, examples } = await testEngine({ store });
  await programs.save("BROLLY", { program: "A=EVAL(expr=1)" });
  await examples.upsert({ id: "ours", question: "A brolly for Bergen?", program: "A=BROLLY()", namespace: "n" });
  const flags = ["--steps", resolve("examples/weather/offline.ts"), "--store", store, "--namespace", "n"];
  const run = commandsIn(cwd, server.env);
  const stepline = async (...args) => (await run(...args, ...flags)).stdout;

  const question = "Will it rain, so that I need a brolly in Bergen?";
  const explained = JSON.parse(await stepline("explain", question, "--json"));
  expect([server.bodies, explained.reused]).toEqual([[], false]);
  expect(explained.examples.map(({ example }) => example.id)).toEqual(expect.arrayContaining(["ours", "WEATHER/1"]));
  expect(explained.examples[0].score).toBeGreaterThan(explained.examples[1].score);
  await stepline("ask", question);
  expect(server.bodies[0]).toMatchObject({ messages: explained.messages, grammar: explained.grammar.gbnf });

  expect(await stepline("explain", "Will it rain in Oslo tomorrow?")).toMatch(
    /^This question has an example's shape.*\d\.\d\d {2}WEATHER\/1 .*--- user\nNow: .*\nQuestion: Will it rain in Oslo tomorrow\?\n$/s,
  );
});
