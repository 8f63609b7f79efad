import type { AiSdkModel } from "../providers/model/ai-sdk-model.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Model } from "../runtime/model/model.ts";

const AI_SDK_VERSIONS = ["v2", "v3", "v4"];

/** The caller's model, which stays the caller's to close. */
export async function adoptModel(given: Model | AiSdkModel): Promise<Model> {
  const { generate, doStream, specificationVersion } = Object(given);
  if (typeof generate === "function") return given as Model;
  if (typeof doStream !== "function") {
    throw new OptionsError(
      'model: must have a `generate` function, or be an AI SDK model such as openai("gpt-6.1-terra")',
    );
  }
  if (!AI_SDK_VERSIONS.includes(specificationVersion)) {
    throw new OptionsError(
      `model: follows ${specificationVersion} of the AI SDK's specification. Use a provider for AI SDK 5, 6 or 7.`,
    );
  }
  return new (await import("../providers/model/ai-sdk-model.ts")).AiSdkAdapter(given as AiSdkModel);
}
