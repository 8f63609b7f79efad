import { messages } from "../../messages/index.ts";
import { StepError } from "../errors.ts";
import type { CallContext } from "../steps/context.ts";
import type { Cell, Column, Table } from "../values/table.ts";
import {
  type ChartChannel,
  type ChartKind,
  type ChartOptions,
  type ChartPoint,
  type ChartSpec,
  chartTitle,
  LONGEST_LABEL,
  MOST_BARS,
  MOST_POINTS,
  MOST_SERIES,
  VEGA_LITE_SCHEMA,
} from "./chart-spec.ts";

const ISO_TIME = /^(\d{4}-(?:0[1-9]|1[0-2]))(?:-(\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?[\d.]*(Z|[+-][\d:]+)?)?)?$/;
const NAMED_PERIOD = /^(FY ?)?\d{4}(年度?|[-/ ]?[QH][1-4]|-?W\d\d|[/年]\d\d?月?)?$|^[QH][1-4][- ]\d{4}$/i;
const PERIOD = /(^|_)(year|yr|fy|quarter|month|week|hour)$|^(年|年度|西暦|月|週|時|四半期)$/;
/** A line with more points than this has no dots. */
const MOST_DOTS = 60;

type Reader = Pick<CallContext, "language" | "timezone" | "warn">;

export const isFigure = ({ type }: Column): boolean => type === "integer" || type === "number";

/** Whether a column holds points in `time`, or named or numbered `periods` such as years and quarters. */
export function timeKindOf(column: Column, cells: readonly Cell[]): "time" | "periods" | undefined {
  if (isFigure(column)) return PERIOD.test(column.handle) ? "periods" : undefined;
  const all = (pattern: RegExp): boolean => cells.every((cell) => cell === null || pattern.test(String(cell)));
  if (all(ISO_TIME)) return "time";
  const areCodes = all(/^\d{4}$/) && !PERIOD.test(column.handle);
  return all(NAMED_PERIOD) && !areCodes ? "periods" : undefined;
}

/** The time on the reader's clock, written as UTC so that it is drawn alike in every zone. */
function clockTime(text: string, clock: Intl.DateTimeFormat): string {
  const [, month, day = "01", time = "00:00", seconds = ":00", offset] = ISO_TIME.exec(text) ?? [];
  const instant = offset ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(instant)) return `${month}-${day}T${time}${seconds}Z`;
  return `${clock.format(instant).replace(" ", "T")}Z`;
}

function timeUnitOf(points: readonly ChartPoint[]): ChartChannel["timeUnit"] {
  const allEnd = (ending: string): boolean => points.every(({ x }) => String(x).endsWith(ending));
  if (allEnd("-01T00:00:00Z")) return "utcyearmonth";
  return allEnd("T00:00:00Z") ? "utcyearmonthdate" : "utcyearmonthdatehoursminutesseconds";
}

/** A bar's label for a month or a day, which SQL gives as its first moment. */
function periodLabels(points: readonly ChartPoint[]): ChartPoint[] {
  const unit = timeUnitOf(points);
  const length = unit === "utcyearmonth" ? 7 : unit === "utcyearmonthdate" ? 10 : 16;
  return points.map((point) => ({ ...point, x: String(point.x).slice(0, length).replace("T", " ") }));
}

const labelOf = (cell: Cell | undefined): string => String(cell ?? "–").slice(0, LONGEST_LABEL);

