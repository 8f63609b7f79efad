export const CHART_KINDS = ["bar", "line", "scatter"] as const;
export type ChartKind = (typeof CHART_KINDS)[number];

export const VEGA_LITE_SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json";
export const MOST_POINTS = 5_000;
export const MOST_BARS = 120;
export const MOST_SERIES = 20;
export const LONGEST_LABEL = 120;

/** What to draw of a table. Columns are named by handle or header. */
export interface ChartOptions {
  readonly x: string;
  /** Each column is a series. */
  readonly y: readonly string[];
  readonly kind?: ChartKind;
  readonly color?: string;
}

export interface ChartPoint {
  readonly x: string | number;
  readonly y: number | null;
  readonly series?: string;
}

export interface ChartChannel {
  readonly field: keyof ChartPoint;
  readonly type: "nominal" | "ordinal" | "quantitative" | "temporal";
  readonly title: string | null;
  /** Keeps the table's order. */
  readonly sort?: null;
  readonly timeUnit?: "utcyearmonth" | "utcyearmonthdate" | "utcyearmonthdatehoursminutesseconds";
  readonly scale?: { readonly zero: boolean };
  readonly axis?: { readonly format: "d"; readonly tickMinStep: 1 };
}

/** A Vega-Lite specification that holds its own data, and has no size or theme. */
export interface ChartSpec {
  readonly $schema: string;
  readonly description: string;
  readonly data: { readonly values: readonly ChartPoint[] };
  readonly mark: { readonly type: "bar" | "line" | "point"; readonly point?: boolean; readonly tooltip: boolean };
  readonly encoding: {
    readonly x: ChartChannel;
    readonly y: ChartChannel;
    readonly color?: ChartChannel;
    readonly xOffset?: ChartChannel;
    readonly yOffset?: ChartChannel;
  };
}

/** Vega-Lite writes titles into expressions without escaping backslashes or line breaks. */
export function chartTitle(text: string): string {
  return text
    .replaceAll("\\", "＼")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .slice(0, LONGEST_LABEL);
}
