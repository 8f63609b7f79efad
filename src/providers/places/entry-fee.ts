const ENTRY = "(?:拝観|参拝|入[場館園苑山城]|観覧|見学)";
const ADULT = "(?:大人|おとな|一般|[小中高]学?校?生以上|大学生以上|\\d+歳以上)";
const YEN = "(\\d{1,3}(?:,\\d{3})+|\\d+) ?円";
/** What may stand before the first amount or 無料, if that is to be the price of going in. */
const ADULT_FEE = new RegExp(
  `^([^\\d]{0,24}?)(?:${ADULT}|${ENTRY}(?:料金?|志納金)?)[^\\d円]{0,16}?${YEN}(?![/~〜]|以上|から)`,
);
const FREE = new RegExp(
  `^(?:境内|常設展示?)? ?${ENTRY}?(?:料金?)?は? ?(?:無料|自由)(?!駐車|送迎|体験)|^(?:free|free (?:entry|admission)|no)$`,
  "i",
);
/** Prices of something else, or of somebody else. */
const NOT_ENTRY =
  /宿泊|泊|体験|食|ランチ|コース|特別|団体|無料|駐車|小人|子供|こども|学生(?!以上)|貸|レンタ|年間|会員|夜間/;
const PLAIN_AMOUNT = /^(?:[¥$€£] ?)?(\d{1,3}(?:,\d{3})+|\d+(?:\.\d\d?)?) ?(?:円|yen|jpy|eur|usd|gbp|€)?$/i;

/** What one adult pays to go in, or `undefined` unless the text plainly says. Of several sections it is the first. */
export function entryFee(text: string): number | undefined {
  const plain = text.slice(0, 200).normalize("NFKC").replace(/\s+/g, " ").trim();
  if (FREE.test(plain)) return 0;
  const [stated = "", , adult] = ADULT_FEE.exec(plain.replace(/\([^()]*(?:以上|含む)\)/g, "")) ?? [];
  const isOther = NOT_ENTRY.test(stated.replace(new RegExp(`${ADULT}[^\\d]*`), ""));
  const amount =
    PLAIN_AMOUNT.exec(plain.replace(/ ?※.*/, ""))?.[1] ?? (isOther || stated.includes("無料") ? undefined : adult);
  return amount === undefined ? undefined : Number(amount.replaceAll(",", ""));
}
