// Every model call of one conversation, as text, and how long its turns took.
import { AsyncLocalStorage } from "node:async_hooks";
import { advance, NO_PROGRESS } from "../../../src/client/progress.ts";
import type { AskOptions, Model, ModelReply } from "../../../src/index.ts";
import type { Usage } from "../../../src/runtime/results/result.ts";
import { estimateTokens } from "../../bench-model.ts";

export interface ModelCall {
  /** Calls of a turn with the same round were under way together. */
  readonly round: number;
  /** The tools as JSON, if any, then each message. */
  readonly request: readonly string[];
  readonly reply: string;
}

/** Milliseconds from the question. */
export interface TurnTimes {
  answer?: number;
  firstPin?: number;
}

/** Stands in for the model: gives the reply to a request, at a model's pace. */
export type Replier = (request: readonly string[], onText?: (text: string) => void) => Promise<string>;

const current = new AsyncLocalStorage<CallLog>();

export class CallLog {
  readonly turns: ModelCall[][] = [];
  /** The loop's tools run earlier lines again, and must not be charged twice for a step's model call. */
  readonly replies: Map<string, ModelReply> | undefined;

  readonly times: TurnTimes[] = [];
  readonly replier: Replier | undefined;
  #asked = 0;

  constructor({ repeatsAreFree, replier }: { repeatsAreFree: boolean; replier?: Replier }) {
    this.replies = repeatsAreFree ? new Map() : undefined;
    this.replier = replier;
  }

  async turn<T>(work: () => Promise<T>): Promise<T> {
    const times: TurnTimes = {};
    this.turns.push([]);
    this.times.push(times);
    this.#asked = performance.now();
    const outcome = await current.run(this, work);
    times.answer = performance.now() - this.#asked;
    return outcome;
  }

  /** The options, which now also note when the app would draw the turn's first pin. */
  watch(options: AskOptions): AskOptions {
    const times = this.times.at(-1) ?? {};
    return {
      ...options,
      onEvent: (event) => {
        options.onEvent?.(event);
        if (advance(NO_PROGRESS, [event]).pins.size > 0) times.firstPin ??= performance.now() - this.#asked;
      },
    };
  }

  /** Notes a request, and gives the function that notes its reply. */
  start(request: readonly string[]): (reply: string) => void {
    const calls = this.turns.at(-1) ?? [];
    const round = Math.max(0, ...calls.map((call) => call.round)) + 1;
    return (reply) => calls.push({ round, request, reply });
  }

  /** For the AI SDK's client. */
  readonly fetch: typeof fetch = async (url, init) => {
    const { tools, messages } = JSON.parse(String(init?.body));
    const request = [...(tools ? [JSON.stringify(tools)] : []), ...messages.map(textOf)];
    const end = this.start(request);
    const response = this.replier ? completionOf(await this.replier(request)) : await fetch(url, init);
    if (response.ok) end(textOf((await response.clone().json()).choices[0].message));
    return response;
  };

  /** Estimated from the texts, alike for both sides. */
  usage(): Usage {
    const calls = this.turns.flat();
    return {
      modelCalls: calls.length,
      inputTokens: estimateTokens(calls.flatMap(({ request }) => request).join("\n")),
      outputTokens: estimateTokens(calls.map(({ reply }) => reply).join("\n")),
      cachedTokens: 0,
    };
  }
}

function textOf(message: {
  content?: string;
  tool_calls?: { function: { name: string; arguments: string } }[];
}): string {
  const calls = message.tool_calls?.map(({ function: call }) => `${call.name} ${call.arguments}`) ?? [];
  return [message.content || [], ...calls].flat().join("\n");
}

/** The reverse of `textOf`. */
function completionOf(reply: string): Response {
  const calls = [...reply.matchAll(/^([A-Z_]+) (\{.*\})$/gm)].map(([, name, json]) => ({
    id: crypto.randomUUID(),
    type: "function",
    function: { name, arguments: json },
  }));
  const message = calls.length > 0 ? { tool_calls: calls } : { content: reply };
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  return Response.json({ choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason }] });
}

/** The engine's model, noting each call in the log of the turn that made it. */
export function logged(model: Model): Model {
  return {
    name: model.name,
    async generate(request) {
      const log = current.getStore();
      const texts = request.messages.map(({ content }) => content);
      const earlier = log?.replies?.get(texts.join("\n"));
      if (earlier) return earlier;
      const end = log?.start(texts);
      const reply = log?.replier ? { text: await log.replier(texts, request.onText) } : await model.generate(request);
      end?.(reply.text);
      log?.replies?.set(texts.join("\n"), reply);
      return reply;
    },
  };
}
