import { copyFile, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { StoreError } from "../../src/index.ts";
import { MIGRATIONS, migrate } from "../../src/store/migrations.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { scratchFolder } from "../support/cli.ts";
import { testEngine } from "../support/engine.ts";
import { storeContract } from "./contract.ts";

const fresh = async () => join(await scratchFolder(), "store.db");

async function fixture(format) {
  const store = await fresh();
  await copyFile(`test/store/fixtures/format-${format}.db`, store);
  return store;
}

storeContract(fresh, openSqlite);

test.each([1, 2])("a store of format %i is read and written", async (format) => {
  const { programs, examples } = await testEngine({ store: await fixture(format) });
  expect(await programs.list()).toMatchObject([{ name: "SCALE", version: 1, latestVersion: 2, publishedVersion: 1 }]);
  expect((await programs.run("SCALE", { arguments: { n: 4 } })).value).toBe(8);
  expect(await examples.export()).toBe("Question: Twice four?\nProgram:\nA=SCALE(n=4)\n");
  expect(await examples.list({ namespace: "shops" })).toMatchObject([{ id: "count", tables: { SHOPS: ["店名"] } }]);
  expect(await examples.delete("count", { namespace: "shops" })).toBe(true);
  expect((await programs.save("SCALE", { program: "A=EVAL(expr=0)" })).version).toBe(3);
});

test.each([1, 2])("the migrations still make the tables of format %i's fixture", async (format) => {
  const [kept, made] = [openSqlite(await fixture(format)), openSqlite(undefined)];
  await migrate(made, MIGRATIONS.slice(0, format));
  const schemaOf = (database) => database.query("SELECT name, sql FROM sqlite_master ORDER BY name");
  expect(await schemaOf(made)).toEqual(await schemaOf(kept));
  await Promise.all([kept.close(), made.close()]);
});

test("nothing is created before the first write that succeeds, and no file without `store`", async () => {
  const home = await scratchFolder();
  const inMemory = await testEngine({ env: { STEPLINE_HOME: home, STEPLINE_STORE: join(home, "other.db") } });
  await inMemory.programs.save("ONE", { program: "A=EVAL(expr=1)" });
  expect((await inMemory.run("A=ONE()")).value).toBe(1);

  const engine = await testEngine({ store: `sqlite:${join(home, "new", "store.db")}` });
  expect([await engine.programs.list(), await engine.examples.list()]).toEqual([[], []]);
  expect([await engine.programs.delete("X"), await engine.examples.delete("x")]).toEqual([false, false]);
  await expect(engine.programs.save("X", { program: "A=NOPE()" })).rejects.toThrow(/does not check/);
  expect(await readdir(home)).toEqual([]);
  await engine.programs.save("ONE", { program: "A=EVAL(expr=1)" });
  expect(await readdir(join(home, "new"))).toContain("store.db");
});

test("once the engine is closed, a copy of the one file is complete", async () => {
  const [store, copy] = [await fresh(), await fresh()];
  const engine = await testEngine({ store });
  await engine.programs.save("ONE", { program: "A=EVAL(expr=1)" });
  await engine.close();
  await copyFile(store, copy);
  expect((await (await testEngine({ store: copy })).run("A=ONE()")).value).toBe(1);
  await expect(engine.programs.list()).rejects.toThrow(/closed/);
});

test("a newer store, and a file that is no store, are refused untouched", async () => {
  const [newer, foreign] = [await fixture(1), await fresh()];
  const database = openSqlite(newer);
  await database.transaction((query) => query("UPDATE stepline_store SET format = 99"));
  await database.close();
  await writeFile(foreign, "name,address\n".repeat(100));
  for (const [store, message] of [
    [newer, /format 99, from a newer Stepline/],
    [foreign, /not a database/],
  ]) {
    const before = await readFile(store);
    const error = await testEngine({ store }).catch((reason) => reason);
    expect([error instanceof StoreError, error.message]).toEqual([true, expect.stringMatching(message)]);
    expect((await readFile(store)).equals(before)).toBe(true);
  }
});

test.each(["", "mysql://me:secret@127.0.0.1/db", ":memory:"])("%j is no store", async (store) => {
  await expect(testEngine({ store })).rejects.toThrow(/^The store must be the path of a SQLite file, or a postgres/);
});

test("what was deleted in format 2 can be restored for 30 days", async () => {
  const { store, programs } = await testEngine({ store: await fixture(2) });
  onTestFinished(() => vi.useRealTimers());
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-02-01") });
  expect(await store.deleted()).toEqual([]);
  vi.setSystemTime(new Date("2027-01-01"));
  await store.restore((await store.deleted())[0].id);
  expect((await programs.run("GONE")).value).toBe(1);
});

test("while a write waits for another connection's lock, reads and runs go on", async () => {
  const store = await fresh();
  const engine = await testEngine({ store });
  await engine.programs.save("ONE", { program: "A=EVAL(expr=1)" });
  const other = openSqlite(store);
  let waiting;
  await other.transaction(async () => {
    waiting = engine.examples.upsert({ question: "One?", program: "A=ONE()" });
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect(await engine.run("A=ONE()")).toMatchObject({ value: 1, warnings: [] });
    expect(await engine.examples.list()).toEqual([]);
    // A key's usage is counted before its request runs, so that gives up long before a save does.
    const usage = { keyId: "k", period: "day", metric: "requests", expiresAt: 2 ** 42 };
    await expect(engine.host.addUsage(usage, 1)).rejects.toThrow(/locked/);
  });
  expect(await engine.examples.list().then(() => waiting)).toMatchObject({ id: "One?" });
  await other.close();
});
