import { logger, None, parse, View, type ViewOptions } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { type ChartSpec, chartTitle } from "../runtime/results/chart-spec.ts";

const HEIGHT = 240;
const BAR_STEP = 22;
const TICK_SPACING = 90;
const MOST_CREDITS = 20;
const FOOTNOTE = { orient: "bottom", anchor: "start", fontSize: 10, fontWeight: 400, color: "currentColor" };
const ACCENT = "#1a948b";
const LABELS = { labelColor: "currentColor", titleColor: "currentColor", labelFontSize: 12, titleFontSize: 12 };
const RULES = { gridColor: "#8883", domainColor: "#8888", tickColor: "#8888" };

/** Text takes the colour of the page around it, so that one drawing serves a light theme and a dark one. */
const CONFIG: Config = {
  background: "transparent",
  font: "system-ui, sans-serif",
  view: { stroke: null },
  mark: { color: ACCENT },
  point: { filled: true, size: 40 },
  axis: { ...LABELS, ...RULES, labelLimit: 160, titlePadding: 8 },
  axisX: { labelAngle: 0, labelOverlap: true, labelSeparation: 8 },
  axisTemporal: { grid: false },
  legend: { ...LABELS, orient: "top", columns: 4 },
};

const TIME_FORMATS = {
  utcyearmonth: "%Y-%m",
  utcyearmonthdate: "%Y-%m-%d",
  utcyearmonthdatehoursminutesseconds: "%Y-%m-%d %H:%M",
};

/** With more ticks than times, ticks would fall between months, and repeat their labels. */
function timeAxis({ data, encoding: { x } }: ChartSpec, width: number): object {
  const { timeUnit, ...rest } = x;
  if (!timeUnit) return x;
  const gaps = new Set(data.values.map((point) => point.x)).size - 1;
  const tickCount = Math.max(1, Math.min(gaps, Math.floor(width / TICK_SPACING)));
  return { ...rest, scale: { type: "utc" }, axis: { format: TIME_FORMATS[timeUnit], tickCount } };
}

interface Setting {
  readonly container?: ViewOptions["container"];
  /** Sources to name under the chart. */
  readonly credits?: readonly string[];
}

/** A chart, `width` pixels wide, for a page's element or for `toSVG`. It evaluates no code, so a strict CSP allows it. */
export function chartView(chart: ChartSpec, width: number, { container, credits = [] }: Setting): View {
  const { x, y, color } = chart.encoding;
  const tooltip = [x, y, ...(color ? [color] : [])].map(({ field, type, title, timeUnit, axis }) => ({
    field,
    type,
    title: title ?? " ",
    ...(timeUnit && { timeUnit, format: TIME_FORMATS[timeUnit] }),
    ...(type === "quantitative" && { format: axis?.format ?? ",.12~r" }),
  }));
  const isSideways = y.type !== "quantitative";
  const sized = {
    ...chart,
    encoding: { ...chart.encoding, x: timeAxis(chart, width), tooltip },
    ...(credits.length > 0 && { title: { text: credits.slice(0, MOST_CREDITS).map(chartTitle), ...FOOTNOTE } }),
    width,
    height: isSideways ? { step: chart.encoding.yOffset ? BAR_STEP / 2 : BAR_STEP } : HEIGHT,
    autosize: { type: "fit-x", contains: "padding" },
  };
  const { spec } = compile(sized as unknown as TopLevelSpec, { config: CONFIG, logger: logger(None) });
  const renderer = container ? "svg" : "none";
  return new View(parse(spec, undefined, { ast: true }), { expr: expressionInterpreter, renderer, container });
}
