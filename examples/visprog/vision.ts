import { StepError } from "stepline/kit";
import type { Box, Image } from "./image.ts";
import type { Region } from "./region.ts";

/** The models that the steps see with. */
export interface Vision {
  /** The box of each such object, the surest first. */
  detect(image: Image, object: string, signal: AbortSignal): Promise<Box[]>;
  /** For each picture, a score for each label, in the labels' order. */
  classify(images: readonly Image[], labels: readonly string[], signal: AbortSignal): Promise<number[][]>;
  segment(image: Image, signal: AbortSignal): Promise<Region[]>;
}

export function required(vision: Vision | undefined, step: string): Vision {
  if (vision) return vision;
  throw new StepError(`${step} needs the local vision models. Run \`npm install\` in the VisProg pack's folder.`, {
    code: "missing_setting",
  });
}
