import { randomUUID } from "node:crypto";
import sharp from "sharp";
import { type CallContext, fetchJson, Service, ServiceError, StepError, z } from "stepline/kit";
import { fitted, Image } from "./image.ts";
import { coverage, type Region } from "./region.ts";

/** Repaints the regions, and gives a picture of the same size. */
export type Editor = (image: Image, objects: readonly Region[], prompt: string, context: CallContext) => Promise<Image>;

export interface EditorSettings {
  readonly model: string;
  readonly apiKey?: string;
  readonly baseUrl?: string;
}

const SIDE = 1_536;
const reply = z.object({ data: z.tuple([z.object({ b64_json: z.string() })]) });

export const missingEditor: Editor = () => {
  throw new StepError("REPLACE needs an image-editing model. Set VISPROG_EDITOR, such as to gpt-image-2.", {
    code: "missing_setting",
  });
};

/** OpenAI's `POST /images/edits`, or a server that copies it. */
export function openAiEditor({ model, apiKey, baseUrl = "https://api.openai.com/v1" }: EditorSettings): Editor {
  // Each try is paid for, so there is only one.
  const service = new Service({
    name: "Image editing",
    secrets: apiKey ? [apiKey] : [],
    timeoutMs: 180_000,
    retries: 0,
  });
  const url = `${baseUrl.replace(/\/$/, "")}/images/edits`;
  const headers: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  const png = (bytes: Buffer): Blob => new Blob([new Uint8Array(bytes)], { type: "image/png" });

  return async (image, objects, prompt, context) => {
    const { data, info } = await fitted(image.pixels(), SIDE).png().toBuffer({ resolveWithObject: true });
    const size = { width: info.width, height: info.height };
    // The service repaints where the mask is transparent.
    const alpha = (await coverage(objects, image, size)).map((value) => (value < 128 ? 255 : 0));
    const mask = sharp({ create: { ...size, channels: 3, background: "black" } }).joinChannel(Buffer.from(alpha), {
      raw: { ...size, channels: 1 },
    });
    const body = new FormData();
    body.set("model", model);
    body.set("prompt", `Fill the masked area with: ${prompt}. Keep the framing and everything else as it is.`);
    body.set("image", png(data), "image.png");
    body.set("mask", png(await mask.png().toBuffer()), "mask.png");
    const painted = await service.call(randomUUID(), context, async (signal) => {
      const { data } = await fetchJson(url, { method: "POST", headers, body, signal }, reply);
      return Image.open(Buffer.from(data[0].b64_json, "base64")).catch(() => {
        throw new ServiceError("the reply is not an image");
      });
    });
    return painted.edit((pixels) => pixels.resize(image.width, image.height, { fit: "fill" }));
  };
}
