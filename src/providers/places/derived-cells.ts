import type { Place } from "../../runtime/values/place.ts";
import { kindCalled } from "./categories.ts";
import { DERIVED, factIn, feeIn, type OwnPlace } from "./place-facts.ts";
import { romanised } from "./romanise.ts";
import type { Category } from "./vocabulary.ts";

/** What gives away the kind of a row whose name does not. */
const TELLTALES: readonly (readonly [RegExp, string])[] = [
  [/チェックイン|1泊2食|素泊|客室/, "hotel"],
  [/ラストオーダー|ランチ|定食|会席|懐石|コース料理|御膳|料理店|料亭|京料理|ご賞味|メニュー/, "restaurant"],
  [/専門店|老舗|製造・?販売|販売して|取り揃え/, "shop"],
];
const JAPANESE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;
/** Their prices are for a dish, a room or an hour. */
const NO_ENTRY_FEE = /^(restaurant|cafe|hotel|parking)$/;

export function kindToldBy(text: string): Category | undefined {
  return kindCalled(TELLTALES.find(([pattern]) => pattern.test(text))?.[1] ?? "");
}

function englishName(place: Place): string | undefined {
  const stated = factIn(place, "name_en");
  if (stated || !JAPANESE.test(place.name)) return stated;
  return factIn(place, "romanised") ?? romanised(place.name, factIn(place, "reading") ?? "");
}

/**
 * A place with the cells that mean the same in every file. A column among the file's `handles` keeps its own cells,
 * blank or not, except that a blank English name is filled. `extras` are its own cells that count as carried too.
 */
export function withFacts(
  place: Place,
  kinds: readonly Category[],
  handles: readonly string[],
  extras: readonly string[],
): OwnPlace {
  const facts = {
    category: kinds[0]?.id,
    name_en: englishName(place),
    price: kinds.some(({ id }) => NO_ENTRY_FEE.test(id)) ? undefined : feeIn(place),
    phone: factIn(place, "phone"),
    url: factIn(place, "url"),
  };
  const isNew = (handle: string): boolean => !handles.includes(handle);
  const added = Object.entries(facts).filter(
    ([handle, cell]) => cell !== undefined && !(handle in place) && (handle === "name_en" || isNew(handle)),
  );
  return {
    ...place,
    ...Object.fromEntries(added),
    [DERIVED]: [...added.map(([handle]) => handle).filter(isNew), ...extras],
  };
}
