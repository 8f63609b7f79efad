import type { Image } from "./image.ts";
import type { Outline, Prompt } from "./outlines.ts";
import { lazyModel, onThreads, rawImage, runtime } from "./runtime.ts";

/** A mask's edge fades over this range of logits, so that it stretches to a large photo without steps. */
const EDGE = 1;
/** A pass takes over 3 GB, which ONNX Runtime would otherwise keep, and double. */
const FRUGAL = { enableCpuMemArena: false, enableMemPattern: false };

/** Segment Anything, which gives three outlines for each prompt: a whole, a part and a part of that. */
export function sam(
  name: string,
  threads: number | undefined,
): (image: Image, prompts: readonly Prompt[], signal: AbortSignal) => Promise<Outline[]> {
  const open = lazyModel(name, { ...FRUGAL, ...onThreads(threads) }, (options) =>
    Promise.all([runtime().SamModel.from_pretrained(name, options), runtime().AutoProcessor.from_pretrained(name)]),
  );
  return async (image, prompts, signal) => {
    const [model, processor] = await open();
    const input = await processor(await rawImage(image));
    // The picture lies at the top left of a square.
    const [[height, width]] = input.reshaped_input_sizes;
    const side = input.pixel_values.dims.at(-1) ?? 1;
    const embeddings = await model.get_image_embeddings(input);
    const outlines: Outline[] = [];
    for (const points of prompts) {
      signal.throwIfAborted();
      const at = Float32Array.from(
        points.flatMap(([x, y]) => [(x / image.width) * width, (y / image.height) * height]),
      );
      const input_points = new (runtime().Tensor)("float32", at, [1, 1, points.length, 2]);
      const { iou_scores: scores, pred_masks: logits } = await model({ ...embeddings, input_points });
      const cells = logits.dims.at(-1) ?? 1;
      const size = { width: Math.ceil((width / side) * cells), height: Math.ceil((height / side) * cells) };
      for (const [index, score] of scores.data.entries()) {
        const data = new Uint8ClampedArray(size.width * size.height).map((_, pixel) => {
          const logit = logits.data[(index * cells + Math.floor(pixel / size.width)) * cells + (pixel % size.width)];
          return 128 + ((logit ?? 0) / EDGE) * 128;
        });
        outlines.push({ score, mask: { data, ...size } });
      }
    }
    return outlines;
  };
}
