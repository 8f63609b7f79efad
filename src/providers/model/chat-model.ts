import type OpenAI from "openai";
import { z } from "zod";
import type { Message, Model, ModelReply, ModelRequest } from "../../runtime/model/model.ts";
import { expectShape } from "../http.ts";
import { ServiceError } from "../service.ts";
import { ChatParameters } from "./chat-parameters.ts";
import { type GrammarMode, type ModelServer, refusalOf, ServerConnection } from "./model-server.ts";

const MAX_REPLY_CHARACTERS = 200_000;
/** No tokenizer averages this many bytes a token on a prompt, so a lower count means that part of it was dropped. */
const MOST_BYTES_A_TOKEN = 8;
const SHORTEST_CUT_PROMPT = 2_000;

const text = z.string().nullish();
const count = z.number().nullish();
const chunkSchema = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: text,
        delta: z
          .object({
            content: text,
            refusal: text,
            reasoning: text,
            reasoning_content: text,
            tool_calls: z.array(z.object({ custom: z.object({ input: text }).nullish() })).nullish(),
          })
          .nullish(),
      }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
});

/** A model behind a Chat Completions server. */
export class ChatModel implements Model {
  readonly name: string;
  readonly #server: ServerConnection;
  readonly #parameters: ChatParameters;
  #thinks = false;

  constructor(name: string, server: ModelServer, mode: GrammarMode) {
    this.name = name;
    this.#server = new ServerConnection(name, server);
    this.#parameters = new ChatParameters(mode);
  }

  generate(request: ModelRequest): Promise<ModelReply> {
    return this.#server.call(request.signal, async (client, signal) => {
      const reply = await this.#read(await this.#open(client, request, signal), request);
      return { ...reply, warnings: cutPromptWarnings(request.messages, reply.usage?.inputTokens) };
    });
  }

  async #open(client: OpenAI, request: ModelRequest, signal: AbortSignal): Promise<AsyncIterable<unknown>> {
    for (;;) {
      const parameters = this.#parameters.for(request, this.#thinks);
      const body = {
        ...parameters,
        model: this.name,
        messages: request.messages.map(chatMessage),
        stream: true as const,
      };
      try {
        return await client.chat.completions.create(body, { signal });
      } catch (error) {
        if (!this.#parameters.drop(parameters, refusalOf(error) ?? "")) throw error;
      }
    }
  }

  async #read(stream: AsyncIterable<unknown>, { onText }: ModelRequest): Promise<ModelReply> {
    let reply = "";
    let refusal = "";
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
        usage = {
          inputTokens: chunk.usage.prompt_tokens ?? 0,
          outputTokens: chunk.usage.completion_tokens ?? 0,
          cachedTokens: chunk.usage.prompt_tokens_details?.cached_tokens ?? undefined,
        };
      }
      const added = delta?.content || delta?.tool_calls?.[0]?.custom?.input;
      if (!added) continue;
      reply += added;
      if (reply.length > MAX_REPLY_CHARACTERS) return { text: reply, truncated: true };
      onText?.(reply);
    }
    this.#thinks ||= reasoned || reply.includes("<think>");
    // A dropped connection can look like the end of a stream, and half a program like a whole one.
    if (!finish) throw new ServiceError("the reply ended before it was complete", { retryable: true });
    if (refusal || finish === "content_filter") throw new ServiceError(`it declined to answer. ${refusal}`.trim());
    if (finish === "error") throw new ServiceError("the server failed during its reply", { retryable: true });
    if (reply.trim() === "" && finish !== "length") {
      throw new ServiceError(
        reasoned
          ? "the reply holds only reasoning. Turn thinking off at the server, or use another model."
          : "the reply is empty",
      );
    }
    return { text: reply, truncated: finish === "length", usage };
  }
}

function chatMessage({ role, content, images = [] }: Message): OpenAI.ChatCompletionMessageParam {
  if (images.length === 0) return { role, content };
  if (role !== "user") throw new TypeError("Only a user's message can have images.");
  const parts = images.map(({ mediaType, bytes }) => ({
    type: "image_url" as const,
    image_url: { url: `data:${mediaType};base64,${Buffer.from(bytes).toString("base64")}` },
  }));
  return { role, content: [...parts, { type: "text", text: content }] };
}

function cutPromptWarnings(messages: readonly Message[], read: number | undefined): ModelReply["warnings"] {
  const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content.replace(/\s+/g, " ")), 0);
  if (!read || bytes < SHORTEST_CUT_PROMPT || read * MOST_BYTES_A_TOKEN >= bytes) return [];
  const message = `The model server read only ${read} tokens of a ${bytes}-byte prompt, so it has cut the prompt. Raise its context size.`;
  return [{ code: "prompt_truncated", message }];
}
