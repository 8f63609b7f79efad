import { en, type Messages } from "./en.ts";
import { ja } from "./ja.ts";

export type { Messages };

/** By primary language subtag. To add a language, translate `ja.ts` into a new file and list it here. */
const CATALOGUES: { readonly en: Messages; readonly [language: string]: Messages } = { en, ja };

/** What is said to people, in their language. A language without a catalogue gets English. */
export function messages(language: string): Messages {
  return inLanguage(language, CATALOGUES);
}

export function hasCatalogue(language: string): boolean {
  return Object.hasOwn(CATALOGUES, language);
}

/**
 * Picks the wording for a language, or else the English one.
 *
 * @example
 * context.warn("stale", inLanguage(context.language, { en: "The forecast is old.", de: "Die Vorhersage ist alt." }));
 */
export function inLanguage<T>(language: string, wordings: { readonly en: T; readonly [language: string]: T }): T {
  return (Object.hasOwn(wordings, language) ? wordings[language] : undefined) ?? wordings.en;
}
