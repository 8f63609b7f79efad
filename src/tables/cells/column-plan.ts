import { OptionsError } from "../../runtime/errors.ts";
import type { Warning } from "../../runtime/results/result.ts";
import type { Cell } from "../../runtime/values/table.ts";
import { type DecimalMark, readAmount } from "../../text/amount.ts";
import { type ColumnCensus, FLAGS, isEmpty, isMissing, LONG_INTEGER } from "./column-census.ts";
import { type DateOrder, readMoment } from "./read-date.ts";

/** How to read each cell of a column. */
export type ColumnPlan =
  | { readonly type: "text" | "boolean" | "json" }
  | { readonly type: "integer" | "number"; readonly mark: DecimalMark; readonly unit?: string }
  | { readonly type: "date" | "timestamp"; readonly order: DateOrder };

export interface Conventions {
  readonly decimal?: DecimalMark;
  readonly dateOrder?: DateOrder;
  /** Semicolons between cells often go with decimal commas, so neither mark can be assumed. */
  readonly hasSemicolons?: boolean;
  /** Leaves dates of unknown order as text, with a warning, where a file would be refused. */
  readonly keepsAmbiguousDates?: boolean;
}

const TEXT: ColumnPlan = { type: "text" };
const DATE_HEADER = /(?<![a-z])(date|day|opened|created|datum)(?![a-z])|日付|日$/i;
const COORDINATE_HEADER =
  /(^|[^a-z])(lat|lng|lon|latitude|longitude|breitengrad|längengrad|latitud|longitud)($|[^a-z])|緯度|経度/i;
const SECTION_HEADER =
  /^(?!per )([a-z]+[ _])?(sec(tion)?|chapter|clause|article|para(graph)?|version|ver|release|wbs|item|question|code|ref|id|no|number)s?\.?$|§|[章節項条版]$|番号|項番|バージョン/i;
const PERIOD_HEADER = /^\d{4}(-?[QSMW]?\d\d?)?$/;
const EAST_ASIAN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const DECIMAL_OPTION = 'Set decimal (--decimal) to "." or ",".';

function theOnly<Item>(items: Iterable<Item>): Item | undefined {
  const distinct = new Set(items);
  return distinct.size === 1 ? [...distinct][0] : undefined;
}

/** The order that custom gives a date: the year first in East Asia, and elsewhere the day first between dots. */
function customaryOrder(
  cell: string,
  orders: ReadonlySet<DateOrder>,
  headers: readonly string[],
): DateOrder | undefined {
  if (headers.some((header) => EAST_ASIAN.test(header))) return orders.has("ymd") ? "ymd" : undefined;
  if (/\d\. ?\d/.test(cell) && orders.has("dmy")) return "dmy";
  // Sweden writes 24-03-22 with the year first.
  return cell.includes("/") ? theOnly([...orders].filter((order) => order !== "ymd")) : undefined;
}

