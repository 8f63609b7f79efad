import { quoteText } from "../../../sql/dialects.ts";
import type { DecimalMark } from "../../../text/amount.ts";
import { EMPTY_MARKS, ERROR_MARKS, MISSING_MARKS, WITHHELD_MARKS } from "../../cells/column-census.ts";
import type { ColumnPlan } from "../../cells/column-plan.ts";
import type { DateOrder } from "../../cells/read-date.ts";
import { TOTAL_LABEL } from "../total-rows.ts";
import { isAmong, SPACES } from "./sql-text.ts";

const WIDE = "０１２３４５６７８９／．－：\u3000−–";
const NARROW = "0123456789/.-: --";
const ORDERED = quoteText("^(?:[A-Za-z]{3,}\\.?,? +)?(\\d\\d?)[-/.] *(\\d\\d?)[-/.] *(\\d{4}|\\d\\d)");
const GROUPED = quoteText("[-$]?\\d{1,3}(?:,\\d{3})*(?:\\.\\d+)?");
const CLOCK = quoteText("(?i)(\\d\\d?):(\\d\\d)(?::(\\d\\d(?:\\.\\d+)?))? *([ap])?");

/** `num` reads a decimal point, so under a decimal comma the two marks change places. */
export function numberSql(cell: string, mark: DecimalMark): string {
  const pointed = mark === "." ? cell : `translate(replace(${cell}, 'kr.', 'kr'), '.,．，', ',.,.')`;
  // Without its grouping, a number such as 1,200 need not go through JavaScript.
  return `num(CASE WHEN regexp_full_match(${pointed}, ${GROUPED}) THEN replace(ltrim(${pointed}, '$'), ',', '') ELSE ${pointed} END)`;
}

function dateSql(cell: string, order: DateOrder): string {
  const part = (letter: string): string => `regexp_extract(${cell}, ${ORDERED}, ${order.indexOf(letter) + 1})::INTEGER`;
  const year = `${part("y")} + CASE WHEN ${part("y")} < 30 THEN 2000 WHEN ${part("y")} < 100 THEN 1900 ELSE 0 END`;
  return `CASE WHEN regexp_matches(${cell}, ${ORDERED}) THEN make_date(${year}, ${part("m")}, ${part("d")}) ELSE date_of(${cell}) END`;
}

function timeSql(cell: string): string {
  const part = (group: number): string => `regexp_extract(${cell}, ${CLOCK}, ${group})`;
  const amount = (group: number): string => `coalesce(TRY_CAST(${part(group)} AS DECIMAL(8, 6)), 0)::DECIMAL(18, 6)`;
  const hour = `CASE lower(${part(4)}) WHEN 'a' THEN ${amount(1)} % 12 WHEN 'p' THEN ${amount(1)} % 12 + 12 ELSE ${amount(1)} END`;
  return `to_microseconds(((${hour} * 3600 + ${amount(2)} * 60 + ${amount(3)})::DOUBLE * 1000000)::BIGINT)`;
}

const PLAIN_DATE = "[1-9]\\d{3}-\\d\\d-\\d\\d";
const PLAIN_TIME = "(?:[01]\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,6})?)?";
const PADDED = `^[${SPACES}]|[${SPACES}]$`;
/** Text that is not kept as it stands, or that may label a total. */
const NOTABLE_TEXT = `(?i)${PADDED}|[\r\u00a0]|^(?:${EMPTY_MARKS.join("|")})$|${TOTAL_LABEL}`;

/** `trim` is many times slower than the test. */
export function trimmedSql(cell: string): string {
  return `CASE WHEN regexp_matches(${cell}, ${quoteText(PADDED)}) THEN trim(${cell}, ${quoteText(SPACES)}) ELSE ${cell} END`;
}

/** For the types whose cast, printed again, tells whether a cell is plain. That is quicker than a pattern. */
export function trialCast(cell: string, { type }: ColumnPlan): string | undefined {
  return type === "integer" || type === "date"
    ? `TRY_CAST(${cell} AS ${type === "date" ? "DATE" : "BIGINT"})`
    : undefined;
}

/** A branch of a CASE that takes only the cells which a cast reads just as the rules would. */
export function whenPlain(cell: string, plan: ColumnPlan, cast = trialCast(cell, plan)): string {
  const whenSpeltAlike = (length: string): string =>
    `WHEN ${cast}::VARCHAR COLLATE C = ${cell} COLLATE C AND strlen(${cell}) ${length} THEN ${cast}`;
  const matching = (pattern: string, value: string): string =>
    `WHEN regexp_full_match(${cell}, ${quoteText(pattern)}) THEN ${value}`;
  switch (plan.type) {
    case "integer":
      return whenSpeltAlike("< 16");
    case "number": {
      const pattern = `-?(?:0|[1-9]\\d{0,14})(?:[${plan.mark}]\\d{1,40})?(?:e[-+]\\d\\d?)?`;
      return matching(pattern, plan.mark === "." ? `${cell}::DOUBLE` : `replace(${cell}, ',', '.')::DOUBLE`);
    }
    case "date":
      return whenSpeltAlike(`= 10 AND ${cast} >= DATE '1000-01-01'`);
    case "timestamp":
      return matching(`${PLAIN_DATE}[T ]${PLAIN_TIME}`, `${cell}::TIMESTAMP`);
    case "boolean":
      return matching("(?i)true|false", `${cell}::BOOLEAN`);
    default:
      return `WHEN NOT regexp_matches(${cell}, ${quoteText(NOTABLE_TEXT)}) THEN ${cell}`;
  }
}

/** `readCell` in SQL, for a trimmed cell that the census has found to fit the plan. */
export function cellSql(cell: string, plan: ColumnPlan): string {
  const unless = (marks: readonly string[], value: string): string =>
    `CASE ${whenPlain(cell, plan)} WHEN NOT ${isAmong(cell, marks)} THEN ${value} END`;
  const typed = (value: string): string =>
    unless([...EMPTY_MARKS, ...MISSING_MARKS, ...ERROR_MARKS, ...WITHHELD_MARKS], value);
  const narrow = `translate(${cell}, ${quoteText(WIDE)}, ${quoteText(NARROW)})`;
  switch (plan.type) {
    case "integer":
      return typed(
        `CASE WHEN regexp_full_match(${cell}, '-?\\d+') THEN ${cell}::BIGINT ELSE ${numberSql(cell, plan.mark)}::BIGINT END`,
      );
    case "number":
      return typed(`${numberSql(cell, plan.mark)}::DOUBLE`);
    case "date":
      return typed(dateSql(narrow, plan.order));
    case "timestamp":
      return typed(`${dateSql(narrow, plan.order)} + ${timeSql(narrow)}`);
    case "boolean":
      return typed(`${cell}::BOOLEAN`);
    default:
      return unless(EMPTY_MARKS, `replace(${cell}, '\u00a0', ' ')`);
  }
}
