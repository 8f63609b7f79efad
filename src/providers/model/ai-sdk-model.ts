import { messageOf } from "../../runtime/errors.ts";
import type { Message, Model, ModelReply, ModelRequest } from "../../runtime/model/model.ts";
import { retryAfterMs } from "../http.ts";
import { Service, ServiceError } from "../service.ts";
import { prefixEnds } from "./chat-parameters.ts";

/** A language model of the Vercel AI SDK, 5 to 7. It is known by its shape, so the SDK is no dependency. */
export interface AiSdkModel {
  readonly specificationVersion: "v2" | "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ readonly stream: unknown }>;
}

/** Version 2 of the SDK's specification has plain counts and reasons, and later ones wrap them. */
type Count = number | { readonly total?: number; readonly cacheRead?: number } | undefined;
interface Finish {
  readonly type: "finish";
  readonly finishReason: string | { readonly unified: string; readonly raw?: string };
  readonly usage?: { readonly inputTokens: Count; readonly outputTokens: Count; readonly cachedInputTokens?: number };
}
type Part =
  | Finish
  | { readonly type: "text-delta"; readonly delta: string }
  | { readonly type: "error"; readonly error: unknown };

interface CallError {
  readonly statusCode?: number;
  readonly isRetryable?: boolean;
  readonly responseHeaders?: Readonly<Record<string, string>>;
}

/** Whether a model reasons cannot be told from outside, and its thoughts count against the limit. */
const REASONING_TOKENS = 4_000;
const MAX_REPLY_CHARACTERS = 200_000;
const QUOTED_CHARACTERS = 400;
const LIKE_A_KEY = /\bsk-\S+|[\w-]{24,}/g;
/** The run's deadline is the real bound. */
const TIMEOUT_MS = 3_600_000;

/** The settings that a call can do without, and the words by which a provider refuses each. */
const DISPENSABLE = {
  temperature: /temperature/i,
  maxOutputTokens: /max_?(completion_?|output_?)?tokens/i,
  responseFormat: /response_?format|schema/i,
};

/** Anthropic's provider caches only at a mark. Others ignore an option that is not theirs. */
const CACHE_BREAKPOINT = { anthropic: { cacheControl: { type: "ephemeral" } } };

export class AiSdkAdapter implements Model {
  readonly name: string;
  readonly acceptsImages = true;
  readonly #model: AiSdkModel;
  readonly #service: Service;
  readonly #refused = new Set<string>();
  #calls = 0;

  constructor(model: AiSdkModel) {
    this.name = model.modelId;
    this.#model = model;
    this.#service = new Service({
      name: `The model ${model.modelId} of ${model.provider}`,
      timeoutMs: TIMEOUT_MS,
      concurrency: 256,
    });
  }

  generate(request: ModelRequest): Promise<ModelReply> {
    const context = { signal: request.signal ?? new AbortController().signal, attribute() {}, countProviderCall() {} };
    return this.#service.call(String(this.#calls++), context, async (signal) => {
      const stream = await this.#open(request, signal);
      return readReply(stream, request);
    });
  }

  async #open(
    { messages, maxTokens, jsonSchema }: ModelRequest,
    abortSignal: AbortSignal,
  ): Promise<AsyncIterable<Part>> {
    const ends = prefixEnds(messages);
    const prompt = messages.map((message) => ({
      ...promptMessage(message, this.#model.specificationVersion),
      ...(ends.includes(message) && { providerOptions: CACHE_BREAKPOINT }),
    }));
    const wanted = Object.entries({
      temperature: 0,
      maxOutputTokens: maxTokens && maxTokens + REASONING_TOKENS,
      responseFormat: jsonSchema && { type: "json", name: "reply", schema: jsonSchema },
    });
    for (;;) {
      const sent = Object.fromEntries(
        wanted.filter(([name, value]) => value !== undefined && !this.#refused.has(name)),
      );
      try {
        return (await this.#model.doStream({ ...sent, prompt, abortSignal } as never)).stream as AsyncIterable<Part>;
      } catch (error) {
        const { statusCode }: CallError = Object(error);
        const isRefusal =
          (statusCode === 400 || statusCode === 422) && !/context (length|size|window)/i.test(messageOf(error));
        const named = Object.entries(DISPENSABLE).filter(
          ([name, words]) => name in sent && words.test(messageOf(error)),
        );
        if (!isRefusal || named.length === 0) throw faultOf(error);
        for (const [name] of named) this.#refused.add(name);
      }
    }
  }
}

function promptMessage({ role, content, images = [] }: Message, version: AiSdkModel["specificationVersion"]): object {
  if (role === "system") return { role, content };
  const files = images.map(({ mediaType, bytes }) => ({
    type: "file",
    mediaType,
    data: version === "v4" ? { type: "data", data: bytes } : bytes,
  }));
  return { role, content: [...files, { type: "text", text: content }] };
}

async function readReply(stream: AsyncIterable<Part>, { onText }: ModelRequest): Promise<ModelReply> {
  let text = "";
  let finish: Finish | undefined;
  for await (const part of stream) {
    if (part.type === "error") throw faultOf(part.error, true);
    if (part.type === "finish") finish = part;
    if (part.type !== "text-delta") continue;
    text += part.delta;
    if (text.length > MAX_REPLY_CHARACTERS) return { text, truncated: true };
    onText?.(text);
  }
  const given = finish?.finishReason;
  const { unified: reason, raw } = typeof given === "object" ? given : { unified: given, raw: undefined };
  if (reason === "content-filter") throw new ServiceError("it declined to answer");
  // A provider reports a dropped connection as an end with no reason, and half a program may check like a whole one.
  if (reason !== "stop" && reason !== "length" && !(reason === "other" && raw)) {
    throw new ServiceError("the reply ended before it was complete", { retryable: true });
  }
  if (text.trim() === "" && reason !== "length") throw new ServiceError("the reply is empty");
  return { text, truncated: reason === "length", usage: usageOf(finish?.usage) };
}

function usageOf(usage: Finish["usage"]): ModelReply["usage"] {
  const total = (count: Count): number => (typeof count === "object" ? count.total : count) ?? 0;
  const input = usage?.inputTokens;
  const cachedTokens = typeof input === "object" ? input.cacheRead : usage?.cachedInputTokens;
  return { inputTokens: total(input), outputTokens: total(usage?.outputTokens), cachedTokens };
}

function faultOf(error: unknown, retryable = false): ServiceError {
  const {
    statusCode,
    isRetryable = retryable,
    responseHeaders,
    message,
  }: CallError & { message?: unknown } = Object(error);
  // The key is the provider's own, so it could not be hidden in a message that quotes it.
  if (statusCode === 401) return new ServiceError("the key was rejected (HTTP 401)");
  const full = String(message ?? error);
  const said = (statusCode === 403 ? full.replace(LIKE_A_KEY, "…") : full)
    .replace(/\s+/g, " ")
    .slice(0, QUOTED_CHARACTERS);
  return new ServiceError(statusCode ? `HTTP ${statusCode}: ${said}` : said, {
    retryable: isRetryable,
    retryAfterMs: retryAfterMs(responseHeaders?.["retry-after"]),
  });
}
