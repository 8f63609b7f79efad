import { buildRegion } from "../providers/region/build.ts";
import { contentsText } from "./probe-region.ts";
import { interruption, ProgressBar, print, printError } from "./terminal.ts";

export async function build(folder: string, { osm, gtfs }: { osm?: string; gtfs?: readonly string[] }): Promise<void> {
  const bar = new ProgressBar();
  const onProgress = (share: number, doing: string): void => bar.update(share, 1, doing);
  const { warnings, ...contents } = await buildRegion(folder, {
    osm,
    gtfs,
    signal: interruption(),
    onProgress,
  }).finally(() => bar.clear());
  for (const warning of warnings) printError(`Warning: ${warning}`);
  print(`Built ${folder}: ${contentsText(contents)}.\nTry it with: stepline serve --region ${folder}`);
}
