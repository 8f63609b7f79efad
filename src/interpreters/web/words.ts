import { foldAccents } from "../../kit/text.ts";

/** A number, one character of a script written without spaces, or a run of other letters. */
const WORD =
  /\p{N}+(?:\.\p{N}+)?|[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hangul}\p{sc=Thai}](?<=[\p{L}\p{M}])|(?:(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{M}]){1,100}/gu;

/** Text as its words between spaces, whatever its case, width, Latin accents and punctuation. Kana keep their marks. */
export function wordsOf(text: string): string {
  const plain = foldAccents(text).replace(/(?<=\d),(?=\d{3})/g, "");
  return ` ${plain.match(WORD)?.join(" ") ?? ""} `;
}

/** Whether a phrase occurs, as whole words, in text that `wordsOf` prepared. */
export function mentions(words: string, phrase: string): boolean {
  const wanted = wordsOf(phrase);
  return wanted.trim() !== "" && words.includes(wanted);
}
