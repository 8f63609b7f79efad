import { z } from "zod";
import type { ModelReply, ModelRequest } from "../../runtime/model/model.ts";
import { expectShape } from "../http.ts";
import { ServiceError } from "../service.ts";

const MAX_REPLY_CHARACTERS = 200_000;
/** The reasons by which servers say that they stopped before the model did. */
const BROKEN_OFF = /^(error|abort(ed)?|cancell?ed|insufficient_system_resource)$/i;

const text = z.string().nullish();
const count = z.number().nullish();
const deltaSchema = z.object({
  content: z.union([text, z.array(z.object({ type: text, text }))]),
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: z.array(z.object({ index: count, custom: z.object({ input: text }).nullish() })).nullish(),
});
const chunkSchema = z.object({
  choices: z.array(z.object({ finish_reason: text, delta: deltaSchema.partial().nullish() })).nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
    })
    .nullish(),
});

export interface StreamedReply extends ModelReply {
  /** Whether the model was seen to think. */
  readonly reasoned: boolean;
}

/** Reads a streamed Chat Completions reply to its end. */
export async function readChatStream(
  stream: AsyncIterable<unknown>,
  onText: ModelRequest["onText"],
): Promise<StreamedReply> {
  const calls = new Map<number, string>();
  let [content, reply, refusal] = ["", "", ""];
  let reasoned = false;
  let finish: string | undefined;
  let usage: ModelReply["usage"];
  for await (const data of stream) {
    const chunk = expectShape(chunkSchema, data);
    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    finish = finish_reason || finish;
    refusal += delta?.refusal ?? "";
    reasoned ||= Boolean(delta?.reasoning || delta?.reasoning_content);
    if (chunk.usage) {
      reasoned ||= Boolean(chunk.usage.completion_tokens_details?.reasoning_tokens);
      usage = {
        inputTokens: chunk.usage.prompt_tokens ?? 0,
        outputTokens: chunk.usage.completion_tokens ?? 0,
        cachedTokens: chunk.usage.prompt_tokens_details?.cached_tokens ?? undefined,
      };
    }
    const parts = Array.isArray(delta?.content) ? delta.content : [{ type: "text", text: delta?.content }];
    for (const part of parts) {
      if (part.type === "thinking") reasoned = true;
      else content += part.text ?? "";
    }
    for (const { index, custom } of delta?.tool_calls ?? []) {
      if (custom?.input) calls.set(index ?? 0, (calls.get(index ?? 0) ?? "") + custom.input);
    }
    const soFar = calls.size === 0 ? content : textOfCalls([...calls.values()]);
    if (Math.max(soFar.length, content.length) > MAX_REPLY_CHARACTERS)
      return { text: soFar, truncated: true, reasoned: false };
    if (soFar === reply) continue;
    reply = soFar;
    onText?.(reply);
  }
  // A dropped connection can look like the end of a stream, and half a program like a whole one.
  if (!finish) throw new ServiceError("the reply ended before it was complete", { retryable: true });
  if (refusal || finish === "content_filter") throw new ServiceError(`it declined to answer. ${refusal}`.trim());
  if (BROKEN_OFF.test(finish))
    throw new ServiceError(`the server broke off its reply (${finish})`, { retryable: true });
  return { text: reply, truncated: finish === "length", usage, reasoned: reasoned || reply.includes("<think>") };
}

/** A second call may continue the first or replace it, just as a second fenced block may. */
function textOfCalls(inputs: readonly string[]): string {
  return inputs.length === 1 ? inputs.join("") : `\`\`\`\n${inputs.join("\n```\n```\n")}`;
}
