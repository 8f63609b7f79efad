import { spawnSync } from "node:child_process";
import { mkdir, readdir, rename } from "node:fs/promises";
import { basename } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { httpErrorOf } from "../../../src/server/middleware/http-error.ts";
import { readTables } from "../../../src/tables/files/read-tables.ts";
import { readUpload } from "../../../src/tables/files/read-upload.ts";
import { ProcessPool } from "../../../src/tables/sql/process-pool.ts";
import { makeTempFolder, removeLeftovers } from "../../../src/tables/sql/temp-folder.ts";
import { Workspace } from "../../../src/tables/sql/workspace.ts";
import { serving } from "../../server/middleware/serving.ts";
import { scratchFolder } from "../../support/cli.ts";

const file = (name, text) => ({ name, bytes: Buffer.from(text) });
const RECORDS = Array.from({ length: 6_000 }, (_, n) => ({ name: `店 ${n}`, fee: `$${n}.50`, day: "2026-01-02" }));
const CSV = `Fees\n\nname,fee,day\n${RECORDS.map((record) => Object.values(record).join()).join("\n")}`;

function opened() {
  const workspace = new Workspace();
  onTestFinished(() => workspace.close());
  return workspace.open();
}

function useTemp(folder) {
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.each([file("fees.csv", CSV), file("fees.json", JSON.stringify({ a: RECORDS, b: RECORDS.slice(5) }))])(
  "$name is read in another process, as it would be in this one",
  async (upload) => {
    const [session, run] = [opened(), vi.spyOn(ProcessPool.prototype, "run")];
    onTestFinished(() => run.mockRestore());
    expect(await readUpload(upload, {}, session)).toEqual(await readTables(upload, {}, session));
    expect((await run.mock.results[0].value).rows.length).toBeGreaterThanOrEqual(RECORDS.length);
  },
);

test("a request's many rows are typed in another process, as the library types them in this one", async () => {
  const [{ send, engine }, run] = [await serving(), vi.spyOn(ProcessPool.prototype, "run")];
  onTestFinished(() => run.mockRestore());
  const tables = { T: { header: Object.keys(RECORDS[0]), rows: RECORDS.map(Object.values) } };
  const { value, answer } = await engine.run("A=RESULT(var=T)", { tables });
  expect(run).not.toHaveBeenCalled();
  expect((await send("POST /v1/run", { program: "A=RESULT(var=T)", tables })).body).toMatchObject({ value, answer });
  expect(run).toHaveBeenCalledOnce();
});

test("even a small archive is read in another process", async () => {
  const run = vi.spyOn(ProcessPool.prototype, "run");
  onTestFinished(() => run.mockRestore());
  await expect(readUpload(file("a.xlsx", "PK\x03\x04"), {}, opened())).rejects.toMatchObject({ name: "OptionsError" });
  expect(run).toHaveBeenCalledOnce();
});

test("a faulty upload gets the reader's message, and closing the session ends the reading", async () => {
  const session = opened();
  await expect(readUpload(file("a.html", `<html>${CSV}`), {}, session)).rejects.toMatchObject({ name: "OptionsError" });
  const reading = readUpload(file("fees.csv", CSV), {}, session).catch(({ message }) => message);
  await session.close();
  expect(await reading).toContain("has ended");
});

test("the folder of a killed process is removed, and no other", async () => {
  const temp = await scratchFolder();
  useTemp(temp);
  const [own, left] = [await makeTempFolder(), await makeTempFolder()];
  const withPid = (pid) => `${temp}/${basename(left).replace(/-\d+-(\w{6})$/, `-${pid}-$1`)}`;
  const { pid } = spawnSync(process.execPath, ["--version"]);
  await rename(left, withPid(pid));
  const others = [withPid(process.ppid), `${temp}/stepline-00000000-${pid}-abcdef`];
  for (const folder of others) await mkdir(folder);
  await removeLeftovers();
  expect((await readdir(temp)).sort()).toEqual([own, ...others].map((path) => basename(path)).sort());
});

test("with no room for temporary files, an upload and a large result get a 503 that names no path", async () => {
  const { send } = await serving();
  await send("POST /v1/run", { program: 'A=SQL(query="SELECT 1")' });
  useTemp(`${await scratchFolder()}/missing`);
  const form = new FormData();
  form.set("program", "A=COUNT(items=T)");
  form.set("T", new File(["PAR1\0"], "t.parquet"));
  for (const body of [form, { program: 'A=SQL(query="SELECT * FROM range(20000)")' }]) {
    const { status, text } = await send("POST /v1/run", body);
    expect([status, JSON.parse(text).error.code]).toEqual([503, "temp_unavailable"]);
    expect(text).not.toContain("missing");
  }
  expect(httpErrorOf(Object.assign(new Error("ENOSPC: /tmp/0.csv"), { code: "ENOSPC" })).status).toBe(503);
});
