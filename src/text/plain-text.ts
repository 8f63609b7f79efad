/** No number or date is longer, so longer cells skip the patterns. */
export const MAX_VALUE_CHARACTERS = 80;

const FOOTNOTE = /(?: ?(?:[*†‡]|※\d?|\[(?:\w{1,3}|(?:note|nb) \d+)\]))+$/;

/** Full-width forms, spaces and dashes as ASCII. NFKC would also turn 10² into 102. */
export function plainText(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return text
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[\u200b-\u200f\u202a-\u202e]/g, "")
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/￥/g, "¥")
    .replace(/\s+/g, " ")
    .trim();
}

export function withoutFootnote(text: string): string {
  return text.replace(FOOTNOTE, "");
}
