import type { CheckedLine } from "../checking/checker.ts";
import type { Model, ModelReply, ModelRequest } from "../model/model.ts";
import type { Result } from "../results/result.ts";
import { Spans } from "./spans.ts";

export type Cost = "modelCalls" | "tokens" | "providerCalls";

/** Enforces a run's spending caps, and records what it spends. */
export interface Payer {
  readonly runId: string;
  /** Runs with the same account share one turn at the processes that query and read tables. */
  readonly account?: string;
  /** Sets tokens aside for a model call, once there is room. The function that it gives frees them. */
  reserve?(tokens: number, signal?: AbortSignal): Promise<() => void>;
  /** Throws a `StepError` when no more of this may be spent. */
  allow(cost: Cost): void;
  charge(cost: Cost, amount: number): void;
}

const BYTES_A_TOKEN = 4;
const USUAL_REPLY_TOKENS = 2_000;

/** Traces one run, and charges its calls as they are made. */
export class Meter {
  readonly #payer: Payer | undefined;
  #spans: Spans | undefined;

  constructor(payer?: Payer) {
    this.#payer = payer;
  }

  get account(): string | undefined {
    return this.#payer?.account;
  }

  reserve({ messages, maxTokens = USUAL_REPLY_TOKENS, signal }: ModelRequest): Promise<() => void> | undefined {
    return this.#payer?.reserve?.(estimatedTokens(messages.map(({ content }) => content)) + maxTokens, signal);
  }

  async run(kind: "ask" | "run", work: () => Promise<Result>): Promise<Result> {
    if (!Spans.areWanted()) return work();
    this.#spans = await Spans.open();
    const attributes = { "stepline.run.id": this.#payer?.runId };
    return this.#spans.root(`stepline.${kind}`, attributes, work, ({ status, strategy, usage, error }) => ({
      "stepline.status": status,
      "stepline.strategy": strategy ?? undefined,
      "stepline.usage.model_calls": usage.modelCalls,
      "stepline.usage.input_tokens": usage.inputTokens,
      "stepline.usage.output_tokens": usage.outputTokens,
      "error.type": error?.code,
    }));
  }

  step<T>({ call }: CheckedLine, work: () => Promise<T>): Promise<T> {
    if (!this.#spans) return work();
    const attributes = { "stepline.step.name": call.step, "stepline.step.line": call.at.line };
    return this.#spans.branch(`step ${call.step}`, attributes, work);
  }

  providerCall(): void {
    this.#payer?.allow("providerCalls");
    this.#payer?.charge("providerCalls", 1);
  }

  allowModelCall(): void {
    this.#payer?.allow("modelCalls");
    this.#payer?.allow("tokens");
  }

  generate(model: Model, request: ModelRequest): Promise<ModelReply> {
    const work = (): Promise<ModelReply> =>
      this.#payer ? paidCall(model, request, this.#payer) : model.generate(request);
    if (!this.#spans) return work();
    const attributes = { "gen_ai.operation.name": "chat", "gen_ai.request.model": model.name };
    return this.#spans.call(`chat ${model.name}`, attributes, work, ({ usage }) => ({
      "gen_ai.usage.input_tokens": usage?.inputTokens,
      "gen_ai.usage.output_tokens": usage?.outputTokens,
    }));
  }
}

function estimatedTokens(texts: readonly string[]): number {
  return Math.ceil(new TextEncoder().encode(texts.join("")).length / BYTES_A_TOKEN);
}

/** A call that is cancelled reports no tokens, and is billed all the same: hanging up must not get round a cap. */
async function paidCall(model: Model, request: ModelRequest, payer: Payer): Promise<ModelReply> {
  const prompt = request.messages.map(({ content }) => content);
  const chargeCancelled = (): void => payer.charge("tokens", estimatedTokens(prompt));
  request.signal?.throwIfAborted();
  request.signal?.addEventListener("abort", chargeCancelled);
  payer.charge("modelCalls", 1);
  try {
    const reply = await model.generate(request);
    const { usage, text } = reply;
    const tokens = usage ? usage.inputTokens + usage.outputTokens : estimatedTokens([...prompt, text]);
    if (!request.signal?.aborted) payer.charge("tokens", tokens);
    return reply;
  } finally {
    request.signal?.removeEventListener("abort", chargeCancelled);
  }
}
