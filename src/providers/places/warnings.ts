import { messages } from "../../messages/index.ts";
import type { CallContext, WarnOptions } from "../../runtime/steps/context.ts";

export function warnOfMore(provider: string, given: number, context: CallContext): void {
  const message = messages(context.language).places.providerLimit(provider, given);
  context.warn("more_places", message, { partial: true });
}

/** The radius that a provider will search, with a warning when that is less than was asked. */
export function radiusUpTo(widestM: number, radiusM: number, provider: string, context: CallContext): number {
  if (radiusM <= widestM) return radiusM;
  const message = messages(context.language).places.radiusLimited(provider, widestM, radiusM);
  context.warn("radius_limited", message, { partial: true });
  return widestM;
}

/** For a search without a radius that found nothing, which is not to say that there is nothing farther off. */
export function warnOfReach(provider: string, radiusM: number, context: CallContext): void {
  const message = messages(context.language).places.searchReach(provider, radiusM);
  context.warn("search_reach", message);
}

/** `condition` is written as in a program: `party=4`. */
export function warnUnchecked(
  condition: string,
  reason: string,
  context: CallContext,
  options: WarnOptions = {},
): void {
  const message = messages(context.language).conditions.unchecked(condition, reason);
  context.warn("unchecked_condition", message, { partial: true, ...options });
}

export function warnQueryDropped(query: string, context: CallContext): void {
  const reason = messages(context.language).conditions.queryDropped;
  warnUnchecked(`query="${query}"`, reason, context, {
    text: messages(context.language).conditions.notNarrowed(query),
  });
}
