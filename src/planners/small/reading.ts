import type { Run } from "../../runtime/executing/run.ts";
import type { Lexicon } from "../../runtime/lexicon.ts";
import { ADDRESS_PARTS } from "../../runtime/values/row-address.ts";
import type { Table } from "../../runtime/values/table.ts";
import { figuresOf } from "./columns.ts";
import { type Cues, PLACE_MARK, readCues } from "./cues.ts";
import {
  areListed,
  type CellMention,
  cellsIn,
  columnsIn,
  kindsIn,
  longest,
  type Mention,
  overlaps,
  placesIn,
  tablesIn,
  textsOf,
} from "./mentions.ts";

/** What a question holds, as far as can be told with no model. */
export interface Reading extends Cues {
  readonly question: string;
  readonly isJapanese: boolean;
  readonly columns: readonly Mention[];
  readonly cells: readonly CellMention[];
  /** The tables at hand that it names, or whose columns or cells it names. */
  readonly tables: readonly string[];
  /** Kinds of place to search for. */
  readonly kinds: readonly string[];
  /** The places that are named together, as in "Ghent, Bruges and Lille". */
  readonly listed: readonly string[];
  /** Those that are named on their own, and points such as `35.1,139.2`. */
  readonly places: readonly Mention[];
  /** The columns of the tables at hand that hold places' names. */
  readonly placeColumns: readonly string[];
}

const CELLS_TRIED = 6;
const ADDRESS_HANDLES = new Set([ADDRESS_PARTS.street, ADDRESS_PARTS.town].flatMap((part) => part.split(" ")));
const POINT =
  /(?:([北南])緯|緯度|lat\w* )?(-?\d{1,2}\.\d+)(?:度|°? ?([NS])\b)?(?:[,、] ?| )(?:([東西])経|経度|l[on]\w* )?(-?\d{1,3}\.\d+)(?:°? ?([EW])\b)?/g;

