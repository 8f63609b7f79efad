import { z } from "zod";
import {
  type ChartSpec,
  chartTitle,
  LONGEST_LABEL,
  MOST_POINTS,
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
export const chartSchema: z.ZodType<ChartSpec> = z.strictObject({
  $schema: z.literal(VEGA_LITE_SCHEMA),
  description: title,
  data: z.strictObject({
    values: z
      .array(z.strictObject({ x: z.union([label, z.number()]), y: z.number().nullable(), series: label.optional() }))
      .max(MOST_POINTS),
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
