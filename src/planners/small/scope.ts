import type { Table } from "../../runtime/values/table.ts";
import { figuresOf, repeatedIn } from "./columns.ts";
import { denialsIn, filtersOf } from "./conditions.ts";
import { PLACE_MARK } from "./cues.ts";
import { areListed } from "./mentions.ts";
import { mentioned, unbounded } from "./named-columns.ts";
import { isUnderstood, type Reading } from "./reading.ts";

const wordsIn = (list: string): string => list.trim().split(/\s+/).join("|");
const anyOf = (english: string, japanese: string): RegExp =>
  new RegExp(`\\b(?:${wordsIn(english)})\\b|${wordsIn(japanese)}`, "g");

/** Words that change nothing in a program. The user is told of any other that is passed over. */
const IDLE = anyOf(
  `(?<=which.|the.)one ones a all among an and are as at be between by can could did do does for from give got had has have how i
  in is it its lies? list located me much my of on or our please put s show tell that the their them there these they
  this those to us was we were what where which who whose with you city cities towns? places?
  names? called whats wheres whos im ive rn pls plz hey hi ok okay just fine want need know find see would like
  one(?=.map) (?:direct|straight).line (?:the.)?crow.flies`,
  "教え 見せ 表示 出し 知り 下さ 願い 何 誰 中 方 位 都市 市 町 街 名前 名称 場所 直線",
);
/** The same, in a question about a table. */
const IDLE_OF_ROWS = anyOf(
  `tables? data rows? records? entry entries items? shops? stores? branch(?:es)? people amount values? overall across
  dollars euros pounds yen only altogether units?`,
  "一覧 データ 表 行 店舗 支店 店 全体 全部 値 円 人 件 個 名 社 軒 点 台 冊 本 枚 杯 回 [かヶカ箇]所",
);
const ARITHMETIC = anyOf("times plus minus divided multiplied x", "足 引 掛 割 計算");
/** Hiragana is mostly grammar, but these deny, compare, narrow or date. */
const TELLING_KANA = /な[いくし]|なかっ|ませ|ず|より|だけ|のみ|しか|いがい|ほか|きのう|きょう|おととい|ことし/;
/** Words that deny, compare, rank, date or travel. To pass over one would answer another question. */
const TELLING = anyOf(
  `not no never none nor neither without except excluding ignor\\w+ but unless than above below more less fewer most least or both
  each per every same other different distinct second third \\w+th last next first previous before after since until ago
  today yesterday tomorrow years? months? weeks? days? percent\\w* share ratio difference why when train bus car taxi bike
  walk\\w* driv(?:e|ing) foot route trip open`,
  "以外 除 抜 未 非 不 無 他 同 差 割合 率 番目 毎 年 月 日 週 電車 車 歩 バス タクシー 経路 営業",
);
const MOST_UNREAD = 3;
const YES_OR_NO_QUESTION = /^(?:is|are|was|were|do|does|did|has|have)\b/i;
const CONTINUES = /^(?:and\b|では|じゃあ|それでは|なら)/i;

const isSum = ({ tables, numbers, places, listed }: Reading): boolean =>
  tables.length + places.length + listed.length === 0 && numbers.length > 1;

/** What is left of a question once all that the rules read is blanked. */
function unreadText(reading: Reading, tables: readonly Table[]): string {
  const left = [...reading.columns, ...denialsIn(reading, tables)]
    .reduce((text, { start, end }) => text.slice(0, start) + " ".repeat(end - start) + text.slice(end), reading.rest)
    .replaceAll(PLACE_MARK, " ")
    .replaceAll("_", " ")
    .replace(IDLE, " ");
  return isSum(reading)
    ? left.replace(ARITHMETIC, " ")
    : reading.tables.length > 0
      ? left.replace(IDLE_OF_ROWS, " ")
      : left;
}

/** The words that the rules pass over, which the user must be told of. */
export function unreadWords(reading: Reading, tables: readonly Table[]): string[] {
  return [...new Set(unreadText(reading, tables).match(/[^\P{L}\p{Script=Hiragana}ー][^\P{L}\p{Script=Hiragana}]*/gu))];
}

