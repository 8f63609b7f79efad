import type { Row } from "../../runtime/values/table.ts";
import { type CellKind, columnKinds, filledIn, isTyped, kindOf, roleOf, textOf } from "./row-kinds.ts";
import type { SourceRow } from "./typed-table.ts";

const MAX_ROWS = 20;
const SAMPLE_ROWS = 30;
const MEASURE =
  "[kmcµ]?(?:g|m|l|s|w|wh|pa|v|j)[23²³]?|[mg]wh?|hpa|t|ha|h|hrs?|hours?|min|sec|days?|years?|lbs?|oz|ft|mi|mph|kcal|ppm|°[cf]?|deg ?[cf]?|℃|%|percent|pcs|units?|persons?|people|number|count|index|tonnes?|tons?|thousands?|millions?|'?000s?|[$€£¥]|usd|eur|euros?|gbp|jpy|chf|cad|aud|cny|yen|dollars?|anzahl|[千万百億]*[円人個件台戸]|世帯|トン|時間|分";
const UNIT = new RegExp(`^(?:[(（[].*[)）\\]]|(?:in )?(?:${MEASURE})(?:[ /]?(?:${MEASURE}))?)$`, "i");
const KEY_NAME = /^(date|year|month|period|time|datum|年月日|日付)$/i;

/** The rows between the header and the data, and what they add to it. */
export interface UnderHeader {
  readonly rowCount: number;
  /** The real header, when the row taken for it was only a caption. */
  readonly header?: SourceRow;
  /** Rows that finish the columns' names. */
  readonly names: readonly SourceRow[];
  readonly units?: SourceRow;
}

function areUnits(cells: Row, kinds: readonly CellKind[]): boolean {
  const figures = filledIn(cells).filter((column) => kinds[column] === "number" && kindOf(cells[column]) !== "empty");
  return figures.length > 0 && figures.every((column) => UNIT.test(textOf(cells[column])));
}

/**
 * Finds rows that describe the columns, as units and series codes do. The last of them has words where the data has
 * figures. Each gives units, or lacks the label or date that every row of data begins with.
 */
export function underHeader(names: readonly string[], body: readonly SourceRow[]): UnderHeader {
  const cells = body.slice(0, MAX_ROWS + SAMPLE_ROWS).map((row) => row.cells);
  const key = Math.min(...cells.map((row) => filledIn(row)[0] ?? 0));
  const hasWords = (row: Row): boolean => row.some((cell, column) => column !== key && kindOf(cell) === "word");
  for (let count = Math.min(MAX_ROWS, cells.length - 1); count > 0; count--) {
    const [above, last = [], below] = [cells.slice(0, count), cells[count - 1], cells.slice(count)];
    if (!hasWords(last) || (isTyped(kindOf(last[key])) && kindOf(last[key]) === kindOf(below[0]?.[key]))) continue;
    const isUnlike = (cell: Row[number], column: number): boolean =>
      kindOf(cell) === "word" && below.slice(0, 3).some((row) => isTyped(kindOf(row[column])));
    if (!last.some(isUnlike)) continue;
    const kinds = columnKinds(below);
    const isKeyed = below.length > 1 && below.slice(0, 3).every((row) => textOf(row[key]) !== "");
    const lacksKey = (row: Row): boolean =>
      textOf(row[key]) === "" || (isTyped(kinds[key]) && kindOf(row[key]) === "word");
    const describes = (row: Row): boolean => areUnits(row, kinds) || (isKeyed && lacksKey(row));
    if (roleOf(last, kinds) !== "names" || !above.every(describes)) continue;

    const rows = body.slice(0, count);
    const isGeneric = names.every((name) => /^column ?\d+$/i.test(name));
    const isWhole = filledIn(last).length >= filledIn(names).length && !areUnits(last, kinds);
    if (isWhole && (isGeneric || (KEY_NAME.test(textOf(last[key])) && !KEY_NAME.test(names[key] ?? ""))))
      return { rowCount: count, header: rows.at(-1), names: [] };
    const units = rows.find((row) => areUnits(row.cells, kinds));
    const addsNames = ({ cells: row }: SourceRow): boolean =>
      roleOf(row, kinds) === "names" && (textOf(row[key]) === "" || filledIn(row).every((column) => !names[column]));
    return { rowCount: count, units, names: rows.filter((row) => row !== units && addsNames(row)) };
  }
  return { rowCount: 0, names: [] };
}
