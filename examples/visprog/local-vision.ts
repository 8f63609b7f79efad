import { setTimeout as sleep } from "node:timers/promises";
import type { Box, Image } from "./image.ts";
import { outlined, promptsFor, THINGS } from "./outlines.ts";
import { overlap, Region, scaled } from "./region.ts";
import { lazyModel, onThreads, rawImage, runtime } from "./runtime.ts";
import { sam } from "./sam.ts";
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
  readonly score: number;
  readonly box: { readonly xmin: number; readonly ymin: number; readonly xmax: number; readonly ymax: number };
}

/** VisProg's own settings for OWL-ViT. */
const LEAST_SCORE = 0.1;
const MOST_OVERLAP = 0.5;
/** Long enough for a program's parallel lines to join one pass of the detector. */
const GATHER_MS = 20;
/** `SEG` asks for many things at once, so it takes only the surer ones, and at most so many. */
const LEAST_THING_SCORE = 0.15;
const MOST_THINGS = 20;

/** Non-maximum suppression, over regions that come surest first. */
function distinct(regions: readonly Region[]): Region[] {
  const kept: Region[] = [];
  for (const one of regions) if (kept.every(({ box }) => overlap(one.box, box) <= MOST_OVERLAP)) kept.push(one);
  return kept;
}

function lazyPipeline<Output>(task: string, model: string, threads?: number): (...input: unknown[]) => Promise<Output> {
  const open = lazyModel(model, onThreads(threads), (options) => runtime().pipeline<Output>(task, model, options));
  return async (...input) => (await open())(...input);
}

/** Detection, classification and segmentation on this machine, through Transformers.js and ONNX Runtime. */
export function localVision({
  detector = "Xenova/owlvit-base-patch32",
  classifier = "Xenova/siglip-base-patch16-224",
  segmenter = "Xenova/sam-vit-base",
  threads,
}: LocalModels = {}): Vision {
  const detect = lazyPipeline<Detection[]>("zero-shot-object-detection", detector, threads);
  const classify = lazyPipeline<{ label: string; score: number }[][]>(
    "zero-shot-image-classification",
    classifier,
    threads,
  );
  const segment = sam(segmenter, threads);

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

  async function find(image: Image, objects: readonly string[], least: number, signal: AbortSignal): Promise<Region[]> {
    const names = new Map(objects.map((object) => [`a photo of ${object}`, object]));
    const { asked, found } = waiting.get(image) ?? passFor(image);
    for (const prompt of names.keys()) asked.push({ prompt, signal });
    const regions = (await found)
      .filter(({ label, score }) => names.has(label) && score >= least)
      .map(({ label, box: { xmin, ymin, xmax, ymax } }) => {
        const inside: Box = [Math.max(xmin, 0), Math.max(ymin, 0), Math.min(xmax, 1), Math.min(ymax, 1)];
        return new Region(scaled(inside, image.width, image.height), names.get(label));
      });
    signal.throwIfAborted();
    return distinct(regions);
  }

  return {
    detect: async (image, object, signal) => (await find(image, [object], LEAST_SCORE, signal)).map(({ box }) => box),
    classify: (images, labels, signal) =>
      inTurn(async () => {
        signal.throwIfAborted();
        const ranked = await classify(await Promise.all(images.map(rawImage)), labels);
        return ranked.map((scores) => labels.map((label) => scores.find((one) => one.label === label)?.score ?? 0));
      }),
    async segment(image, signal) {
      const things = (await find(image, THINGS, LEAST_THING_SCORE, signal)).slice(0, MOST_THINGS);
      return inTurn(async () => {
        signal.throwIfAborted();
        return outlined(things, await segment(image, promptsFor(things, image), signal), image);
      });
    },
  };
}
