import type OpenAI from "openai";
import { withoutReasoning } from "../../runtime/model/generate-json.ts";
import type { Message, Model, ModelReply, ModelRequest } from "../../runtime/model/model.ts";
import { ServiceError } from "../service.ts";
import { type ChatOptions, ChatParameters } from "./chat-parameters.ts";
import { readChatStream } from "./chat-stream.ts";
import { chooseModel } from "./choose-model.ts";
import { type ModelServer, refusalOf, ServerConnection } from "./model-server.ts";

/** No tokenizer averages this many bytes a token on a prompt, so a lower count means that part of it was dropped. */
const MOST_BYTES_A_TOKEN = 8;
const SHORTEST_CUT_PROMPT = 2_000;

interface Session {
  readonly name: string | undefined;
  readonly connection: ServerConnection;
  readonly parameters: ChatParameters;
}

/** A model behind a Chat Completions server. Without a name, it is the server's own. */
export class ChatModel implements Model {
  readonly #wanted: string | undefined;
  readonly #server: ModelServer;
  readonly #options: ChatOptions;
  readonly #connection: ServerConnection;
  #session: Session | undefined;
  #hasAnswered = false;

  constructor(name: string | undefined, server: ModelServer, options: ChatOptions) {
    this.#wanted = name;
    this.#server = server;
    this.#options = options;
    this.#connection = new ServerConnection(name, server);
  }

  get name(): string {
    return this.#session?.name ?? this.#wanted ?? "default";
  }

  async generate(request: ModelRequest): Promise<ModelReply> {
    const session = this.#session ?? (await this.#start(request.signal));
    try {
      const reply = await session.connection.call(request.signal, (client, signal) =>
        complete(client, session, request, signal),
      );
      this.#hasAnswered = true;
      return reply;
    } catch (error) {
      // A server that was still starting could not say what it is, so it is asked again.
      if (!this.#hasAnswered) this.#session = undefined;
      throw error;
    }
  }

  async #start(signal: AbortSignal | undefined): Promise<Session> {
    const { name, capabilities } = await chooseModel(this.#connection, this.#wanted, signal);
    this.#session ??= {
      name,
      connection: new ServerConnection(name, this.#server),
      parameters: new ChatParameters(capabilities, this.#options),
    };
    return this.#session;
  }
}

/** Each repeat follows a change to `parameters` that lasts, so there can be only a few. */
async function complete(
  client: OpenAI,
  { name, parameters }: Session,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<ModelReply> {
  let spent: ModelReply["usage"];
  for (;;) {
    const room = parameters.reasoningTokens;
    const sent = parameters.for(request);
    let stream: AsyncIterable<unknown>;
    try {
      const body = { ...sent, model: name, stream: true } as OpenAI.ChatCompletionCreateParamsStreaming;
      stream = await client.chat.completions.create(body, { signal });
    } catch (error) {
      if (parameters.drop(sent, refusalOf(error) ?? "")) continue;
      throw error;
    }
    const { text, truncated, usage, reasoned } = await readChatStream(stream, request.onText);
    spent = sum(spent, usage);
    const isEmpty = withoutReasoning(text).trim() === "";
    if (isEmpty && reasoned && parameters.dropGrammar(sent)) continue;
    const thoughtTooLong = truncated && (isEmpty || (reasoned && room === 0));
    if (thoughtTooLong && request.maxTokens && parameters.makeRoomToReason(room)) continue;
    if (isEmpty && (thoughtTooLong || reasoned)) {
      throw new ServiceError("the reply holds only reasoning. Lower STEPLINE_REASONING, or use another model.");
    }
    if (isEmpty) throw new ServiceError("the reply is empty");
    const warnings = [...parameters.takeWarnings(), ...cutPromptWarnings(request.messages, usage?.inputTokens)];
    return { text, truncated, usage: spent, warnings };
  }
}

function sum(a: ModelReply["usage"], b: ModelReply["usage"]): ModelReply["usage"] {
  if (!a || !b) return a ?? b;
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cachedTokens: (a.cachedTokens ?? 0) + (b.cachedTokens ?? 0),
  };
}

function cutPromptWarnings(
  messages: readonly Message[],
  read: number | undefined,
): NonNullable<ModelReply["warnings"]> {
  const bytes = messages.reduce((total, { content }) => total + Buffer.byteLength(content.replace(/\s+/g, " ")), 0);
  if (!read || bytes < SHORTEST_CUT_PROMPT || read * MOST_BYTES_A_TOKEN >= bytes) return [];
  const message = `The model server read only ${read} tokens of a ${bytes}-byte prompt, so it has cut the prompt. Raise its context size.`;
  return [{ code: "prompt_truncated", message }];
}
