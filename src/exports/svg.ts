import { OptionsError } from "../runtime/errors.ts";
import type { ChartSpec } from "../runtime/results/chart-spec.ts";
import { chartView } from "./chart-view.ts";
import { creditsOf, type Exportable } from "./exportable.ts";

const WIDTH = 720;
/** XML has no way to write these. */
const UNWRITABLE = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

export async function chartSvg(chart: ChartSpec, credits: readonly string[] = []): Promise<string> {
  const view = chartView(chart, WIDTH, { credits });
  try {
    return (await view.toSVG()).replace(UNWRITABLE, " ");
  } finally {
    view.finalize();
  }
}

export async function writeSvg(result: Exportable): Promise<string> {
  if (!result.chart) throw new OptionsError("There is no chart to export. Ask for one, or add a CHART line.");
  const svg = await chartSvg(result.chart, creditsOf(result));
  return svg.replace("<svg ", '<svg style="background:#fff" color="#172425" ');
}
