// The keys under which a name is filed and sought. The landmark files are built with them, so rebuild after a change.
import { distance } from "fastest-levenshtein";
import { toRomaji } from "wanakana";
import { foldName, foldWords } from "../../text/fold.ts";
import { isJapanese, nameKey } from "./name-key.ts";

/** Pairs of an old or rare form of a kanji and its usual one. */
const USUAL_FORMS = new Map(
  `竈釜 竃釜 條条 惠恵 櫻桜 廣広 邊辺 邉辺 嶽岳 嶌島 﨑崎 嵜崎 髙高 德徳 藝芸 瀧滝 淺浅 寶宝 圓円 萬万 佛仏 會会 舘館 檜桧 曾曽 鷗鴎
  驒騨 禪禅 靈霊 巖厳 嚴厳 巌厳 黑黒 冨富 舊旧 眞真 壽寿 樂楽 觀観 經経 藏蔵 祗祇 彌弥 峯峰 淵渕 籠篭 諫諌 鶯鴬 臺台 灣湾 縣県 驛駅`
    .split(/\s+/)
    .map(([rare = "", usual = ""]) => [rare, usual]),
);
const RARE_FORMS = new RegExp(`[${[...USUAL_FORMS.keys()].join("")}]`, "g");

/** Long vowels, and Kunrei and traditional Hepburn spellings, as short modern Hepburn. */
const ROMAJI: readonly (readonly [RegExp, string])[] = [
  [/oh(?![aeiouy])/g, "o"],
  [/[^a-z0-9]/g, ""],
  [/o[ou]+/g, "o"],
  [/([aiu])\1+/g, "$1"],
  [/m(?=[bmp])/g, "n"],
  [/tch/g, "cch"],
  [/sy|s(?=i)/g, "sh"],
  [/ty|t(?=i)/g, "ch"],
  [/tu/g, "tsu"],
  [/[zj]y|z(?=i)/g, "j"],
  [/(?<![sc])hu/g, "fu"],
  [/dz?u/g, "zu"],
];

/** Looser than `nameKey`: 天の橋立 is 天橋立, 塩竈 is 塩釜, and タワー is タワ. */
export function spellingKey(name: string): string {
  const key = nameKey(name);
  if (!isJapanese(key)) return key;
  return foldName(key)
    .replace(RARE_FORMS, (rare) => USUAL_FORMS.get(rare) ?? rare)
    .replace(/(?<=\p{Script=Han})[ケガツ之乃](?=\p{Script=Han})|(?<=.)ノ(?=\p{Script=Han})|ー/gu, "");
}

/** A name's words in Latin letters, unless it has kanji, whose reading is not known. */
export function romanised(name: string): string | undefined {
  const words = foldWords(name);
  if (/[^ -~\p{Script=Katakana}ー]/u.test(words)) return undefined;
  return isJapanese(words) ? toRomaji(words) : words;
}

/** What the ways to write a Japanese name's sound share: とうじ, Tōji, Touji and To-ji. */
export function readingKey(name: string): string | undefined {
  const latin = romanised(name);
  return latin && ROMAJI.reduce((text, [pattern, plain]) => text.replace(pattern, plain), latin);
}

/** How many slips of the finger lie between two keys. Two swapped letters are one. */
function slipsBetween(typed: string, meant: string): number {
  const edits = distance(typed, meant);
  return edits === 2 && [...typed].sort().join("") === [...meant].sort().join("") ? 1 : edits;
}

/** The keys that this one is most likely a mistyping of. A short name or one in kanji is too easily another name. */
export function mistyped(key: string, known: Iterable<string>): string[] {
  const length = /\p{Script=Katakana}{3}/u.test(key) || !isJapanese(key) ? key.length : 0;
  let allowed = length >= 12 ? 2 : length >= 6 ? 1 : 0;
  let found: string[] = [];
  if (allowed === 0) return found;
  for (const other of known) {
    if (other[0] !== key[0] || Math.abs(other.length - key.length) > allowed) continue;
    // Terminal 1 is no slip for Terminal 2.
    if (other.replace(/\D/g, "") !== key.replace(/\D/g, "")) continue;
    const slips = slipsBetween(key, other);
    if (slips < allowed) [allowed, found] = [slips, []];
    if (slips === allowed) found.push(other);
  }
  return found;
}

const LEAST_LIKENESS = 0.45;

/** The keys that look like this one, or hold it, or are a part of it: the likest first. */
export function resembling(key: string, known: Iterable<string>, max: number): string[] {
  const shortest = isJapanese(key) ? 2 : 4;
  const alike: (readonly [key: string, likeness: number])[] = [];
  for (const other of key.length < shortest ? [] : known) {
    const [short, long] = other.length < key.length ? [other, key] : [key, other];
    if (short.length < shortest) continue;
    const share = short.length / long.length;
    if (long.includes(short)) alike.push([other, (share + 0.6) / 2]);
    else if (share >= 0.66) {
      const likeness = 1 - distance(key, other) / long.length;
      if (likeness >= 0.7) alike.push([other, likeness]);
    }
  }
  return alike
    .filter(([, likeness]) => likeness >= LEAST_LIKENESS)
    .sort((a, b) => b[1] - a[1])
    .slice(0, max)
    .map(([other]) => other);
}
