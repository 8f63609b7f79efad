import { availableParallelism } from "node:os";
import type { ChatHistoryItem, GbnfJsonObjectSchema, Llama, LlamaChat, LlamaGrammar } from "node-llama-cpp";
import PQueue from "p-queue";
import { messageOf, StepError } from "../../runtime/errors.ts";
import type { Message, Model, ModelReply, ModelRequest } from "../../runtime/model/model.ts";
import { fetchModelFile, importLlama, type ModelFile, type OnDownload, unusable } from "./model-file.ts";
import type { PrefixStore } from "./prefix-store.ts";
import { prefixStoreFor, resumeAfterOpening } from "./saved-prefix.ts";

export interface EmbeddedOptions {
  readonly file: ModelFile;
  readonly onDownload: OnDownload | undefined;
  readonly useGrammar: boolean;
  readonly threads: number | undefined;
  readonly contextTokens: number;
  /** Where the state after the planner's prefix is kept between processes. Without it, nothing is written. */
  readonly prefixFolder?: string;
  /** Guesses the next tokens from the prompt, and checks several guesses in one pass. */
  readonly promptLookup?: boolean;
}

/** A conversation's place in the model's memory, where what it has read of a prompt stays for the next call. */
interface Slot {
  readonly chat: LlamaChat;
  opening?: string;
}

interface Loaded {
  readonly llama: Llama;
  readonly slots: readonly Slot[];
  readonly prefixes: PrefixStore | undefined;
}

/** One for the planner's long prefix, and one so that a step's own call does not push that out. */
const SLOTS = 2;
const SHORTEST_REPLY_TOKENS = 32;
const LOOKUP = { patternLength: { min: 2 }, predictionLength: { max: 3 } };

/** A GGUF model in this process, through node-llama-cpp. Calls take turns, since each uses every core. */
export class EmbeddedModel implements Model {
  readonly name: string;
  download: Model["download"];
  readonly #options: EmbeddedOptions;
  readonly #turns = new PQueue({ concurrency: 1 });
  readonly #closing = new AbortController();
  #loaded: Loaded | undefined;

  constructor(name: string, options: EmbeddedOptions) {
    this.name = name;
    this.#options = options;
  }

  generate(request: ModelRequest): Promise<ModelReply> {
    const signal = AbortSignal.any([this.#closing.signal, ...(request.signal ? [request.signal] : [])]);
    // The queue is not given the signal: it would start the next call while this one is still stopping.
    return this.#turns.add(async () => {
      signal.throwIfAborted();
      this.#loaded ??= await this.#load();
      return this.#reply(this.#loaded, request, signal);
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#turns.onIdle();
    await this.#loaded?.llama.dispose();
  }

  async #load(): Promise<Loaded> {
    const { file, onDownload, threads, prefixFolder, promptLookup, contextTokens } = this.#options;
    const { getLlama, InputLookupTokenPredictor, LlamaChat, LlamaLogLevel, resolveChatWrapper } = await importLlama();
    const modelPath = await fetchModelFile(file, this.#closing.signal, (progress) => {
      this.download = progress;
      onDownload?.(progress);
    }).finally(() => {
      this.download = undefined;
    });
    let llama: Llama | undefined;
    try {
      llama = await getLlama({ build: "never", progressLogs: false, logLevel: LlamaLogLevel.disabled });
      // More threads than cores make each token many times slower.
      llama.maxThreads = threads ?? Math.min(llama.cpuMathCores, availableParallelism());
      const model = await llama.loadModel({ modelPath });
      const contextSize = { max: Math.min(contextTokens, model.trainContextSize) };
      const context = await model.createContext({ sequences: SLOTS, contextSize, threads: llama.maxThreads });
      // The library's ChatML always begins with BOS, which for SmolLM2 is a second <|im_start|>. The file's template does not.
      const usual = resolveChatWrapper(model);
      const isDoubled = usual.wrapperName === "ChatML" && model.fileInfo.metadata.tokenizer.chat_template;
      const chatWrapper = isDoubled ? resolveChatWrapper(model, { type: "jinjaTemplate" }) : usual;
      const slots = Array.from({ length: SLOTS }, () => ({
        chat: new LlamaChat({
          chatWrapper,
          contextSequence: context.getSequence({
            tokenPredictor: promptLookup ? new InputLookupTokenPredictor(LOOKUP) : undefined,
          }),
        }),
      }));
      const prefixes = prefixFolder ? await prefixStoreFor(prefixFolder, modelPath, llama, context) : undefined;
      return { llama, slots, prefixes };
    } catch (error) {
      await llama?.dispose();
      throw unusable(
        `The model ${this.name} could not be loaded: ${messageOf(error)}\nSet STEPLINE_MODEL to another GGUF file.`,
      );
    }
  }

