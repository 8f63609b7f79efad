import type { Step } from "stepline/kit";
import { count } from "./count.ts";
import { cropSteps } from "./cropping.ts";
import { editingSteps } from "./editing.ts";
import { type Editor, openAiEditor } from "./image-editor.ts";
import { localVision } from "./local-vision.ts";
import { locStep, vqa } from "./looking.ts";
import { photoPlace } from "./photo-place.ts";
import { hasRuntime } from "./runtime.ts";
import { taggingSteps } from "./tagging.ts";
import type { Vision } from "./vision.ts";

export { Image } from "./image.ts";
export { localVision, openAiEditor };

/** The pack's steps. Without `vision`, `LOC` and `FACEDET` ask the engine's chat model. */
export function createVisprog({ vision, editor }: { vision?: Vision; editor?: Editor } = {}): Step[] {
  return [
    vqa,
    locStep(vision),
    ...cropSteps,
    count,
    photoPlace,
    ...taggingSteps(vision),
    ...editingSteps(vision, editor),
  ];
}

const setting = (name: string): string | undefined => process.env[name] || undefined;
const model = setting("VISPROG_EDITOR");

/** The steps as the environment sets them up, on local models if their runtime is installed. */
export const visprog = createVisprog({
  vision: hasRuntime()
    ? localVision({
        detector: setting("VISPROG_DETECTOR"),
        classifier: setting("VISPROG_CLASSIFIER"),
        segmenter: setting("VISPROG_SEGMENTER"),
        threads: Number(setting("VISPROG_THREADS")) || undefined,
      })
    : undefined,
  editor: model
    ? openAiEditor({ model, apiKey: setting("OPENAI_API_KEY"), baseUrl: setting("OPENAI_BASE_URL") })
    : undefined,
});