export async function readQuestion(asked: string, atHand: ReadonlyMap<string, Table>, run: Run): Promise<Reading> {
  const tables = [...atHand.values()];
  const question = asked.normalize("NFKC");
  const lexicon = await run.services.lexicon?.();
  const named = tables.map((table) => columnsIn(question, table));
  const whole = longest(named.flatMap((each) => each.whole));
  const allCells = (await Promise.all(tables.map((table) => cellsIn(question, table, run)))).flat();
  const names = lexicon ? await placesIn(question, lexicon) : [];
  const kept = new Set(longest([...whole, ...allCells, ...names]));
  const spelt = allCells.filter((cell) => kept.has(cell) && !whole.some((column) => overlaps(cell, column)));
  const isData = (name: Mention): boolean =>
    [...whole, ...spelt].some((other) => kept.has(other) && overlaps(name, other));

  // "Closest to Sydney" measures from Sydney, even if a row is there. "In Sydney" picks that row.
  const rough = readCues(covered(question, whole, names));
  const isMeasuredFrom = ({ start, end }: Mention): boolean =>
    (rough.measures || rough.bounds.some(({ value }) => value === "place")) &&
    (/\b(?:from|to|of|than) $/.test(question.slice(0, start)) || /^(?:から|より|に|以)/.test(question.slice(end)));
  const found = [
    ...names.filter((name) => kept.has(name) && (!isData(name) || isMeasuredFrom(name))),
    ...pointsIn(question),
  ];
  const cells = spelt.filter((cell) => !found.some((place) => overlaps(cell, place)));
  const titles = tablesIn(question, [...atHand.keys()]);
  const cues = readCues(covered(question, [...whole, ...cells, ...titles], found));
  // In "the most rides", rides are counted.
  const isFigure = ({ value }: Mention): boolean => tables.some((table) => figuresOf(table).includes(value));
  const counted = [...whole, ...titles].filter(
    (name) =>
      (/\b(?:most|fewest|least) $/i.test(question.slice(0, name.start)) ||
        /^[がの](?:一番|いちばん|最も)?[多少]/.test(question.slice(name.end))) &&
      ![...whole, ...named.flatMap(({ partly }) => partly)].some(
        (column) => overlaps(name, column) && isFigure(column),
      ),
  );
  const isReference = ({ start, end }: Mention): boolean =>
    cues.bounds.some(({ value, at }) => value === "place" && at === start) ||
    (cues.measures &&
      !cues.isFromHere &&
      found.length > 2 &&
      (/^(?:から|に)/.test(question.slice(end)) ||
        /\b(?:(?:close|near)(?:r|er|st|est) to|from) $/.test(question.slice(0, start))));
  const listed = found.filter(
    (place) =>
      !isReference(place) &&
      found.some((other) => other !== place && !isReference(other) && areListed(question, place, other)),
  );
  const key = whole.find((column) => !isFigure(column) && /\bby $/i.test(question.slice(0, column.start)));
  return {
    ...cues,
    ...(key && (cues.aggregate || cues.counts) && { groups: true, groupsAt: key.start }),
    counts: cues.counts || counted.length > 0,
    maps:
      cues.maps ||
      (titles.length + whole.length + cells.length === 0 &&
        found.length > 0 &&
        /どこ|\bwhere\b/i.test(question) &&
        pointsIn(question).length === 0),
    question,
    isJapanese: isJapanese(question),
    columns: [
      ...whole,
      ...named.flatMap(({ partly }) => partly).filter((part) => !whole.some((each) => overlaps(part, each))),
    ].filter((column) => !counted.includes(column)),
    cells,
    tables: [...atHand].flatMap(([name, { handles }], index) => {
      const columns = [...(named[index]?.whole ?? []), ...(named[index]?.partly ?? [])];
      const isNamed =
        titles.some(({ value }) => value === name) || cells.some(({ column }) => handles.includes(column));
      return isNamed || columns.length > 0 ? name : [];
    }),
    kinds: lexicon ? kindsIn(cues.rest, lexicon) : [],
    listed: listed.map(({ value }) => value),
    places: found.filter((place) => !listed.includes(place)),
    placeColumns: (await Promise.all(tables.map((table) => placeColumnsOf(table, lexicon)))).flat(),
  };
}

/** Whether the wording told what to do. If not, the examples must. */
export function isUnderstood({ ranking, aggregate, counts, maps, measures, bounds }: Reading): boolean {
  return Boolean(ranking || aggregate || counts || maps || measures || bounds.length > 0);
}

export const isJapanese = (text: string): boolean =>
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text);

function covered(question: string, data: readonly Mention[], places: readonly Mention[]): string {
  const cover =
    (mark: string) =>
    (text: string, { start, end }: Mention) =>
      text.slice(0, start) + mark.repeat(end - start) + text.slice(end);
  return places.reduce(cover(PLACE_MARK), data.reduce(cover("_"), question));
}

export function pointsIn(question: string): Mention[] {
  return [...question.matchAll(POINT)].map(({ 0: text, 1: ns, 2: lat, 3: north, 4: ew, 5: lng, 6: east, index }) => {
    const signed = (degrees = "", side = ""): string => (/[南西SW]/.test(side) ? `-${degrees}` : degrees);
    return { value: `${signed(lat, ns ?? north)},${signed(lng, ew ?? east)}`, start: index, end: index + text.length };
  });
}

/** A column that is headed like an address, or else the ones whose cells are most often places. */
async function placeColumnsOf(table: Table, lexicon: Lexicon | undefined): Promise<string[]> {
  const headed = table.handles.filter((handle) => ADDRESS_HANDLES.has(handle));
  if (headed.length > 0 || !lexicon) return headed;
  const shares = await Promise.all(
    table.handles.map(async (_, index) => {
      const cells = textsOf(table, index).slice(0, CELLS_TRIED);
      return (
        (await Promise.all(cells.map((cell) => lexicon.isPlace(cell)))).filter(Boolean).length / (cells.length || 1)
      );
    }),
  );
  const best = Math.max(0.5, ...shares);
  return table.handles.filter((_, index) => shares[index] === best);
}