  async #reply({ llama, slots, prefixes }: Loaded, request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const chat = takeSlot(slots, request.messages[0]?.content);
    const history = request.messages.map(historyItem);
    if (history.at(-1)?.type !== "model") history.push({ type: "model", response: [] });
    const prompt = chat.chatWrapper
      .generateContextState({ chatHistory: history })
      .contextText.tokenize(chat.model.tokenizer);
    // Left to itself, the library would drop part of a long prompt without a word.
    const room = chat.sequence.contextSize - prompt.length - SHORTEST_REPLY_TOKENS;
    if (room < SHORTEST_REPLY_TOKENS) {
      const message = `The prompt takes ${prompt.length} tokens, and ${this.name} has room for ${chat.sequence.contextSize} (STEPLINE_CONTEXT_TOKENS).`;
      throw new StepError(message, { code: "provider_failed" });
    }
    // Only a planner sends a grammar, and only its opening is the same from one command to the next.
    const [opening] = request.messages;
    const cachedTokens =
      prefixes && request.grammar && opening?.role === "system"
        ? await resumeAfterOpening(chat, opening.content, prompt, prefixes, signal)
        : chat.sequence.compareContextTokens(prompt).firstDifferentIndex;
    let text = "";
    let outputTokens = 0;
    const { response, metadata } = await chat.generateResponse(history, {
      signal,
      grammar: await this.#grammarOf(llama, request),
      maxTokens: Math.min(request.maxTokens ?? room, room),
      temperature: 0,
      // A program repeats its own names, and those of the question.
      repeatPenalty: false,
      budgets: { thoughtTokens: 0 },
      onToken: (tokens) => {
        outputTokens += tokens.length;
      },
      onTextChunk: (chunk) => {
        text += chunk;
        request.onText?.(text);
      },
    });
    const usage = { inputTokens: prompt.length, outputTokens, cachedTokens };
    return { text: response, truncated: metadata.stopReason === "maxTokens", usage };
  }

  async #grammarOf(llama: Llama, { grammar, jsonSchema }: ModelRequest): Promise<LlamaGrammar | undefined> {
    if (!this.#options.useGrammar) return undefined;
    if (grammar) return llama.createGrammar({ grammar: grammar.gbnf });
    return jsonSchema && llama.createGrammarForJsonSchema(withOneOf(jsonSchema));
  }
}

/** node-llama-cpp knows a union only as `oneOf`. */
function withOneOf(schema: Readonly<Record<string, unknown>>): GbnfJsonObjectSchema {
  return JSON.parse(JSON.stringify(schema).replaceAll('"anyOf":[', '"oneOf":['));
}

function takeSlot(slots: readonly Slot[], opening: string | undefined): LlamaChat {
  const same = slots.findIndex((slot) => slot.opening === opening);
  const byValue = slots.toSorted((a, b) => (a.opening?.length ?? 0) - (b.opening?.length ?? 0));
  // The shortest opening costs least to read again.
  const slot = slots[same] ?? byValue[0];
  if (!slot) throw new TypeError("The model has no slot.");
  slot.opening = opening;
  return slot.chat;
}

function historyItem({ role, content }: Message): ChatHistoryItem {
  return role === "assistant" ? { type: "model", response: [content] } : { type: role, text: content };
}