/** A few other words are most often only a way to speak of the rows, as "earns" is of a column of pay. */
function hasTellingWords(reading: Reading, tables: readonly Table[]): boolean {
  const rest = unreadText(reading, tables);
  const hasFigures = /\d[-:/]\d|[<>=≠≤≥]/.test(rest) || (reading.numbers.length > 0 && !isSum(reading));
  const hasRows = reading.tables.length > 0 || (reading.listed.length > 0 && reading.kinds.length === 0);
  const allowed = hasRows ? MOST_UNREAD : 0;
  return (
    hasFigures || TELLING_KANA.test(rest) || rest.search(TELLING) >= 0 || unreadWords(reading, tables).length > allowed
  );
}

/** Whether it names a place or a column that no cue has a use for. */
function hasUnusedNames(reading: Reading, tables: readonly Table[]): boolean {
  const { places, listed, measures, maps, bounds, ranking, aggregate, counts, groups, cells } = reading;
  const isAboutRows = reading.tables.length > 0;
  const hasOrigin = measures || bounds.some(({ value }) => value === "place");
  if (isAboutRows && (listed.length > 0 || places.length > (hasOrigin ? 1 : 0))) return true;
  if (places.length > 0 && !hasOrigin && (ranking || aggregate || counts || bounds.length > 0)) return true;
  // Places have no figures but where they lie.
  const needsFigures =
    aggregate || (ranking && !ranking.axis) || bounds.some(({ axis, metres }) => !axis && !(metres && measures));
  if (needsFigures && (tables.length === 0 || places.length + listed.length > 0) && !isAboutRows) return true;
  if (unbounded(tables.flatMap(figuresOf), reading).length > 1) return true;
  // "How many towns" counts a column's values, and not the rows.
  const keys = mentioned(tables.flatMap(repeatedIn), reading).filter(
    (handle) => !cells.some(({ column }) => column === handle),
  );
  // "Which shop in each town" asks for a row of each group.
  if (groups && ranking?.limit && (ranking.limit > 1 || /\bwh(?:ich|o)\b|ど[のこれ]|誰/i.test(reading.question)))
    return true;
  // "Towns with no cafe" denies something of a group, and "the average number of shops" totals twice.
  if (keys.length > 0 && !groups && denialsIn(reading, tables).length > 0) return true;
  if (aggregate?.name === "avg" && counts && mentioned(tables.flatMap(figuresOf), reading).length === 0) return true;
  return groups ? keys.length > 1 : keys.length > 0 && Boolean(counts || aggregate) && !ranking && !maps;
}

/** Whether its cells do more than pick rows. */
function hasOtherUseForCells(reading: Reading, tables: readonly Table[]): boolean {
  const { question, cells, ranking, measures } = reading;
  const repeated = tables.flatMap(repeatedIn);
  return cells.some((cell) => {
    const others = cells.filter(({ column, start }) => column === cell.column && start !== cell.start);
    // "Cafes in Bath or delis in York" is no list, and "more sales, Bath or York" compares groups.
    if (others.length > 0 && !others.some((other) => areListed(question, cell, other))) return true;
    if (others.length > 0 && ranking && repeated.includes(cell.column)) return true;
    const isOrigin =
      /\b(?:from|to|of) $/.test(question.slice(0, cell.start)) || /^(?:から|に)/.test(question.slice(cell.end));
    return measures && isOrigin;
  });
}

/**
 * Whether the rules account for what a question asks. They bind the model, so they must keep out of any other
 * question, which they would answer as if the words that they do not know were absent.
 */
export function isInScope(reading: Reading, tables: readonly Table[]): boolean {
  const { question, places, listed, isFromHere, isMuddled } = reading;
  const isOnlyHere = isFromHere && places.length + listed.length === 0;
  const asksSomething = isUnderstood(reading) || filtersOf(reading, tables).length > 0 || isSum(reading) || isOnlyHere;
  return (
    asksSomething &&
    !isMuddled &&
    !YES_OR_NO_QUESTION.test(question) &&
    !hasTellingWords(reading, tables) &&
    !hasUnusedNames(reading, tables) &&
    !hasOtherUseForCells(reading, tables)
  );
}

/** Whether a follow-up can only be about the last answer's rows. "And the lowest?" is about the last question. */
export function followsOn(reading: Reading, tables: ReadonlyMap<string, Table>): boolean {
  const rows = tables.size === 1 ? (tables.get("PREVIOUS")?.rowCount ?? 0) : 0;
  return rows > 1 && isUnderstood(reading) && !CONTINUES.test(reading.question);
}
