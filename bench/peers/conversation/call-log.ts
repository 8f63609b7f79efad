// Every model call of one conversation, as text, from which cost and delay can be worked out for any model.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Model, ModelReply } from "../../../src/index.ts";
import type { Usage } from "../../../src/runtime/results/result.ts";
import { estimateTokens } from "../../bench-model.ts";

export interface ModelCall {
  /** Calls of a turn with the same round were under way together. */
  readonly round: number;
  /** The tools as JSON, if any, then each message. */
  readonly request: readonly string[];
  readonly reply: string;
}

const current = new AsyncLocalStorage<CallLog>();

export class CallLog {
  readonly turns: ModelCall[][] = [];
  /** The loop's tools run earlier lines again, and must not be charged twice for a step's model call. */
  readonly replies: Map<string, ModelReply> | undefined;

  constructor({ repeatsAreFree }: { repeatsAreFree: boolean }) {
    this.replies = repeatsAreFree ? new Map() : undefined;
  }

  turn<T>(work: () => Promise<T>): Promise<T> {
    this.turns.push([]);
    return current.run(this, work);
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
    const end = this.start([...(tools ? [JSON.stringify(tools)] : []), ...messages.map(textOf)]);
    const response = await fetch(url, init);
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
      const reply = await model.generate(request);
      end?.(reply.text);
      log?.replies?.set(texts.join("\n"), reply);
      return reply;
    },
  };
}
