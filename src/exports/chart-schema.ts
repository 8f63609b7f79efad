import { z } from "zod";
import {
  type ChartSpec,
  chartTitle,
  LONGEST_LABEL,
  MOST_BARS,
  MOST_POINTS,
  MOST_SERIES,
  VEGA_LITE_SCHEMA,
} from "../runtime/results/chart-spec.ts";

const label = z.string().max(LONGEST_LABEL);
const title = label.refine((text) => text === chartTitle(text), "Expected one line without backslashes.");

const channel = z.strictObject({
  field: z.enum(["x", "y", "series"]),
  type: z.enum(["nominal", "ordinal", "quantitative", "temporal"]),
  title: title.nullable(),
  sort: z.null().optional(),
  timeUnit: z.enum(["utcyearmonth", "utcyearmonthdate", "utcyearmonthdatehoursminutesseconds"]).optional(),
  scale: z.strictObject({ zero: z.boolean() }).optional(),
  axis: z.strictObject({ format: z.literal("d"), tickMinStep: z.literal(1) }).optional(),
});

/** Only the part of Vega-Lite that Stepline writes. It has no URL, expression, transform or size for a client to set. */
const shape = z.strictObject({
  $schema: z.literal(VEGA_LITE_SCHEMA),
  description: title,
  data: z.strictObject({
    values: z
      .array(z.strictObject({ x: z.union([label, z.number()]), y: z.number().nullable(), series: label.optional() }))
      .max(MOST_POINTS)
      .refine((points) => new Set(points.map(({ series }) => series)).size <= MOST_SERIES, "Too many series."),
  }),
  mark: z.strictObject({ type: z.enum(["bar", "line", "point"]), point: z.boolean().optional(), tooltip: z.boolean() }),
  encoding: z.strictObject({
    x: channel,
    y: channel,
    color: channel.optional(),
    xOffset: channel.optional(),
    yOffset: channel.optional(),
  }),
});

/** A name on an axis or in a legend costs far more to lay out than a point does. */
function hasFewNames({ data, encoding }: ChartSpec): boolean {
  return Object.entries(encoding).every(([name, { field, type }]) => {
    const isContinuous = (name === "x" || name === "y") && (type === "quantitative" || type === "temporal");
    return isContinuous || new Set(data.values.map((point) => point[field])).size <= MOST_BARS;
  });
}

export const chartSchema: z.ZodType<ChartSpec> = shape.refine(hasFewNames, `Expected at most ${MOST_BARS} names.`);
