import { messageOf, StepError } from "../errors.ts";
import type { CallContext } from "../steps/context.ts";

/** Makes a step's request. It is counted, it ends with the line, and a network fault is not taken for the step's bug. */
export async function fetchForStep(
  send: typeof fetch,
  input: string | URL,
  init: RequestInit | undefined,
  context: Pick<CallContext, "signal" | "countProviderCall">,
): Promise<Response> {
  const url = new URL(input);
  context.countProviderCall();
  try {
    const signal = init?.signal ? AbortSignal.any([init.signal, context.signal]) : context.signal;
    return await send(url, { ...init, signal });
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof StepError) throw error;
    // Only the host is named, since the rest of a URL may hold a key.
    const reason = messageOf((error instanceof Error && error.cause) || error).replaceAll(url.href, url.host);
    throw new StepError(`${url.host} did not answer: ${reason}`, { code: "provider_failed", cause: error });
  }
}
