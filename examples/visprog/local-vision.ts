import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { StepError } from "stepline/kit";
import { type Box, fitted, type Image } from "./image.ts";
import { boundsOf, type Mask, Region, scaled } from "./region.ts";
import type { Vision } from "./vision.ts";

/** Each model is a name on the Hugging Face hub, or the absolute path of a folder. */
export interface LocalModels {
  readonly detector?: string;
  readonly classifier?: string;
  readonly segmenter?: string;
  /** By default, one for each core. */
  readonly threads?: number;
}

interface Detection {
  readonly label: string;
  readonly box: { readonly xmin: number; readonly ymin: number; readonly xmax: number; readonly ymax: number };
}

/** The part of Transformers.js that is used. It is optional, so its own types may be absent. */
interface Runtime {
  RawImage: new (data: Uint8Array, width: number, height: number, channels: 3) => object;
  pipeline(task: string, model: string, options: object): Promise<(...input: unknown[]) => Promise<unknown>>;
}

const RUNTIME = "@huggingface/transformers";
/** No model here looks at more. */
const SIDE = 1_024;
/** VisProg's own settings for OWL-ViT. */
const LEAST_SCORE = 0.1;
const MOST_OVERLAP = 0.5;
/** Long enough for a program's parallel lines to join one pass of the detector. */
const GATHER_MS = 20;

const load = createRequire(import.meta.url);

export function hasRuntime(): boolean {
  try {
    return Boolean(load.resolve(RUNTIME));
  } catch {
    return false;
  }
}

/** Intersection over union. */
export function overlap(a: Box, b: Box): number {
  const area = ([left, top, right, bottom]: Box): number => Math.max(0, right - left) * Math.max(0, bottom - top);
  const shared = area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
  return shared / (area(a) + area(b) - shared || 1);
}

/** Non-maximum suppression, over boxes that come surest first. */
function distinct(boxes: readonly Box[]): Box[] {
  const kept: Box[] = [];
  for (const box of boxes) if (kept.every((other) => overlap(box, other) <= MOST_OVERLAP)) kept.push(box);
  return kept;
}

async function rawImage(image: Image): Promise<object> {
  const { data, info } = await fitted(image.pixels(), SIDE).raw().toBuffer({ resolveWithObject: true });
  return new (load(RUNTIME) as Runtime).RawImage(data, info.width, info.height, 3);
}

/** A model that is loaded, and downloaded if need be, on first use. A failed load is tried again. */
function lazyPipeline<Output>(task: string, model: string, threads?: number): (...input: unknown[]) => Promise<Output> {
  let loading: ReturnType<Runtime["pipeline"]> | undefined;
  const options = { dtype: "fp32", session_options: threads ? { intraOpNumThreads: threads } : {} };
  return async (...input) => {
    loading ??= (load(RUNTIME) as Runtime).pipeline(task, model, options).catch((error: Error) => {
      loading = undefined;
      throw new StepError(`The model ${model} could not be loaded: ${error.message}`, { code: "provider_failed" });
    });
    return (await (
      await loading
    )(...input)) as Output;
  };
}

/** Detection, classification and segmentation on this machine, through Transformers.js and ONNX Runtime. */
export function localVision({
  detector = "Xenova/owlvit-base-patch32",
  classifier = "Xenova/siglip-base-patch16-224",
  segmenter = "Xenova/detr-resnet-50-panoptic",
  threads,
}: LocalModels = {}): Vision {
  const detect = lazyPipeline<Detection[]>("zero-shot-object-detection", detector, threads);
  const classify = lazyPipeline<{ label: string; score: number }[][]>(
    "zero-shot-image-classification",
    classifier,
    threads,
  );
  const segment = lazyPipeline<{ label: string | null; mask: Mask }[]>("image-segmentation", segmenter, threads);

  // One pass at a time bounds the memory, and a caller who has left by its turn costs nothing.
  let queue: Promise<unknown> = Promise.resolve();
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = queue.then(work);
    queue = done.catch(() => {});
    return done;
  }

  // Nearly all of a detection's cost is the picture's, so the objects that wait for one picture share a pass.
  type Asked = { readonly prompt: string; readonly signal: AbortSignal }[];
  const waiting = new Map<Image, { asked: Asked; found: Promise<Detection[]> }>();
  function passFor(image: Image): { asked: Asked; found: Promise<Detection[]> } {
    const asked: Asked = [];
    const found = inTurn(async () => {
      await sleep(GATHER_MS);
      waiting.delete(image);
      const prompts = new Set(asked.filter(({ signal }) => !signal.aborted).map(({ prompt }) => prompt));
      if (prompts.size === 0) return [];
      return detect(await rawImage(image), [...prompts], { threshold: LEAST_SCORE, percentage: true });
    });
    waiting.set(image, { asked, found });
    return { asked, found };
  }

  return {
    async detect(image, object, signal) {
      const prompt = `a photo of ${object}`;
      const { asked, found } = waiting.get(image) ?? passFor(image);
      asked.push({ prompt, signal });
      const boxes = (await found)
        .filter(({ label }) => label === prompt)
        .map(({ box: { xmin, ymin, xmax, ymax } }): Box => {
          const inside: Box = [Math.max(xmin, 0), Math.max(ymin, 0), Math.min(xmax, 1), Math.min(ymax, 1)];
          return scaled(inside, image.width, image.height);
        });
      signal.throwIfAborted();
      return distinct(boxes);
    },
    classify: (images, labels, signal) =>
      inTurn(async () => {
        signal.throwIfAborted();
        const ranked = await classify(await Promise.all(images.map(rawImage)), labels);
        return ranked.map((scores) => labels.map((label) => scores.find((one) => one.label === label)?.score ?? 0));
      }),
    segment: (image, signal) =>
      inTurn(async () => {
        signal.throwIfAborted();
        return (await segment(await rawImage(image))).flatMap(({ label, mask }) => {
          const box = boundsOf(mask, image);
          return box ? new Region(box, label, mask) : [];
        });
      }),
  };
}
