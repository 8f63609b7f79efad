import type { Cell, Row } from "../../runtime/values/table.ts";
import { readAmount } from "../../text/amount.ts";
import { isEmpty } from "../cells/column-census.ts";

const TOTAL =
  "(?:grand |sub-? ?)?totals?|[合総小][ 　]*計|総合計|gesamt(?:summe)?|(?:zwischen)?summe|insgesamt|totale|totaal";
/** Says "total" and nothing else. */
const BARE = `^[【\\[<＜]?(?:${TOTAL}|計)[】\\]>＞]? ?(?:[(（][^)）]*[)）])? ?[:：*]?$`;
/** May be a total, as "East total" is, or a name, as "Total Recall" is. */
const LOOSE = `^(?:${TOTAL})[ 　:：]|[ 　](?:${TOTAL})[:：]?$|[^時設会統家温圧度]計$|^(?:sum|all \\S+s):?$`;
/** Stands for everything, as a nation does among its provinces, or the year among its months. */
const WHOLE =
  "^(?:all(?: (?:ages|persons|people|regions|countries|areas|items|industries))?|overall|world|year to date|ytd|(?:latest|last) \\w+ months|累計|総数|全国|全体|全[店社]|男女計):?$";
const CLOSING =
  "(?:closing|ending|final|new) balance|balance (?:carried forward|c/[fd])|carried forward|endsaldo|neuer kontostand|(?:次|翌)[月期頁葉年]へ?繰越|[期月]末残高";
const OPENING =
  "(?:opening|beginning|starting|previous) balance|balance (?:brought forward|b/[fd])|brought forward|anfangssaldo|alter kontostand|前[月期頁葉年](?:より)?繰越|[期月][首初]残高";
/** A statement's balances stand among its transactions, and are none. */
const BALANCE = `^(?:${CLOSING}|${OPENING})(?: (?:as (?:of|at)|on|at) .*)?[:：]?$`;
const AVERAGE = "^(?:average|avg\\.?|mean|平均値?|durchschnitt|mittelwert)[:：]?$";
/** Matches without case, in JavaScript and in DuckDB alike. */
export const TOTAL_LABEL = `${BARE}|${LOOSE}|${WHOLE}|${BALANCE}|${AVERAGE}`;

const BARE_LABEL = new RegExp(BARE, "i");
const AVERAGE_LABEL = new RegExp(AVERAGE, "i");
const CLOSING_LABEL = new RegExp(`^(?:${CLOSING})`, "i");
const OPENING_LABEL = new RegExp(`^(?:${OPENING})`, "i");
/** Labels that are worth a warning when their rows stay. */
const SUSPECT_LABEL = new RegExp(`${BARE}|${WHOLE}|${BALANCE}`, "i");
const ANY_LABEL = new RegExp(TOTAL_LABEL, "i");
const ENDS_IN_TOTAL = /^(?:\S+ )?totals?:?$|[合小]計$/i;
const MAX_LABEL_CHARACTERS = 60;
const EXACT = 1e-4;
/** At the foot of a table, a total may be that of figures which were rounded afterwards. */
const ROUNDED = 0.01;

interface Label {
  readonly text: string;
  readonly column: number;
  readonly isBare: boolean;
}

/** A number under a decimal point, and under a decimal comma. */
type Readings = readonly [point: number, comma: number];

/** Rows that have no label, added up. It stands in for them where there are too many to hold. */
export interface SummedRows {
  readonly rows: number;
  readonly sums: readonly Readings[];
}

const NOTHING: SummedRows = { rows: 0, sums: [] };

function readingsOf(cell: Cell | undefined): Readings {
  if (typeof cell !== "string") return typeof cell === "number" ? [cell, cell] : [0, 0];
  return [readAmount(cell.trim(), ".")?.value ?? 0, readAmount(cell.trim(), ",")?.value ?? 0];
}

export function isFigure(cell: Cell | undefined): boolean {
  return readingsOf(cell).some(Boolean);
}

export function totalLabelOf(row: Row): Label | undefined {
  let loose: Label | undefined;
  for (const [column, cell] of row.entries()) {
    if (typeof cell !== "string" || cell.length > MAX_LABEL_CHARACTERS) continue;
    const text = cell.trim();
    if (!ANY_LABEL.test(text)) continue;
    if (BARE_LABEL.test(text)) return { text, column, isBare: true };
    loose ??= { text, column, isBare: false };
  }
  return loose;
}

function plus(one: SummedRows, other: SummedRows): SummedRows {
  const sums = Array.from({ length: Math.max(one.sums.length, other.sums.length) }, (_, column): Readings => {
    const [first = [0, 0], second = [0, 0]] = [one.sums[column], other.sums[column]];
    return [first[0] + second[0], first[1] + second[1]];
  });
  return { rows: one.rows + other.rows, sums };
}

