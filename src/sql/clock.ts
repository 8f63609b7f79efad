import { localIso } from "../runtime/executing/start-variables.ts";
import { type Dialect, quoteName, quoteText } from "./dialects.ts";
import { depthChange, HOLE, isWord, joinTokens, splitAtCommas, type Token, tokenize, wordOf } from "./lexer.ts";
import { keywordAt } from "./read-only.ts";

/** The run's `now`, as the texts that literals are made of. */
interface Clock {
  /** As `2026-04-01 00:30:00.000`. */
  readonly utc: string;
  readonly local: string;
  readonly zone: string;
}

/** A use of the database's clock, from the token `first` to `last`, and what to write in its place. */
interface Reading {
  readonly first: number;
  readonly last: number;
  readonly sql: string;
}

/** A word of a query, with its arguments if brackets follow it. */
interface Call {
  readonly name: string;
  readonly operands?: readonly (readonly Token[])[];
  readonly first: number;
  readonly last: number;
}

type Reader = (call: Call, clock: Clock, tokens: readonly Token[]) => Reading | undefined;

const whole = ({ first, last }: Call, sql: string): Reading => ({ first, last, sql });
const KEYWORD_TYPES: Readonly<Record<string, string>> = {
  current_date: "date",
  current_time: "time with time zone",
  current_timestamp: "",
  localtime: "time",
  localtimestamp: "timestamp",
};

/** The standard's keywords, and the functions that mean `current_timestamp`. */
function standard(call: Call, instant: string): Reading | undefined {
  const isFunction = call.operands && /^(now|(transaction|statement|clock)_timestamp)$/.test(call.name);
  if (!isFunction && !Object.hasOwn(KEYWORD_TYPES, call.name)) return undefined;
  const type = KEYWORD_TYPES[call.name];
  return whole(call, type ? `CAST(${instant} AS ${type})` : instant);
}

const DAYS = ["'yesterday'", "'today'", "'tomorrow'"];

const postgres: Reader = (call, { utc, local }, tokens) => {
  const { name, operands, first } = call;
  const instant = `CAST('${utc}+00' AS timestamptz)`;
  if (name === "age" && operands?.length === 1)
    return { first: first + 1, last: first + 1, sql: `(CAST(${instant} AS date), ` };
  if (!/^(date|timestamp(tz)?)$/.test(name)) return standard(call, instant);
  // As in DATE 'today' and 'now'::timestamp.
  const at = tokens[first - 1]?.text === "::" ? first - 2 : first + 1;
  const text = tokens[at]?.text.toLowerCase() ?? "";
  if (text === "'now'") return { first: at, last: at, sql: `'${local}'` };
  if (!DAYS.includes(text)) return undefined;
  const day = new Date(Date.parse(local.slice(0, 10)) + (DAYS.indexOf(text) - 1) * 86_400_000);
  return { first: at, last: at, sql: `'${day.toISOString().slice(0, 10)}'` };
};

