import { expect, test } from "vitest";
import { select, sqliteWith, withSource } from "../../providers/sources/support.ts";
import { testEngine } from "../../support/engine.ts";
import {
  comparable,
  decimal,
  fromSource,
  NAMES,
  PAYMENTS,
  paymentTables,
  RATES,
  randomPrograms,
  randomRows,
  written,
} from "./random-programs.ts";

const rates = { header: ["name", "rate"], rows: RATES };
const SPELLINGS = [...NAMES, "TEA", "cafe\u0301", "CAF\u00c9"];
const tableOf = (rows) => ({
  header: ["name", "amount", "paid"],
  rows: rows.map(({ name, cents, paid }) => [
    name,
    decimal(cents)?.replace(/\d/, "$$$&") ?? null,
    paid && written(paid),
  ]),
});

test("random programs give the reference's rows, as steps and as one query", async () => {
  const engine = await testEngine();
  for (const [index, { program, query, options, expected }] of randomPrograms(1, 40).entries()) {
    const rows = randomRows(SPELLINGS, index, 20);
    const given = { ...options, tables: { T0: tableOf(rows), RATES: rates } };
    expect(comparable(await engine.run(program, given)), program).toEqual(expected(rows));
    const whole = `PAYMENTS=SQL(query="SELECT row_no AS pos, name, amount, paid FROM T0")\n${select(query).replace('source="db", ', "")}`;
    expect(comparable(await engine.run(whole, given)), query).toEqual(expected(rows));
  }
}, 120_000);

test("and so on a table too large for JavaScript", async () => {
  const rows = randomRows(SPELLINGS, 2, 12_000);
  const engine = await testEngine({
    tables: { ALL_ROWS: tableOf(rows), RATES: rates },
    limits: { resultRows: 200_000 },
  });
  for (const { program, options, expected } of randomPrograms(2, 6)) {
    const result = await engine.run(`T0=SQL(query="SELECT * FROM ALL_ROWS")\n${program}`, options);
    expect(comparable(result), program).toEqual(expected(rows));
  }
}, 120_000);

// SQLite has no decimals or instants of its own, so only its rows are taken.
test("and so on rows from SQLite", async () => {
  const { engine } = await withSource(await sqliteWith(paymentTables("timestamp", "Z")));
  for (const { program, options, expected } of randomPrograms(3, 10))
    expect(comparable(await engine.run(fromSource(program), options)), program).toEqual(expected(PAYMENTS));
}, 120_000);
