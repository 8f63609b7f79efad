import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { execute, scratchFolder } from "../support/cli.ts";
import { fakeOpenAi } from "../support/fake-openai.ts";
import { ask as askIn, mapDrawn, visit } from "./app/browser.ts";

const { NODE_OPTIONS: _, ...machine } = process.env;

async function npm(args, cwd) {
  const { code, stdout, stderr } = await execute("npm", [...args, "--no-audit", "--no-fund", "--prefer-offline"], {
    cwd,
    env: machine,
  });
  expect(code, stdout + stderr).toBe(0);
}

const USER_CODE = `import { createEngine, type Result } from "stepline";
import { createApp } from "stepline/server";
const engine = await createEngine({ env: {} });
const result: Result = await engine.run('A=GEOCODE(query=["Oslo", "Rome"])\\nB=SORT_BY(table=A, by="lat", limit=1)');
console.log(result.geojson?.features[0]?.properties?.name, (await createApp(engine).request("/healthz")).status);
await engine.close();
`;

/** Installs, checks, builds and starts the example as its README says, beside the archive in `root`. */
async function useTravelApp(root) {
  const cwd = join(root, "examples/travel-app");
  await cp("examples/travel-app", cwd, { recursive: true, filter: (path) => !/node_modules|dist|region/.test(path) });
  await npm(["install"], cwd);
  await npm(["run", "build"], cwd);
  const model = await fakeOpenAi('STAYS=GUESTHOUSES(near="Shibuya", guests=3)');
  const env = { ...model.env, PATH: machine.PATH, PORT: "0" };
  const server = spawn(process.execPath, ["--import", "tsx", "server.ts"], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => server.kill());
  const [greeting] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const [url] = String(greeting).match(/http:\S+/);

  const tiles = [];
  const before = (page) =>
    page.on("response", (reply) => reply.url().includes("/tiles/") && tiles.push(reply.status()));
  const page = await visit(url, { before });
  await askIn(page, "Somewhere for the three of us to sleep around Shibuya");
  await page.getByText("2 on the map").waitFor({ state: "attached" });
  expect(await page.locator(".entry-card > button").allTextContents()).toEqual(["Dogenzaka House", "Udagawa Loft"]);
  expect(await page.getByLabel("Question").inputValue()).toContain("three of us");
  await page.getByRole("button", { name: "Walk from the crossing to Dogenzaka House" }).click();
  await page
    .locator(".compact .entry-card", { hasText: /Turn|Head/ })
    .first()
    .waitFor();
  await mapDrawn(page);
  expect(tiles).toContain(200);
  // The package's own page, with its assets, is there too.
  await page.goto(`${url}/stepline`);
  await page.getByRole("heading", { name: "Answers that show their steps" }).waitFor();
}

async function useAlone(cwd, archive) {
  await writeFile(join(cwd, "package.json"), '{"type": "module"}');
  await npm(["install", archive], cwd);
  const ask = (question, env) =>
    execute(join(cwd, "node_modules/.bin/stepline"), ["ask", question, "--strategy", "program"], {
      cwd,
      env: { STEPLINE_HOME: cwd, ...env },
    });

  const served = await ask("Where is Oslo?", (await fakeOpenAi('A=GEOCODE(query="Oslo")')).env);
  expect(served).toMatchObject({ code: 0, stdout: expect.stringContaining("Oslo is in Norway.") });

  const bare = await ask("Tell me something new", {});
  expect(bare.code).toBe(1);
  expect(bare.stdout + bare.stderr).toContain("npm install --save-exact node-llama-cpp@3.21.1");

  await writeFile(join(cwd, "user.ts"), USER_CODE);
  await mkdir(join(cwd, "node_modules/@types"), { recursive: true });
  await symlink(resolve("node_modules/@types/node"), join(cwd, "node_modules/@types/node")).catch(() => {});
  const compiled = await execute(
    resolve("node_modules/.bin/tsc"),
    ["--strict", "--module", "nodenext", "--target", "es2023", "--types", "node", "user.ts"],
    { cwd },
  );
  expect(compiled).toMatchObject({ code: 0, stdout: "" });
  expect(await execute(process.execPath, ["user.js"], { cwd })).toMatchObject({ code: 0, stdout: "Rome 200\n" });
}

test("the packed package works outside the checkout, and the travel app builds on it", async () => {
  // `npm ci` has just built it, by the same script that packing would run again.
  if (!existsSync("dist/index.d.ts")) throw new Error("Build the package first: npm run build");
  const [root, alone] = [await scratchFolder(), await scratchFolder()];
  await npm(["pack", "--ignore-scripts", "--pack-destination", root]);
  const [archive] = await readdir(root);
  const uses = [useAlone(alone, join(root, archive)), useTravelApp(root)];
  // Both end before their folders are removed.
  const failures = (await Promise.allSettled(uses)).flatMap(({ reason }) => reason ?? []);
  if (failures.length > 0) throw new AggregateError(failures);
}, 480_000);
