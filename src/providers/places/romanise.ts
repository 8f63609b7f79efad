import { toRomaji } from "wanakana";

/** A longer reading is several words, and nothing says where they part. */
const LONGEST_READING = 12;
const TITLES = /^(?:モトリキュウ|ダイホンザン|ソウホンザン|キョウト(?:フリツ|シリツ|コクリツ)?)/;
const KINDS = /(?:タイシャ|ジンジャ|ジングウ|テンマングウ|テイエン|コウエン|ビジュツカン|ハクブツカン|オンセン)$/;

/** A name as an English sign would spell it, from its kana reading. Loanwords do not survive that, so they get none. */
export function romanised(name: string, reading: string): string | undefined {
  const [, main, other] = /^(.+?)[(（](.+)[)）]$/.exec(reading) ?? [];
  if (main && other) {
    const both = [main, other].map((part) => romanised(name, part));
    return both[0] && both[1] ? `${both[0]} (${both[1]})` : both.find(Boolean);
  }
  if (/[\p{Script=Katakana}a-z]/iu.test(name.replace(/[ノヶケ]/g, ""))) return undefined;
  const words = reading
    .normalize("NFKC")
    .replace(TITLES, "$& ")
    .replace(KINDS, " $&")
    .split(/[^\p{Script=Katakana}\p{Script=Hiragana}ー]+/u)
    .filter(Boolean);
  if (words.length === 0 || words.some((word) => word.length > LONGEST_READING)) return undefined;
  const spelt = words.map((word) =>
    toRomaji(word)
      .replace(/w(?=[ie])/g, "")
      .replace(/o[ou]/g, "o")
      .replace(/uu/g, "u")
      .replace(/^./, (first) => first.toUpperCase()),
  );
  return spelt.join(" ");
}
