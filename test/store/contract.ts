import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { formatOf, MIGRATIONS, migrate } from "../../src/store/migrations.ts";
import { Store } from "../../src/store/store.ts";
import { testEngine } from "../support/engine.ts";

/** Resolves once the process is waiting for `go`. */
async function writer(store, tag, count) {
  const child = spawn(process.execPath, ["test/store/writer.ts", store, tag, String(count)], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = createInterface(child.stdout);
  const ended = once(child, "close");
  await once(lines, "line");
  const acknowledged = [];
  lines.on("line", (line) => acknowledged.push(JSON.parse(line)));
  return { child, lines, ended, acknowledged, go: () => child.stdin.end() };
}

async function expectKept(store, acknowledged) {
  const { examples, programs } = await testEngine({ store });
  const versions = new Map((await programs.versions("SHARED")).map(({ version, program }) => [version, program]));
  const stored = new Map((await examples.list()).map(({ question, program }) => [question, program]));
  for (const { question, program, version } of acknowledged) {
    expect([versions.get(version), stored.get(question)]).toEqual([program, program]);
  }
  expect((await programs.get("SHARED")).version).toBe(versions.size);
}

/** What every kind of store must do. `fresh` gives a new, empty one's location, and `open` a connection to it. */
export function storeContract(fresh, open) {
  async function connect(store) {
    const database = await open(store);
    onTestFinished(() => database.close());
    return database;
  }

  test("two engines see each other's programs and examples", async () => {
    const store = await fresh();
    const [one, two] = [await testEngine({ store }), await testEngine({ store })];
    const nearest = async () => (await two.examples.search("quokka", { namespace: "zoo" }))[0].example.question;
    expect(await nearest()).not.toBe("quokka");

    await one.programs.save("SEVEN", { program: "A=EVAL(expr=7)" });
    await one.examples.upsert({ question: "quokka", program: "A=SEVEN()", namespace: "zoo" });
    expect([(await two.run("A=SEVEN()")).value, await nearest()]).toEqual([7, "quokka"]);

    await two.programs.save("SEVEN", { program: "A=EVAL(expr=77)", publish: true });
    expect((await one.run("A=SEVEN()")).value).toBe(77);
    await one.examples.delete("quokka", { namespace: "zoo" });
    await one.programs.delete("SEVEN");
    expect(await nearest()).not.toBe("quokka");
    expect((await two.check("A=SEVEN()")).diagnostics).toMatchObject([{ code: "unknown_step" }]);
  });

  test("counters that two connections raise at once add up, and raise no revision", async () => {
    const location = await fresh();
    const stores = [new Store(location), new Store(location)];
    onTestFinished(() => Promise.all(stores.map((store) => store.close())));
    const raise = async (store) =>
      (await store.database()).query(
        `INSERT INTO stepline_usage VALUES ('k', 'day', 'tokens', 1, ?)
         ON CONFLICT (key_id, period, metric) DO UPDATE SET amount = stepline_usage.amount + 1 RETURNING amount`,
        [2 ** 41],
      );
    const rows = await Promise.all([...stores, ...stores].map(raise));
    expect(rows.map(([{ amount }]) => Number(amount)).sort()).toEqual([1, 2, 3, 4]);
    expect(await stores[0].read(async (_query, { all }) => all)).toBe(0);
  });

  test("of two saves on one base, one is refused; a save that is sent again makes no second version", async () => {
    const store = await fresh();
    const [one, two] = [await testEngine({ store }), await testEngine({ store })];
    const save = (engine, n) => engine.programs.save("N", { program: `A=EVAL(expr=${n})`, baseVersion: 0 });
    const outcomes = await Promise.allSettled([save(one, 0), save(two, 1)]);
    expect(outcomes.flatMap(({ reason }) => reason?.name ?? [])).toEqual(["ConflictError"]);
    const winner = outcomes.findIndex(({ value }) => value);
    expect(await save(two, winner)).toEqual(outcomes[winner].value);
    expect(await one.programs.versions("N")).toHaveLength(1);
  });

  test("a whole store moves in from SQLite, and what is deleted comes back", async () => {
    const [from, to] = [await testEngine(), await testEngine({ store: await fresh() })];
    await from.programs.save("Z_INNER", { program: "A=EVAL(expr=1)" });
    await from.programs.save("Z_INNER", { program: "A=EVAL(expr=2)", publish: true });
    await from.programs.save("Z_INNER", { program: "A=EVAL(expr=3)" });
    await from.programs.save("OUTER", { program: "A=Z_INNER()" });
    await from.examples.upsert({ question: "二は？", program: "A=OUTER()", namespace: "zoo" });
    const contents = JSON.parse(JSON.stringify(await from.store.export()));
    expect(await to.store.import(contents)).toEqual({ programs: 2, examples: 1, skipped: 0, warnings: [] });
    expect(await to.store.import(contents)).toMatchObject({ programs: 0, examples: 0 });
    expect(await to.programs.versions("Z_INNER")).toEqual(await from.programs.versions("Z_INNER"));

    await to.examples.delete("二は？", { namespace: "zoo" });
    await to.programs.delete("OUTER");
    for (const { id } of await to.store.deleted()) await to.store.restore(id);
    expect([await to.store.export(), await to.store.deleted()]).toEqual([contents, []]);
    expect((await to.run("A=OUTER()")).value).toBe(2);
  });

  test("a store of format 1 is read as it is, and migrated by the first write", async () => {
    const store = await fresh();
    const database = await connect(store);
    await migrate(database, MIGRATIONS.slice(0, 1));
    const body = '{"summary":"","parameters":[],"program":"A=EVAL(expr=7)"}';
    await database.query("INSERT INTO stepline_versions VALUES ('OLD', 1, '2026-01-01T00:00:00.000Z', ?)", [body]);
    await database.query("INSERT INTO stepline_programs VALUES ('OLD', 1, 1)");
    await database.query("UPDATE stepline_store SET revision = 1, programs_revision = 1");
    const engine = await testEngine({ store });
    const contents = await engine.store.export();
    expect([(await engine.run("A=OLD()")).value, await engine.store.deleted(), await formatOf(database)]).toEqual([
      7,
      [],
      1,
    ]);
    await engine.programs.delete("OLD");
    await engine.store.restore((await engine.store.deleted())[0].id);
    expect([await engine.store.export(), await formatOf(database)]).toEqual([contents, 2]);
  });

  test("any text comes back as it went in", async () => {
    const store = await fresh();
    const question = `'); DROP TABLE x; -- ? $1 \0 \ud800 傘🌂 ${Array.from({ length: 700 }, (_, n) => n * 13).join("語")}`;
    const example = { question, program: 'A=EVAL(expr="1")', namespace: "a\0'b" };
    const stored = await (await testEngine({ store })).examples.upsert(example);
    expect(stored).toMatchObject(example);
    expect(await (await testEngine({ store })).examples.list({ namespace: "a\0'b" })).toEqual([stored]);
  });

  test("two processes that write at once, to a store that neither has made yet, lose nothing", async () => {
    const store = await fresh();
    const writers = await Promise.all([writer(store, "a", 40), writer(store, "b", 40)]);
    for (const { go } of writers) go();
    expect((await Promise.all(writers.map(({ ended }) => ended))).map(([code]) => code)).toEqual([0, 0]);
    const acknowledged = writers.flatMap((each) => each.acknowledged);
    expect(new Set(acknowledged.map(({ version }) => version)).size).toBe(80);
    await expectKept(store, acknowledged);
  });

  test("an acknowledged write survives kill -9", async () => {
    const store = await fresh();
    const { child, lines, ended, acknowledged, go } = await writer(store, "a", 1e9);
    lines.on("line", () => acknowledged.length === 25 && child.kill("SIGKILL"));
    go();
    expect(await ended).toEqual([null, "SIGKILL"]);
    await expectKept(store, acknowledged);
  });

  test("two engines cannot each publish half of a cycle", async () => {
    const store = await fresh();
    const [one, two] = [await testEngine({ store }), await testEngine({ store })];
    for (const name of ["PING", "PONG"]) await one.programs.save(name, { program: "A=EVAL(expr=1)" });
    await one.programs.save("PING", { program: "A=PONG()" });
    await one.programs.save("PONG", { program: "A=PING()" });
    const outcomes = await Promise.allSettled([one.programs.publish("PING", 2), two.programs.publish("PONG", 2)]);
    expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining("cycle")]);
    expect((await two.run("A=PING()\nB=PONG()")).value).toBe(1);
  });

  test("a migration is all or nothing, and after it an older release stops using the store", async () => {
    const store = await fresh();
    const older = await testEngine({ store });
    await older.programs.save("SEVEN", { program: "A=EVAL(expr=7)" });
    const database = await connect(store);
    const addColumn = "ALTER TABLE stepline_programs ADD COLUMN owner TEXT";
    await expect(migrate(database, [...MIGRATIONS, [addColumn, "NOT SQL"]])).rejects.toThrow(/syntax/);
    expect(await formatOf(database)).toBe(MIGRATIONS.length);

    await migrate(database, [...MIGRATIONS, [addColumn]]);
    await expect(older.programs.delete("SEVEN")).rejects.toThrow(/newer Stepline/);
    await expect(older.examples.upsert({ question: "q", program: "A=SEVEN()" })).rejects.toThrow(/newer Stepline/);
    await expect(testEngine({ store })).rejects.toThrow(/newer Stepline/);
    expect(await older.run("A=SEVEN()")).toMatchObject({ value: 7, warnings: [{ code: "store_unavailable" }] });
    expect(await database.query("SELECT name, owner FROM stepline_programs")).toEqual([{ name: "SEVEN", owner: null }]);
  });
}
