import { inLanguage } from "../../runtime/language.ts";
import type { CallContext } from "../../runtime/steps/context.ts";

export function warnOfMore(provider: string, given: number, context: CallContext): void {
  const message = inLanguage(context.language, {
    en: `${provider} gave only ${given} places for one search, and there may be more. A smaller radius helps.`,
    ja: `${provider}が1回の検索で返したのは${given}件までで、ほかにもある可能性があります。範囲を狭めてください。`,
  });
  context.warn("more_places", message, { partial: true });
}

/** The radius that a provider will search, with a warning when that is less than was asked. */
export function radiusUpTo(widestM: number, radiusM: number, provider: string, context: CallContext): number {
  if (radiusM <= widestM) return radiusM;
  const message = inLanguage(context.language, {
    en: `${provider} searches only within ${widestM} m, not ${radiusM} m.`,
    ja: `${provider}で検索できるのは${widestM} m以内です（指定は${radiusM} m）。`,
  });
  context.warn("radius_limited", message, { partial: true });
  return widestM;
}

/** For a search without a radius that found nothing, which is not to say that there is nothing farther off. */
export function warnOfReach(provider: string, radiusM: number, context: CallContext): void {
  const message = inLanguage(context.language, {
    en: `${provider} was searched only within ${radiusM / 1000} km.`,
    ja: `${provider}で検索したのは${radiusM / 1000} km以内です。`,
  });
  context.warn("search_reach", message);
}

/** `condition` is written as in a program: `party=4`. */
export function warnUnchecked(condition: string, reason: { en: string; ja: string }, context: CallContext): void {
  const message = inLanguage(context.language, {
    en: `Not checked: ${condition}. ${reason.en}`,
    ja: `条件 ${condition} は確認できていません。${reason.ja}`,
  });
  context.warn("unchecked_condition", message, { partial: true });
}

export function warnQueryDropped(query: string, context: CallContext): void {
  const reason = {
    en: "No place here is known by that word, so all are listed.",
    ja: "この語に当てはまる情報がないため、絞り込まずに示しています。",
  };
  warnUnchecked(`query="${query}"`, reason, context);
}
