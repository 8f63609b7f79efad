import { foldAccents } from "../../text/fold.ts";

const SPELLED_OUT: Readonly<Record<string, string>> = {
  st: "saint",
  ste: "sainte",
  ft: "fort",
  mt: "mount",
  "&": "and",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ı: "i",
  ヴァ: "バ",
  ヴィ: "ビ",
  ヴェ: "ベ",
  ヴォ: "ボ",
  ヴ: "ブ",
  ツィ: "チ",
};

/**
 * What the spellings of one name share: no case, width, Latin accents, spaces or punctuation. Kana keep their voicing
 * marks and long vowels, which tell バリ from パリ and バーリ, but ヴェネツィア is ベネチア.
 * The gazetteer is sorted by this key, so rebuild it after a change.
 */
export function nameKey(name: string): string {
  return foldAccents(name)
    .replace(/^\s*the\s+/, "")
    .replace(/\b(?:ste?|ft|mt)\b|[&ßæœøłđðı]|ヴ[ァィェォ]?|ツィ/g, (short) => SPELLED_OUT[short] ?? short)
    .replace(/[^\p{L}\p{N}\p{M}]|[ʻʼ]/gu, "");
}

export function isJapanese(text: string): boolean {
  return /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]/u.test(text);
}
