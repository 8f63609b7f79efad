import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { defineStep } from "../../src/index.ts";
import { z } from "../../src/kit/index.ts";
import { createApp } from "../../src/server/index.ts";
import { scratchFolder } from "../support/cli.ts";
import { testEngine } from "../support/engine.ts";

const giving = (n) => ({ program: `A=EVAL(expr=${n})` });
const CONFLICT = { code: "conflict", status: 409 };

async function served(options) {
  const app = createApp(await testEngine(options));
  return createClient({ url: "", fetch: async (url, init) => app.request(url, init) });
}

test("a stale save, publish or delete is a conflict, and changes nothing", async () => {
  const { programs } = await served();
  await programs.save("N", giving(1));
  await programs.save("N", giving(2));
  await programs.publish("N", 2, { baseVersion: 2, basePublished: 1 });
  for (const stale of [
    () => programs.save("N", { ...giving(3), baseVersion: 1 }),
    () => programs.save("N", { ...giving(3), baseVersion: 2, basePublished: 1, publish: true }),
    () => programs.publish("N", null, { basePublished: 1 }),
    () => programs.delete("N", { baseVersion: 1 }),
    () => programs.save("GONE", { ...giving(3), baseVersion: 1 }),
  ]) {
    await expect(stale()).rejects.toMatchObject(CONFLICT);
  }
  expect(await programs.publish("N", 2, { baseVersion: 2, basePublished: 1 })).toMatchObject({ latestVersion: 2 });
});

test("an example is not overwritten by a write that names a base, and can be restored after one that names none", async () => {
  const { examples, store } = await served();
  const first = await examples.upsert({ question: "Q", ...giving(1) }, { baseProgram: null });
  expect(await examples.upsert(first, { baseProgram: null })).toEqual(first);
  const text = "Question: Q\nProgram:\nA=EVAL(expr=2)\n\nQuestion: R\nProgram:\nA=EVAL(expr=2)";
  for (const stale of [
    () => examples.keep("Q", { status: "ok", ...giving(2) }, { baseProgram: null }),
    () => examples.delete("Q", { baseProgram: giving(2).program }),
    () => examples.import(text, { onConflict: "refuse" }),
  ]) {
    await expect(stale()).rejects.toMatchObject(CONFLICT);
  }
  expect([await examples.import(text, { onConflict: "skip" }), await examples.import(text)]).toEqual([1, 2]);

  const [{ id, example }, ...others] = await store.deleted();
  expect([example, others]).toEqual([first, []]);
  await expect(store.restore(id)).rejects.toMatchObject(CONFLICT);
  await store.restore(id, { onConflict: "replace" });
  expect((await examples.list()).examples).toContainEqual(first);
  expect([await store.purge((await store.deleted())[0].id), await store.deleted()]).toEqual([true, []]);
});

describe("an import", () => {
  const history = (name, program) => ({
    name,
    publishedVersion: 1,
    versions: [{ program, savedAt: "2026-01-01T00:00:00.000Z" }],
  });
  const contents = (...programs) => ({ steplineStore: 1, programs, examples: [] });

  test("refuses, skips or replaces what differs, and says what cannot run here", async () => {
    const { programs, store } = await served();
    await programs.save("N", giving(1));
    const file = contents(history("N", giving(2).program), history("M", "A=THEIR_STEP()"));
    await expect(store.import(file)).rejects.toMatchObject(CONFLICT);
    expect(await programs.list()).toHaveLength(1);
    expect(await store.import(file, { onConflict: "skip" })).toMatchObject({
      programs: 1,
      skipped: 1,
      warnings: [expect.stringContaining("THEIR_STEP")],
    });
    await store.import(file, { onConflict: "replace" });
    expect((await programs.run("N")).value).toBe(2);
    expect(await store.deleted()).toMatchObject([{ program: { versions: [giving(1)] } }]);
  });

  test("that would break a caller is undone whole", async () => {
    const { programs, store } = await testEngine();
    await programs.save("N", { ...giving("X"), parameters: [{ name: "X", type: "number" }] });
    await programs.save("CALLER", { program: "A=N(x=1)" });
    const before = await store.export();
    await expect(store.import(contents(history("N", giving(2).program)), { onConflict: "replace" })).rejects.toThrow(
      /break.*CALLER/,
    );
    expect([await store.export(), await store.deleted()]).toEqual([before, []]);
  });

  test.each([
    [{ ...contents(), steplineStore: 2 }, /newer Stepline/],
    [contents(history("N", "A=X()"), history("N", "A=X()")), /repeats a name/],
    [contents({ ...history("N", "A=X()"), publishedVersion: 2 }), /published version/],
  ])("of %j is refused", async (file, message) => {
    await expect((await testEngine()).store.import(file)).rejects.toThrow(message);
  });
});

test("a saved program and a user's step keep their names over a later built-in step", async () => {
  const store = join(await scratchFolder(), "store.db");
  const earlier = await testEngine({ store, builtins: ["EVAL"] });
  for (const name of ["DISTANCE", "PLACE_INFO", "DIRECTIONS"]) await earlier.programs.save(name, giving(1));
  await earlier.programs.save("CALLER", { program: "A=DISTANCE()" });
  const steps = [
    defineStep({ name: "DIRECTIONS", summary: "Mine.", input: z.object({}), output: z.number(), run: () => 9 }),
  ];
  const engine = await testEngine({ store, steps });
  await engine.programs.save("DISTANCE", { ...giving(2), publish: true });
  expect((await engine.run("A=CALLER()\nB=PLACE_INFO()\nC=DIRECTIONS()\nD=EVAL(expr=[A, B, C])")).value).toEqual([
    2, 1, 9,
  ]);
  await expect(engine.programs.save("GEOCODE", giving(1))).rejects.toThrow(/already the name of a step/);
  await engine.programs.delete("PLACE_INFO");
  expect((await engine.check('A=PLACE_INFO(place="Nara")')).diagnostics).toEqual([]);
});

test("a save checks again only the programs that it concerns", async () => {
  let checks = 0;
  const check = () => {
    checks++;
    return [];
  };
  const steps = [
    defineStep({ name: "SEEN", summary: "Counts.", input: z.object({}), output: z.number(), check, run: () => 1 }),
  ];
  const { programs } = await testEngine({ steps });
  for (let n = 0; n < 40; n++) await programs.save(`P${n}`, { program: "A=SEEN()" });
  expect(checks).toBeLessThanOrEqual(2 * 40);
  expect(checks).toBeGreaterThanOrEqual(40);
});
