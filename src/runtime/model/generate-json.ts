import { z } from "zod";
import { UnusableReply } from "../errors.ts";
import type { Message, Model } from "./model.ts";

export interface JsonRequest<T> {
  readonly messages: readonly Message[];
  readonly schema: z.ZodType<T>;
  /** A stricter schema for models that can be held to one, such as `schema` with bounds on lengths. */
  readonly decodeAs?: z.ZodType;
  readonly maxTokens: number;
  /** Called with the reply so far, without its reasoning. */
  readonly onText?: (textSoFar: string) => void;
}

/** What a reply says once its reasoning, which ends at `</think>` with or without an opening tag, is set aside. */
export function withoutReasoning(text: string): string {
  const afterTag = text.split("</think>").at(-1) ?? "";
  return afterTag.trimStart().startsWith("<think>") ? "" : afterTag;
}

/**
 * Asks for a JSON object and checks it, with one more try. A reply that was cut off never counts.
 *
 * @example
 * const { spicy } = await generateJson(context.model, {
 *   messages: [{ role: "user", content: "Is mapo tofu spicy? Reply as JSON." }],
 *   schema: z.object({ spicy: z.boolean() }),
 *   maxTokens: 20,
 * });
 */
export async function generateJson<T>(model: Model, request: JsonRequest<T>): Promise<T> {
  const { $schema: _dialect, ...jsonSchema } = z.toJSONSchema(request.decodeAs ?? request.schema);
  let { messages, maxTokens } = request;
  const { onText } = request;
  let fault = "";
  for (let tries = 0; tries < 2; tries++) {
    const reply = await model.generate({
      messages,
      jsonSchema,
      maxTokens,
      ...(onText && { onText: (text: string) => onText(withoutReasoning(text)) }),
    });
    if (reply.truncated) {
      fault = "it was cut off";
      maxTokens *= 2;
      continue;
    }
    const parsed = request.schema.safeParse(objectIn(withoutReasoning(reply.text)));
    if (parsed.success) return parsed.data;
    fault = "it was not the JSON asked for";
    const retry = `Reply with only a JSON object that fits this schema: ${JSON.stringify(jsonSchema)}`;
    messages = [...messages, { role: "assistant", content: reply.text }, { role: "user", content: retry }];
  }
  throw new UnusableReply(`The reply of the model ${model.name} could not be used: ${fault}.`);
}

/** Models that take no schema wrap their JSON in prose or a fence. */
function objectIn(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
}
