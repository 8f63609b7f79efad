import { messageOf, StepError } from "../errors.ts";
import type { Limits } from "../limits.ts";
import type { Model, ModelReply, ModelRequest } from "../model/model.ts";
import type { Usage } from "../results/result.ts";
import { Holdings } from "../values/size.ts";
import type { Meter } from "./meter.ts";

/** Keeps one run's count of model calls, tokens, provider calls and memory, and refuses what goes past its limits. */
export class Budget {
  readonly meter: Meter;
  readonly values: Holdings = new Holdings("The values of this run");
  readonly #limits: Limits;
  #modelCalls = 0;
  #inputTokens = 0;
  #outputTokens = 0;
  #cachedTokens = 0;
  #providerCalls = 0;

  constructor(limits: Limits, meter: Meter) {
    this.meter = meter;
    this.#limits = limits;
  }

  get usage(): Usage {
    return {
      modelCalls: this.#modelCalls,
      inputTokens: this.#inputTokens,
      outputTokens: this.#outputTokens,
      cachedTokens: this.#cachedTokens,
    };
  }

  countProviderCall(): void {
    if (++this.#providerCalls > this.#limits.providerCalls) throw exceeded("providerCalls", this.#limits);
    this.meter.providerCall();
  }

  generate(model: Model, request: ModelRequest): Promise<ModelReply> {
    const reserved = this.meter.reserve(request);
    return reserved?.then((free) => this.#generate(model, request).finally(free)) ?? this.#generate(model, request);
  }

  async #generate(model: Model, request: ModelRequest): Promise<ModelReply> {
    if (!model.acceptsImages && request.messages.some(({ images }) => images?.length)) {
      const message = `The model ${model.name} takes no images. Set OPENAI_BASE_URL or OPENAI_API_KEY, and STEPLINE_MODEL to a vision model.`;
      throw new StepError(message, { code: "missing_setting" });
    }
    if (this.#modelCalls >= this.#limits.modelCalls) throw exceeded("modelCalls", this.#limits);
    this.#ensureTokens();
    this.meter.allowModelCall();
    this.#modelCalls++;
    const reply = await this.meter.generate(model, request).catch((error: unknown) => {
      request.signal?.throwIfAborted();
      // It gave nothing and changed nothing, so the Result is as if it had not been made.
      if (request.optional) this.#modelCalls--;
      if (error instanceof StepError) throw error;
      throw new StepError(`The model ${model.name} failed: ${messageOf(error)}`, {
        code: "provider_failed",
        cause: error,
      });
    });
    this.#inputTokens += reply.usage?.inputTokens ?? 0;
    this.#outputTokens += reply.usage?.outputTokens ?? 0;
    this.#cachedTokens += reply.usage?.cachedTokens ?? 0;
    this.#ensureTokens();
    return reply;
  }

  #ensureTokens(): void {
    if (this.#inputTokens + this.#outputTokens > this.#limits.tokens) throw exceeded("tokens", this.#limits);
  }
}

const UNITS = {
  lines: "lines",
  modelCalls: "model calls",
  tokens: "tokens",
  providerCalls: "calls to outside services",
  fanOut: "rows handled one by one",
} as const;

export function exceeded(limit: keyof typeof UNITS, limits: Limits): StepError {
  const message = `This takes more than the ${limits[limit]} ${UNITS[limit]} that a run may use (limits.${limit}).`;
  return new StepError(message, { code: "budget_exceeded" });
}