/** Whether at least half of a row's numbers are these sums; the rest may be averages or rates. */
function addsUp(row: SummedRows, { sums }: SummedRows, times = 1, slack = EXACT): boolean {
  const isClose = (stated: number, sum = 0): boolean =>
    stated !== 0 && Math.abs(stated * times - sum) <= Math.abs(sum) * slack;
  const verdicts = row.sums.flatMap(([point, comma], column) =>
    point || comma ? [isClose(point, sums[column]?.[0]) || isClose(comma, sums[column]?.[1])] : [],
  );
  return verdicts.includes(true) && verdicts.filter(Boolean).length * 2 >= verdicts.length;
}

/** A total has no words but its label, which the row of the oil company Total has. */
function looksLikeTotal(row: Row, { text, column, isBare }: Label): boolean {
  if (!row.slice(0, column).every(isEmpty)) return false;
  // A merged cell repeats its text.
  if (row[column + 1] === row[column]) return true;
  const isWordless = (cell: Cell, at: number): boolean =>
    at === column || isEmpty(cell) || /^\P{L}*\p{Nd}/u.test(String(cell));
  return (isBare || ENDS_IN_TOTAL.test(text)) && row.every(isWordless);
}

/** A sum under a column often has no label at all. */
export function mayBeUnlabelledTotal(row: Row): boolean {
  return isEmpty(row[0]) && row.some(isFigure) && row.every((cell) => isEmpty(cell) || isFigure(cell));
}

export interface TotalRows {
  readonly totals: readonly number[];
  /** Rows that only say "Total", "World" or "Opening balance", and are kept. */
  readonly doubtful: readonly number[];
  /** Totals that are half the sum of the rows kept, as in a pivot table whose subtotals have no label. */
  readonly halves: readonly number[];
}

/**
 * The positions of total, subtotal and average rows. A labelled row is a total if it adds up
 * the rows above or below it, or if it is at the foot of the table and has only figures beside its label.
 */
export function findTotalRows(entries: readonly (Row | SummedRows)[]): TotalRows {
  const rows = entries.map((entry) => ("sums" in entry ? [] : entry));
  const labels = rows.map(totalLabelOf);
  const unlabelled = mayBeUnlabelledTotal(rows.at(-1) ?? []) ? rows.length - 1 : undefined;
  if (!labels.some(Boolean) && unlabelled === undefined) return { totals: [], doubtful: [], halves: [] };
  const isAverage = (index: number): boolean => AVERAGE_LABEL.test(labels[index]?.text ?? "");
  const opens = (index: number): boolean => OPENING_LABEL.test(labels[index]?.text ?? "");
  const closings = labels.filter((label) => CLOSING_LABEL.test(label?.text ?? ""));
  const figures = entries.map((entry) => ("sums" in entry ? entry : { rows: 1, sums: entry.map(readingsOf) }));
  const positions = [...rows.keys()];
  const totals = new Set<number>();

  for (const direction of [positions, positions.toReversed()]) {
    // Since the last subtotal, since the last total of subtotals, and since the start.
    let [section, group, all] = [NOTHING, NOTHING, NOTHING];
    for (const index of direction) {
      const [own = NOTHING, label] = [figures[index], isAverage(index) || opens(index) ? undefined : labels[index]];
      const mayRepeatOneRow = direction === positions && label && looksLikeTotal(rows[index] ?? [], label);
      const summed =
        label && [section, group, all].find((sums) => sums.rows > (mayRepeatOneRow ? 0 : 1) && addsUp(own, sums));
      if (summed) totals.add(index);
      if (!totals.has(index)) [section, group, all] = [plus(section, own), plus(group, own), plus(all, own)];
      else [section, group] = [NOTHING, summed === section ? group : NOTHING];
    }
  }

  const lastOfData = positions.findLastIndex((index) => index === 0 || !(labels[index] || index === unlabelled));
  const foot = positions.slice(lastOfData + 1);
  const data = figures.filter((_, index) => index <= lastOfData && !totals.has(index)).reduce(plus, NOTHING);
  const isShareOfData = (index: number, times: number, slack: number): boolean =>
    data.rows > 1 && addsUp(figures[index] ?? NOTHING, data, times, slack);
  for (const index of foot.filter((each) => !isAverage(each) && !opens(each))) {
    const label = labels[index];
    const closes = closings.length === 1 && closings[0] === label;
    if (
      closes ||
      (label && looksLikeTotal(rows[index] ?? [], label)) ||
      isShareOfData(index, 1, label ? ROUNDED : EXACT)
    )
      totals.add(index);
  }
  const hasTotal = foot.some((index) => totals.has(index));
  const halves = foot.filter((index) => totals.has(index) && isShareOfData(index, 2, EXACT)).slice(-1);
  // "Average" is also a grade.
  const averages = foot.filter(isAverage);
  for (const index of averages) if (hasTotal || isShareOfData(index, data.rows, ROUNDED)) totals.add(index);
  const doubtful = positions.filter(
    (index) =>
      (SUSPECT_LABEL.test(labels[index]?.text ?? "") || averages.includes(index)) &&
      !totals.has(index) &&
      rows[index]?.some(isFigure),
  );
  return { totals: positions.filter((index) => totals.has(index)), doubtful, halves };
}
