import type * as OpenTelemetry from "@opentelemetry/api";
import type { Attributes, Context, Span } from "@opentelemetry/api";
import { RunStopped, StepError } from "../errors.ts";
import { VERSION } from "../version.ts";

/** Where every copy of the OpenTelemetry API finds the registered SDK. */
const REGISTERED = Symbol.for("opentelemetry.js.api.1");

type Work<T> = () => Promise<T>;
type Describe<T> = (result: T) => Attributes;

/** One run's OpenTelemetry spans. They carry names, counts and error codes, and never a message or a value. */
export class Spans {
  readonly #api: typeof OpenTelemetry;
  /** Finds this run's innermost step in a context. A line that starts while the model writes is not the model's child. */
  readonly #parentKey = Symbol("parent");
  readonly #open = new Set<Span>();
  #root: Span | undefined;

  /** Without an SDK nobody listens, and the API is not even loaded. */
  static areWanted(): boolean {
    return (globalThis as { [REGISTERED]?: { trace?: unknown } })[REGISTERED]?.trace !== undefined;
  }

  static async open(): Promise<Spans> {
    return new Spans(await import("@opentelemetry/api"));
  }

  private constructor(api: typeof OpenTelemetry) {
    this.#api = api;
  }

  async root<T>(name: string, attributes: Attributes, work: Work<T>, describe: Describe<T>): Promise<T> {
    const active = this.#api.context.active();
    this.#root = this.#api.trace.getTracer("stepline", VERSION).startSpan(name, { attributes }, active);
    try {
      return await this.#within(this.#root, active, work, describe);
    } finally {
      // Work that ignores its signal may never end.
      for (const span of this.#open) this.#end(span, { "error.type": "cancelled" });
    }
  }

  /** A span that later ones may have as their parent. */
  branch<T>(name: string, attributes: Attributes, work: Work<T>): Promise<T> {
    const span = this.#start(name, { attributes });
    return this.#within(span, this.#api.context.active().setValue(this.#parentKey, span), work);
  }

  /** A span for a request to another service. */
  call<T>(name: string, attributes: Attributes, work: Work<T>, describe: Describe<T>): Promise<T> {
    const span = this.#start(name, { attributes, kind: this.#api.SpanKind.CLIENT });
    return this.#within(span, this.#api.context.active(), work, describe);
  }

  #start(name: string, options: OpenTelemetry.SpanOptions): Span {
    const { context, trace } = this.#api;
    const parent = (context.active().getValue(this.#parentKey) as Span | undefined) ?? this.#root;
    const under = parent ? trace.setSpan(context.active(), parent) : context.active();
    return trace.getTracer("stepline", VERSION).startSpan(name, options, under);
  }

  async #within<T>(span: Span, around: Context, work: Work<T>, describe?: Describe<T>): Promise<T> {
    this.#open.add(span);
    try {
      const result = await this.#api.context.with(this.#api.trace.setSpan(around, span), work);
      this.#end(span, describe?.(result) ?? {});
      return result;
    } catch (error) {
      this.#end(span, { "error.type": typeOf(error) });
      throw error;
    }
  }

  #end(span: Span, attributes: Attributes): void {
    if (!this.#open.delete(span)) return;
    span.setAttributes(attributes);
    if (attributes["error.type"]) span.setStatus({ code: this.#api.SpanStatusCode.ERROR });
    span.end();
  }
}

function typeOf(error: unknown): string | undefined {
  if (error instanceof RunStopped) return undefined;
  if (error instanceof StepError) return error.code;
  return error instanceof Error && error.name !== "AbortError" ? error.name : "cancelled";
}
