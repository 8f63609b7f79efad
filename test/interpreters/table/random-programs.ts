// Seeded random programs of table steps, each with the same as one portable query, and with its rows as worked out
// here: in plain JavaScript, with amounts as whole cents and times as milliseconds.
import fc from "fast-check";

const NOW = "2024-11-03T06:00:00Z";
const ZONES = ["UTC", "Asia/Tokyo", "America/New_York"];
/** Names that every database's collation tells apart. */
export const NAMES = ["tea", "東京", "𠮷野", "o'neil", "caf\u00e9", null];
export const RATES = [
  ["tea", 2],
  ["東京", -1],
  ["tea", 3],
  ["caf\u00e9", 1],
  [null, 5],
];

const fold = (name) => name?.normalize("NFC").toLowerCase() ?? null;
const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
export const decimal = (cents) => (cents === null ? null : (cents / 100).toFixed(2));
export const written = ({ ms, hours }) =>
  `${new Date(ms + hours * 3_600_000).toISOString().slice(0, 19)}${hours < 0 ? "-" : "+"}0${Math.abs(hours)}:00`;

// Few values, so that there are ties and sums of zero. New York's clocks go back at NOW.
const cents = fc.constantFrom(10, 20, 30, -30, 1010, 2010, -3020, 0, 7, 99_999_999);
const time = fc.record({
  ms: fc.integer({ min: -3, max: 3 }).map((halves) => Date.parse(NOW) + halves * 1_800_000),
  hours: fc.constantFrom(0, 9, -4, -5),
});

export function randomRows(names, seed, count) {
  const blankOr = (value) => fc.option(value, { freq: 7 });
  return fc.sample(fc.record({ name: fc.constantFrom(...names), cents: blankOr(cents), paid: blankOr(time) }), {
    seed,
    numRuns: count,
  });
}

const COMPARE = { ">": (a, b) => a > b, "<=": (a, b) => a <= b, "=": (a, b) => a === b, "<>": (a, b) => a !== b };
const sign = fc.constantFrom(...Object.keys(COMPARE));
const sum = (values) => (values.length === 0 ? null : values.reduce((a, b) => a + b));
const present = (rows, key) => rows.map((row) => row[key]).filter((value) => value !== null);

// A query's `pos` stands for the order that steps keep by themselves.
const filter = (where, test) => ({
  step: `SELECT_ROW(table=@, where="${where}")`,
  query: `SELECT * FROM @ WHERE ${where}`,
  apply: (rows) => rows.filter(test),
});

const operation = fc.oneof(
  fc
    .tuple(sign, cents, cents)
    .map(([sign, added, bound]) =>
      filter(
        `amount + ${decimal(added)} ${sign} ${decimal(bound)}`,
        (row) => row.cents !== null && COMPARE[sign](row.cents + added, bound),
      ),
    ),
  sign.map((sign) =>
    filter(`paid ${sign} current_timestamp`, (row) => row.paid !== null && COMPARE[sign](row.paid.ms, Date.parse(NOW))),
  ),
  fc
    .constantFrom(...NAMES.filter(Boolean))
    .map((name) => filter(`name <> ${quoted(name)} OR name IS NULL`, (row) => fold(row.name) !== name)),
  fc.tuple(fc.constantFrom(3, -1, 7), cents).map(([times, less]) => {
    const sql = `amount * ${times} - (${decimal(less)})`;
    return {
      step: `ADD_COLUMN(table=@, name="amount", sql="${sql}")`,
      query: `SELECT pos, name, ${sql} AS amount, paid FROM @`,
      apply: (rows) => rows.map((row) => ({ ...row, cents: row.cents === null ? null : row.cents * times - less })),
    };
  }),
  fc
    .tuple(fc.constantFrom("amount", "paid"), fc.constantFrom("asc", "desc"), fc.integer({ min: 3, max: 30 }))
    .map(([by, order, limit]) => {
      const key = (row) => (by === "amount" ? row.cents : (row.paid?.ms ?? null));
      const compare = (a, b) =>
        a === null || b === null ? (a === null) - (b === null) : order === "asc" ? a - b : b - a;
      const position = `row_number() OVER (ORDER BY ${by} IS NULL, ${by} ${order}, @.pos)`;
      return {
        step: `SORT_BY(table=@, by="${by}", order="${order}", limit=${limit})`,
        query: `SELECT * FROM (SELECT ${position} AS pos, name, amount, paid FROM @) sorted WHERE pos <= ${limit}`,
        apply: (rows) => rows.toSorted((a, b) => compare(key(a), key(b))).slice(0, limit),
      };
    }),
  fc.constant({
    step: 'GROUP_BY(table=@, by="name", sql="sum(amount) AS amount, max(paid) AS paid")',
    query: "SELECT min(pos) AS pos, name, sum(amount) AS amount, max(paid) AS paid FROM @ GROUP BY name",
    apply: (rows) =>
      [...new Set(rows.map((row) => fold(row.name)))].map((name) => {
        const group = rows.filter((row) => fold(row.name) === name);
        const [paid = null] = present(group, "paid").sort((a, b) => b.ms - a.ms);
        return { name, cents: sum(present(group, "cents")), paid };
      }),
  }),
  fc.constantFrom("inner", "left").map((how) => ({
    step: `JOIN(left=@, right=RATES, on="name", how="${how}")\nSQL(query="SELECT name, amount * coalesce(rate, 1) AS amount, paid FROM @")`,
    query: `SELECT row_number() OVER (ORDER BY @.pos, rate) AS pos, @.name, amount * coalesce(rate, 1) AS amount, paid
      FROM @ ${how} JOIN rates ON @.name = rates.name`,
    apply: (rows) =>
      rows.flatMap((row) => {
        const rates = RATES.filter(([name]) => name !== null && name === fold(row.name)).map(([, rate]) => rate);
        return (rates.length === 0 && how === "left" ? [1] : rates).map((rate) => ({
          ...row,
          cents: row.cents === null ? null : row.cents * rate,
        }));
      }),
  })),
  fc.constant({
    step: 'COMBINE(left=@, right=@, how="append")',
    query: "SELECT pos + extra AS pos, name, amount, paid FROM @, (SELECT 0 AS extra UNION ALL SELECT 100000) copies",
    apply: (rows) => [...rows, ...rows],
  }),
);