/** Plans every column. What a column leaves open is settled by an option, or else by the columns beside it. */
export function planColumns(
  headers: readonly string[],
  censuses: readonly ColumnCensus[],
  conventions: Conventions,
): { plans: ColumnPlan[]; warnings: Warning[] } {
  const warnings: Warning[] = [];
  const filled = censuses.filter((census) => census.hasValues);
  const tableMark = theOnly(filled.flatMap((census) => (census.isNumeric && theOnly(census.marks.keys())) || []));
  const tableOrder = theOnly(filled.flatMap((census) => theOnly(census.orders) ?? []));
  // Beside 379, 1.613 is more likely in the thousands.
  const groupsThousands = filled.some(({ markedCells, hasHundreds }) => markedCells.either && hasHundreds);

  function planNumbers({ marks, markedCells, units }: ColumnCensus, name: string, header = ""): ColumnPlan {
    let mark = theOnly(marks.keys()) ?? conventions.decimal ?? tableMark;
    const cell = markedCells.either;
    // No coordinate runs into the thousands.
    if (!mark && cell && COORDINATE_HEADER.test(header)) mark = /[,，]/.test(cell) ? "," : ".";
    if (!mark && cell) {
      const [point, comma] = [readAmount(cell, ".")?.value, readAmount(cell, ",")?.value];
      const doubt = `${name} has "${cell}", which may be ${point} or ${comma}.`;
      const hasPoint = /[.．]/.test(cell);
      if (conventions.hasSemicolons && !(hasPoint && groupsThousands))
        throw new OptionsError(`${doubt} ${DECIMAL_OPTION}`);
      if (conventions.hasSemicolons) mark = ",";
      const message = `${doubt} It was read as ${mark ? comma : point}. ${DECIMAL_OPTION}`;
      if (hasPoint) warnings.push({ code: "ambiguous_number", message });
    }
    mark ??= ".";
    return { type: marks.get(mark) ? "integer" : "number", mark, unit: [...units][0] };
  }

  /** Section 1.10 comes after 1.9, but a price of 1.10 is 1.1. Only the header can tell which is meant. */
  function areSections({ sections }: ColumnCensus, header: string, name: string): boolean {
    const cells = [...(sections ?? [])].sort();
    const tenths = cells.filter((cell) => /\.\d0$/.test(cell));
    if (SECTION_HEADER.test(header)) return tenths.length > 0 && tenths.length < cells.length;
    const twin = tenths.find((cell) => sections?.has(cell.slice(0, -1)));
    const message = `${name} has "${twin?.slice(0, -1)}" and "${twin}", which were read as one number. If they are labels, call the column "Section" or "Code".`;
    if (twin) warnings.push({ code: "ambiguous_number", message });
    return false;
  }

  function planDates({ orders, orderedCells, hasTimes }: ColumnCensus, name: string): ColumnPlan {
    const type = hasTimes ? "timestamp" : "date";
    const order = [conventions.dateOrder, tableOrder].find((given) => given && orders.has(given));
    if (order) return { type, order };
    for (const cell of orderedCells.values()) {
      const readings = new Set([...orders].map((each) => readMoment(cell, each)?.slice(0, 10)));
      if (readings.size === 1) continue;
      const doubt = `${name} has "${cell}", which may be ${[...readings].join(" or ")}.`;
      const remedy = `Set dateOrder (--date-order) to ${[...orders].join(" or ")}.`;
      const customary = conventions.keepsAmbiguousDates ? undefined : customaryOrder(cell, orders, headers);
      if (!conventions.keepsAmbiguousDates && !customary) throw new OptionsError(`${doubt} ${remedy}`);
      const outcome = customary ? `It was read as ${readMoment(cell, customary)?.slice(0, 10)}.` : "It stays text.";
      warnings.push({ code: "ambiguous_date", message: `${doubt} ${outcome} ${remedy}` });
      return customary ? { type, order: customary } : TEXT;
    }
    return { type, order: [...orders][0] ?? "ymd" };
  }

  const plans = censuses.map((census, index): ColumnPlan => {
    const name = headers[index] ? `Column "${headers[index]}"` : `Column ${index + 1}`;
    if (census.hasNested) return { type: "json" };
    if (!census.hasValues || (census.isNumeric && areSections(census, headers[index] ?? "", name))) return TEXT;
    // Under any other header, "12 b" may be a house number.
    if (census.flagged && !PERIOD_HEADER.test(headers[index] ?? "")) return TEXT;
    let plan = TEXT;
    if (census.isBoolean) plan = { type: "boolean" };
    else if (census.isNumeric) plan = planNumbers(census, name, headers[index]);
    else if (census.orders.size > 0) plan = planDates(census, name);
    if (plan === TEXT) return plan;
    if (plan.type === "integer" && census.mayBeDayCounts && DATE_HEADER.test(headers[index] ?? "")) {
      const message = `${name} may hold dates as a spreadsheet's day numbers. If so, format it as dates and save again.`;
      warnings.push({ code: "serial_dates", message });
    }
    if (census.withheld)
      warnings.push({
        code: "withheld_cells",
        message: `${name}: cells marked "${census.withheld}" were left empty, so a sum leaves them out.`,
      });
    if (census.footnoted ?? census.flagged)
      warnings.push({
        code: "footnote_marks",
        message: `${name}: dropped footnote marks, as in "${census.footnoted ?? census.flagged}".`,
      });
    if (census.spreadsheetError)
      warnings.push({
        code: "error_cells",
        message: `${name}: errors such as ${census.spreadsheetError} were left empty.`,
      });
    return plan;
  });
  return { plans, warnings };
}

export function readCell(cell: Cell | undefined, plan: ColumnPlan): Cell {
  if (cell === undefined || isEmpty(cell)) return null;
  if (plan.type === "json") return cell;
  if (typeof cell !== "string") return plan.type === "text" ? String(cell) : cell;
  const text = cell.trim();
  if (plan.type === "text") return text.replaceAll("\u00a0", " ");
  if (isMissing(text)) return null;
  if ("mark" in plan) {
    const isInexact = plan.type === "integer" && LONG_INTEGER.test(text) && !Number.isSafeInteger(Number(text));
    return isInexact ? text : (readAmount(text.replace(FLAGS, ""), plan.mark)?.value ?? null);
  }
  if (!("order" in plan)) return text.toLowerCase() === "true";
  const moment = readMoment(text, plan.order);
  if (!moment) return null;
  return plan.type === "date" ? moment.slice(0, 10) : moment.length > 10 ? moment : `${moment}T00:00:00`;
}
