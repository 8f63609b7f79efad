import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, scratchFolder } from "../support/cli.ts";
import { commandsIn } from "../support/cli-here.ts";

/** `FILE` stands for a file that holds `text`. */
async function commandLine() {
  const [home, file] = [await scratchFolder(), join(await scratchFolder(), "input")];
  const run = commandsIn(home);
  async function stepline(words, text = "") {
    await writeFile(file, text);
    return (await run(...words.split(" ").map((word) => (word === "FILE" ? file : word)))).stdout;
  }
  return { home, run, stepline };
}

test("a program is saved under STEPLINE_HOME, published, run, withdrawn and deleted", async () => {
  const { home, stepline } = await commandLine();
  await stepline("check FILE", "A=EVAL(expr=1)");
  expect(await readdir(home)).toEqual([]);
  await stepline("programs save size FILE --param ITEMS:list --param PLUS:number=10", "A=EVAL(expr=len(ITEMS) + PLUS)");
  await stepline("programs save size FILE", "A=EVAL(expr=0)");
  expect(await readdir(home)).toContain("store.db");
  expect(await stepline("programs run size items=a,b")).toBe("12\n");
  expect(await stepline("programs publish size")).toBe("SIZE@2(), published\n");
  await expect(stepline("programs run size@1")).rejects.toThrow("`items` is missing");
  expect(await stepline("programs show size@1")).toMatch(/^# SIZE@1\(ITEMS:list, PLUS:number=10\), not published\nA=/);
  expect((await stepline("programs versions size")).match(/SIZE@\d/g)).toEqual(["SIZE@2", "SIZE@1"]);
  await stepline("programs unpublish size");
  await expect(stepline("programs run size")).rejects.toThrow("no published version");
  await stepline("programs delete size");
  expect(JSON.parse(await stepline("programs list --json"))).toEqual({ programs: [] });
});

test("an example is stored, found, exported and deleted within its namespace", async () => {
  const { stepline } = await commandLine();
  await stepline("examples upsert quokka FILE --namespace zoo", "A=EVAL(expr=1)");
  expect(await stepline("examples search quokka --namespace zoo --limit 1")).toContain("quokka\nA=EVAL(expr=1)");
  expect(await stepline("examples export --namespace zoo")).toBe("Question: quokka\nProgram:\nA=EVAL(expr=1)\n");
  await expect(stepline("examples delete quokka")).rejects.toThrow("no stored example");
  await stepline("examples delete quokka --namespace zoo");
  expect(await stepline("examples export --namespace zoo")).toBe("");
});

test("examples are imported and kept, and what `mine` prints can be pasted into a shell", async () => {
  const { run, stepline } = await commandLine();
  const program = (city) => `A=GEOCODE(query="${city}")\nB=COUNT(items=A)`;
  const text = ["Oslo", "Lima"].map((city) => `Question: ${city}?\nProgram:\n${program(city)}\n`).join("\n");
  expect(await stepline("examples import FILE", text)).toBe("Imported 2 examples.\n");
  await stepline("examples keep Cairo? FILE", JSON.stringify({ status: "ok", program: program("Cairo") }));
  // The shell's `stepline` only notes what it was given, and the command then runs here.
  const input = `stepline() { cat > piped; printf '%s\\0' "$@"; }\n${await stepline("mine")}`;
  const words = (await execute("sh", [], { input })).stdout.split("\0").slice(0, -1);
  const { stdout } = await run(...words.map((word) => (word === "-" ? "piped" : word)));
  expect(stdout).toBe("Saved GEOCODE_THEN_COUNT@1(QUERY:text), published\n");
});

test("a store moves to another as one file, and a deleted program is restored by its name", async () => {
  const from = await commandLine();
  await from.stepline("programs save seven FILE", "A=EVAL(expr=7)");
  await from.stepline("examples upsert Seven? FILE --namespace n", "A=SEVEN()");
  const contents = await from.stepline("store export");
  const to = await commandLine();
  expect(await to.stepline("store import FILE", contents)).toBe("Imported 1 program and 1 example.\n");
  expect((await to.run("programs", "delete", "seven")).stderr).toContain("1 example cannot be used without it");
  expect(await to.stepline("store deleted")).toContain("program SEVEN");
  await to.stepline("store restore seven");
  expect(JSON.parse(await to.stepline("store export"))).toEqual(JSON.parse(contents));
});