/** Programs over T0 and RATES, and queries over `payments` and `rates`. */
export function randomPrograms(seed, count) {
  return fc
    .sample(fc.array(operation, { minLength: 2, maxLength: 4 }), { seed, numRuns: count })
    .map((operations, index) => {
      const lines = operations.flatMap(({ step }) => step.split("\n"));
      const parts = operations.map(({ query }, at) => {
        const renumbered = "SELECT row_number() OVER (ORDER BY part.pos) AS pos, name, amount, paid";
        return `t${at + 1} AS (${renumbered} FROM (${query.replaceAll("@", at === 0 ? "payments" : `t${at}`)}) part)`;
      });
      return {
        program: lines.map((line, at) => `T${at + 1}=${line.replaceAll("@", `T${at}`)}`).join("\n"),
        query: `WITH ${parts.join(", ")} SELECT name, amount, paid FROM t${parts.length} ORDER BY pos`,
        options: { now: NOW, timezone: ZONES[index % ZONES.length] },
        expected: (rows) =>
          operations
            .reduce((each, { apply }) => apply(each), rows)
            .map(({ name, cents, paid }) => [
              fold(name),
              cents === null ? null : Number(decimal(cents)) + 0,
              paid?.ms ?? null,
            ]),
      };
    });
}

/** A Result's rows as `expected` gives them. Amounts are not rounded, so the least error shows. */
export const comparable = ({ value, error }) =>
  error ?? value.rows.map(([name, amount, paid]) => [fold(name), amount, paid && Date.parse(paid)]);

export const PAYMENTS = randomRows(NAMES, 7, 24);

/** `payments` and `rates` for a database, which has this type for instants and writes a time in UTC so. */
export function paymentTables(instantType, suffix) {
  const cell = (text) => (text === null ? "NULL" : quoted(text));
  const rows = PAYMENTS.map(({ name, cents, paid }, pos) => {
    const utc = paid && new Date(paid.ms).toISOString().slice(0, 19).replace("T", " ") + suffix;
    return `(${pos}, ${cell(name)}, ${decimal(cents)}, ${cell(utc)})`;
  });
  return `CREATE TABLE payments (pos integer, name varchar(20), amount decimal(14, 2), paid ${instantType});
    INSERT INTO payments VALUES ${rows};
    CREATE TABLE rates (name varchar(20), rate integer);
    INSERT INTO rates VALUES ${RATES.map(([name, rate]) => `(${cell(name)}, ${rate})`)};`;
}

/** A program that takes its tables from the source `db`. */
export const fromSource = (
  program,
) => `T0=SQL(source="db", query="SELECT name, amount, paid FROM payments ORDER BY pos")
RATES=SQL(source="db", query="SELECT name, rate FROM rates ORDER BY rate")
${program}`;
