// Four strengths of folding, for comparing texts. Each ignores all that the one before it does.

const KATAKANA_OFFSET = 0x60;
/** Characters that place names are written both with and without. */
const PLAIN_FORMS: Readonly<Record<string, string>> = { 龍: "竜", 澤: "沢", 濱: "浜", 嶋: "島", 國: "国" };
/** Such text has no widths, accents or kana, and is spared the search for them. */
const ASCII = /^[ -~]*$/;

/** Ignores case and width: `ＣＡＦÉ` is `café`. */
export function foldCase(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/**
 * Also ignores Latin accents, variation selectors, and whether 茅ヶ崎 is written with ヶ, ヵ or ケ. Kana keep their voicing marks.
 * The gazetteer's sort key builds on this, so rebuild the gazetteer after a change.
 */
export function foldAccents(text: string): string {
  if (ASCII.test(text)) return text.toLowerCase();
  return foldCase(text)
    .normalize("NFD")
    .replace(/[\u0300-\u036f]|\p{Variation_Selector}/gu, "")
    .normalize("NFC")
    .replace(/[ヶヵゖゕ]/g, "ケ");
}

/** Also ignores punctuation, old forms of kanji, and hiragana against katakana. Gives words between single spaces. */
export function foldWords(text: string): string {
  if (ASCII.test(text))
    return text
      .toLowerCase()
      .replaceAll("'", "")
      .replace(/[^a-z\d]+/g, " ")
      .trim();
  return foldAccents(text)
    .replace(/['’]/g, "")
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + KATAKANA_OFFSET))
    .replace(/[龍澤濱嶋國]/g, (old) => PLAIN_FORMS[old] ?? old)
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ")
    .trim();
}

/** Also ignores spaces: `Kinkaku-ji` is `Kinkakuji`. */
export function foldName(text: string): string {
  return foldWords(text).replaceAll(" ", "");
}
