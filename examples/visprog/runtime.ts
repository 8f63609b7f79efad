import { createRequire } from "node:module";
import { StepError } from "stepline/kit";
import { fitted, type Image } from "./image.ts";

interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

interface Sam {
  (input: object): Promise<{ iou_scores: Tensor; pred_masks: Tensor }>;
  get_image_embeddings(input: object): Promise<object>;
}

type SamProcessor = (image: object) => Promise<{ pixel_values: Tensor; reshaped_input_sizes: [[number, number]] }>;

/** The part of Transformers.js that is used. It is optional, so its own types may be absent. */
interface Runtime {
  RawImage: new (data: Uint8Array, width: number, height: number, channels: 3) => object;
  Tensor: new (type: "float32", data: Float32Array, dims: number[]) => Tensor;
  pipeline<Output>(task: string, model: string, options: object): Promise<(...input: unknown[]) => Promise<Output>>;
  SamModel: { from_pretrained(model: string, options: object): Promise<Sam> };
  AutoProcessor: { from_pretrained(model: string): Promise<SamProcessor> };
}

const RUNTIME = "@huggingface/transformers";
/** No model here looks at more. */
const SIDE = 1_024;

const load = createRequire(import.meta.url);

export const runtime = (): Runtime => load(RUNTIME);

export function hasRuntime(): boolean {
  try {
    return Boolean(load.resolve(RUNTIME));
  } catch {
    return false;
  }
}

export async function rawImage(image: Image): Promise<object> {
  const { data, info } = await fitted(image.pixels(), SIDE).raw().toBuffer({ resolveWithObject: true });
  return new (runtime().RawImage)(data, info.width, info.height, 3);
}

export const onThreads = (threads: number | undefined): object => (threads ? { intraOpNumThreads: threads } : {});

/** A model that is loaded, and downloaded if need be, on first use. A failed load is tried again. */
export function lazyModel<Model>(
  name: string,
  session_options: object,
  open: (options: object) => Promise<Model>,
): () => Promise<Model> {
  let loading: Promise<Model> | undefined;
  return () => {
    loading ??= open({ dtype: "fp32", session_options }).catch((error: Error) => {
      loading = undefined;
      throw new StepError(`The model ${name} could not be loaded: ${error.message}`, { code: "provider_failed" });
    });
    return loading;
  };
}