/** The specification for a table's chart, or nothing when there is no figure to draw. */
export async function chartOf(table: Table, options: ChartOptions, reader: Reader): Promise<ChartSpec | undefined> {
  const columnOf = (name: string): Column => table.columns[table.require(name)] as Column;
  const [x, measures] = [columnOf(options.x), options.y.map(columnOf)];
  const color = options.color ? columnOf(options.color) : undefined;
  const wanted = [x, color ?? x, ...measures].map((column) => table.columns.indexOf(column));
  const rows = await table.rows({ limit: Math.floor(MOST_POINTS / measures.length), columns: wanted });
  const isFilled = (index: number): boolean => rows.some((row) => row[index + 2] !== null);
  const text = measures.find((column, index) => !isFigure(column) && isFilled(index));
  if (text) throw new StepError(`\`y\` takes numbers, and \`${text.handle}\` has none.`, { code: "invalid_argument" });
  if (!measures.some((_, index) => isFilled(index))) return undefined;

  const keys = rows.map(([key]) => key ?? null);
  const time = timeKindOf(x, keys);
  const asked = options.kind ?? (time && rows.length > 2 ? "line" : isFigure(x) && !time ? "scatter" : "bar");
  const isNumeric = isFigure(x) && asked !== "bar";
  const clock = new Intl.DateTimeFormat("sv", { timeZone: reader.timezone, dateStyle: "short", timeStyle: "medium" });
  const hasSeries = measures.length > 1 || (color !== undefined && color !== x);
  const all = rows.flatMap(([key = null, group, ...figures]) => {
    if (key === null && (time === "time" || isNumeric)) return [];
    const at = time === "time" ? clockTime(String(key), clock) : isNumeric ? Number(key) : labelOf(key);
    return figures.map((figure, index): ChartPoint => {
      const names = [...(color ? [labelOf(group)] : []), ...(measures.length > 1 ? [measures[index]?.header] : [])];
      const y = figure !== null && Number.isFinite(Number(figure)) ? Number(figure) : null;
      return { x: at, y, ...(names.length > 0 && { series: labelOf(names.join(" · ")) }) };
    });
  });

  const points = fitting(all, asked === "bar" || !(isNumeric || time === "time"));
  const shown = Math.floor(points.length / measures.length);
  if (shown < table.rowCount) {
    const cut = messages(reader.language).chart.partOf(shown, table.rowCount);
    reader.warn("chart_truncated", cut, { text: cut });
  }
  const repeats = asked !== "scatter" && new Set(points.map(({ x, series }) => `${x}\n${series}`)).size < points.length;
  if (repeats) {
    const advice = `Several rows have the same \`${x.handle}\`. Group them first, or tell them apart with \`color\`.`;
    reader.warn("chart_repeats", advice, { choices: [] });
  }
  const kind: ChartKind = repeats && asked === "line" ? "scatter" : asked;

  const measured = chartTitle(measures.map(({ header }) => header).join(", "));
  const along: ChartChannel = { field: "x", title: chartTitle(x.header), ...keyScale(kind, time, isNumeric, points) };
  const across: ChartChannel = {
    field: "y",
    type: "quantitative",
    title: measured,
    ...(kind === "scatter" && { scale: { zero: false } }),
  };
  const series: ChartChannel = { field: "series", type: "nominal", sort: null, title: null };
  // Names are read more easily beside bars than under them.
  const isSideways = kind === "bar" && !time && !isFigure(x);
  const sharesKeys = hasSeries && new Set(points.map(({ x }) => x)).size < points.length;
  return {
    $schema: VEGA_LITE_SCHEMA,
    description: chartTitle(messages(reader.language).chart.description(measured, x.header)),
    data: { values: kind === "bar" && time === "time" ? periodLabels(points) : points },
    mark: {
      type: kind === "scatter" ? "point" : kind,
      ...(kind === "line" && { point: points.length <= MOST_DOTS }),
      tooltip: true,
    },
    encoding: {
      ...(isSideways ? { x: across, y: along } : { x: along, y: across }),
      ...((hasSeries || color) && { color: { ...series, title: color ? chartTitle(color.header) : null } }),
      ...(kind === "bar" && sharesKeys && { [isSideways ? "yOffset" : "xOffset"]: series }),
    },
  };
}

/** The points of as many series, and as many named keys, as a reader can tell apart. */
function fitting(points: readonly ChartPoint[], hasNamedKeys: boolean): readonly ChartPoint[] {
  const series = new Set([...new Set(points.map((point) => point.series))].slice(0, MOST_SERIES));
  const kept = points.filter((point) => series.has(point.series));
  const keys = new Set([...new Set(kept.map(({ x }) => x))].slice(0, MOST_BARS));
  return hasNamedKeys ? kept.filter(({ x }) => keys.has(x)) : kept;
}

function keyScale(
  kind: ChartKind,
  time: ReturnType<typeof timeKindOf>,
  isNumeric: boolean,
  points: readonly ChartPoint[],
): Omit<ChartChannel, "field" | "title"> {
  if (time === "time" && kind !== "bar") return { type: "temporal", timeUnit: timeUnitOf(points) };
  if (isNumeric)
    return { type: "quantitative", scale: { zero: false }, ...(time && { axis: { format: "d", tickMinStep: 1 } }) };
  // ISO times sort as text. Other labels keep the table's order.
  return time === "time" ? { type: "ordinal" } : { type: time ? "ordinal" : "nominal", sort: null };
}