/** SQLite's whole timestamps are in UTC unless `localtime` follows, and so are those that it makes of stored offsets. */
const sqlite: Reader = (call, { utc, local }) => {
  const { name, operands, last } = call;
  if (name === "current_timestamp") return whole(call, `datetime('${utc}')`);
  if (name === "current_date" || name === "current_time") return whole(call, `${name.slice(8)}('${local}')`);
  if (!operands || !/^(date|time|datetime|julianday|unixepoch|strftime|timediff)$/.test(name)) return undefined;
  const texts = operands.map((operand) => operand.map(({ text }) => text).join(""));
  const isPart = name === "strftime" ? !/%[sJ]|%[dF].*%[HRT]/.test(texts[0] ?? "") : /^(date|time)$/.test(name);
  const sql = isPart && !texts.some((text) => /^'localtime'$/i.test(text)) ? `'${local}'` : `'${utc}'`;
  if (operands.length === (name === "strftime" ? 1 : 0))
    return { first: last, last, sql: `${operands.length > 0 ? ", " : ""}${sql})` };
  const position = texts.findIndex((text) => /^['"]now['"]$/i.test(text));
  const at = operands.slice(0, position).reduce((sum, { length }) => sum + length + 1, call.first + 2);
  return position < 0 ? undefined : { first: at, last: at, sql };
};

const bigQuery: Reader = ({ name, operands, first, last }, { utc, zone }) => {
  const type = /^current_(date|time|datetime|timestamp)$/.exec(name)?.[1];
  const instant = `TIMESTAMP '${utc}+00'`;
  if (!type) return undefined;
  if (type === "timestamp") return { first, last, sql: instant };
  return operands?.length
    ? { first, last: first + 1, sql: `${type}(${instant}, ` }
    : { first, last, sql: `${type}(${instant}, ${quoteText(zone)})` };
};

const READERS: Readonly<Record<NonNullable<Dialect["clock"]>, Reader>> = {
  postgres,
  sqlite,
  bigQuery,
  trino: (call, { utc, zone }) => standard(call, `(TIMESTAMP '${utc} UTC' AT TIME ZONE ${quoteText(zone)})`),
  // The driver stops the session's clock, which this one function does not read.
  mysql: ({ name, operands, first }) =>
    name === "sysdate" && operands ? { first, last: first, sql: "now" } : undefined,
};

/** The position of the bracket that closes the one at `open`. */
function closing(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    depth += depthChange(tokens[at] as Token);
    if (depth === 0) return at;
  }
  return tokens.length - 1;
}

/** The first and last positions of each item of every SELECT. */
function selectItems(tokens: readonly Token[]): [number, number][] {
  return tokens.flatMap((token, select) => {
    if (!isWord(token, "select")) return [];
    const items: [number, number][] = [];
    let first = select + (isWord(tokens[select + 1], "distinct") ? 2 : 1);
    for (let at = first; ; at++) {
      const text = tokens[at]?.text ?? ")";
      const isEnd =
        text === ")" || isWord(tokens[at], "from", "where", "union", "except", "intersect", "order", "limit");
      if (isEnd || text === ",") items.push([first, at - 1]);
      if (isEnd) return items;
      if (text === ",") first = at + 1;
      if (text === "(" || text === "[") at = closing(tokens, at);
    }
  });
}

/** The name that the database would have given an item with a clock in it, where the rewritten item gets another. */
function nameOfItem(
  item: readonly Token[],
  readings: readonly Reading[],
  start: number,
  dialect: Dialect,
): string | undefined {
  if (dialect.namesColumnsByText) {
    const isUnnamed = item.at(-1)?.text === ")" || readings.some(({ last }) => last === start + item.length - 1);
    const text = joinTokens(item.map((token) => ({ ...token, text: token.text.replaceAll(HOLE, "?") })));
    return isUnnamed ? String(text).trim() : undefined;
  }
  const own = readings.find(({ first }) => first === start);
  const rest = own && item.slice(own.last - start + 1).map(({ text }) => text);
  const isAlone = rest?.every((text, index) => (index % 2 === 0) === (text === "::"));
  return dialect.namesColumnsByFunction && isAlone ? wordOf(item[0]) : undefined;
}

/** Writes the run's `now` wherever a query would read the database's clock, so that a program reruns alike. */
export function withClock(tokens: readonly Token[], dialect: Dialect, now: Date, zone: string): readonly Token[] {
  if (!dialect.clock) return tokens;
  const read = READERS[dialect.clock];
  const utc = now.toISOString().slice(0, -1).replace("T", " ");
  const clock = { utc, local: localIso(now, zone).slice(0, 19).replace("T", " ") + utc.slice(19), zone };
  const readings = tokens.flatMap((_, first) => {
    const name = keywordAt(tokens, first);
    if (!/date|time|now|^age$|julianday|unixepoch/.test(name)) return [];
    const last = tokens[first + 1]?.text === "(" ? closing(tokens, first + 1) : first;
    const operands = last > first ? splitAtCommas(tokens.slice(first + 2, last)) : undefined;
    const reading = read({ name, operands, first, last }, clock, tokens);
    return reading && !tokens.slice(reading.first, reading.last + 1).some(({ parameters }) => parameters[0])
      ? reading
      : [];
  });
  if (readings.length === 0) return tokens;

  const texts = tokens.map(({ text }) => text);
  for (const { first, last, sql } of readings) texts.fill("", first, last + 1).fill(sql, first, first + 1);
  for (const [first, last] of selectItems(tokens)) {
    const inside = readings.filter((reading) => reading.first >= first && reading.last <= last);
    const name = inside.length > 0 && nameOfItem(tokens.slice(first, last + 1), inside, first, dialect);
    if (name) texts[last] += ` AS ${quoteName(name, dialect)} `;
  }
  return tokenize(joinTokens(tokens, texts), dialect);
}
