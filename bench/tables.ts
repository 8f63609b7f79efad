// Filter, group and sort beside bare DuckDB, on files that are generated here. Build first.
// Usage: npx tsx bench/tables.ts [ROWS]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import { median, timed } from "./timing.ts";

const { createEngine }: typeof import("../src/index.ts") = await import(
  new URL("../dist/index.js", import.meta.url).href
);
const rows = Number(process.argv[2] ?? 10_000_000);
const ROUNDS = 5;
/** A resting SQL process opens the next run's DuckDB instance. That must not slow the bare query. */
const REST_MS = 150;
const PROGRAM = `A=SELECT_ROW(table=T, where="amount > 500")
B=GROUP_BY(table=A, by="shop", sql="sum(amount) AS total")
C=SORT_BY(table=B, by="total", order="desc")`;
const query = (path: string): string =>
  `SELECT shop, sum(amount) AS total FROM '${path}' WHERE amount > 500 GROUP BY 1 ORDER BY 2 DESC`;

/** The highest resident size of this process's children, which Linux keeps. */
function childPeakMb(): number {
  const children = execFileSync("pgrep", ["-P", String(process.pid), "-f", "sql-process"], { encoding: "utf8" })
    .trim()
    .split("\n");
  return children.reduce(
    (sum, pid) => sum + Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1000,
    0,
  );
}

const folder = mkdtempSync(join(tmpdir(), "stepline-bench-"));
const bare = await (await DuckDBInstance.create()).connect();
try {
  for (const format of ["parquet", "csv"]) {
    const times: number[] = [];
    for (const count of [rows / 10, rows]) {
      const path = join(folder, `${count}.${format}`);
      await bare.run(`COPY (SELECT range AS id, 'shop ' || hash(range) % 200 AS shop, (hash(range + 1) % 1000)::INT AS amount,
        DATE '2025-01-01' + (range % 365)::INT AS day FROM range(${count})) TO '${path}'`);
      const engine = await createEngine({ env: {} });
      await engine.run('A=SQL(query="SELECT 1")');
      const expected = String((await bare.runAndReadAll(query(path))).value(1, 0));
      const [floor, own]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        await setTimeout(REST_MS);
        floor.push(await timed(() => bare.runAndReadAll(query(path))));
        await setTimeout(REST_MS);
        own.push(
          await timed(async () => {
            const { value, answer } = await engine.run(PROGRAM, { tables: { T: { path } } });
            if (String((value as { rows: unknown[][] } | null)?.rows[0]?.[1]) !== expected)
              throw new Error(`Wrong result: ${answer}`);
          }),
        );
      }
      times.push(median(own));
      const ratio = (median(own) / median(floor)).toFixed(1);
      console.log(
        `${format}, ${count} rows: ${median(own).toFixed(0)} ms, ${ratio} times bare DuckDB's ${median(floor).toFixed(0)} ms; DuckDB's processes peak at ${childPeakMb().toFixed(0)} MB`,
      );
      await engine.close();
    }
    console.log(`${format}: ten times the rows take ${((times[1] ?? 0) / (times[0] ?? 1)).toFixed(1)} times as long`);
  }
} finally {
  rmSync(folder, { recursive: true });
}

const engine = await createEngine({ env: {} });
const T = {
  header: ["shop", "amount"],
  rows: Array.from({ length: 20 }, (_, index) => [`shop ${index % 5}`, index * 50]),
};
const small: number[] = [];
for (let round = 0; round < 120; round++) small.push(await timed(() => engine.run(PROGRAM, { tables: { T } })));
console.log(`Three steps on 20 rows, warm: ${median(small.slice(20)).toFixed(1)} ms`);
await engine.close();
