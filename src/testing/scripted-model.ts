import { StepError } from "../runtime/errors.ts";
import type { Model, ModelReply, ModelRequest } from "../runtime/model/model.ts";

type Reply = string | ModelReply;

/** Text, a whole reply, or a function from the request to either. */
export type ScriptedReply = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

export interface ScriptedModel extends Model {
  /** What it has been asked so far. */
  readonly requests: readonly ModelRequest[];
}

/**
 * A model that gives the replies in order. A call past the last one fails, so an unexpected repair is noticed;
 * a look past it is left out of `requests`, and the first outcome stands.
 *
 * @example
 * const engine = await createEngine({ model: scriptedModel('A=GEOCODE(query="Oslo")') });
 * const result = await engine.ask("Where is Oslo?");
 */
export function scriptedModel(...replies: readonly ScriptedReply[]): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    name: "scripted",
    acceptsImages: true,
    requests,
    async generate(request) {
      if (request.optional && requests.length >= replies.length) throw new StepError("The script has ended.");
      const next = replies[requests.push(request) - 1];
      if (next === undefined) {
        const asked = request.messages.at(-1)?.content.slice(0, 300);
        const message = `The scripted model has no reply for call ${requests.length}, which asks: ${asked}`;
        throw new StepError(message, { code: "provider_failed" });
      }
      const scripted = typeof next === "function" ? await next(request) : next;
      const reply = typeof scripted === "string" ? { text: scripted } : scripted;
      request.onText?.(reply.text);
      return reply;
    },
  };
}
