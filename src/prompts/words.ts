import { foldCase } from "../text/fold.ts";

const RUN =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー]+|[^\P{L}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー]+|\p{N}+/gu;
const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー]/u;

/** Words, or in Japanese, which has no spaces, every two characters in a row. */
export function wordsOf(text: string): string[] {
  return (foldCase(text).match(RUN) ?? []).flatMap((run) => {
    if (!UNSPACED.test(run)) return run;
    const characters = [...run];
    return characters.length === 1 ? run : characters.slice(1).map((second, index) => characters[index] + second);
  });
}

/** The terms that say what kind of question a text is. Which number or URL it holds does not matter. */
export function searchTerms(text: string): string[] {
  const words = wordsOf(text.replace(/https?:\/\/[!-~]+/gi, " url ")).map((word) => {
    if (/^\p{N}/u.test(word)) return "0";
    return word.length > 3 ? word.replace(/(?<!s)s$/, "") : word;
  });
  const pairs = words.slice(1).flatMap((second, index) => (UNSPACED.test(second) ? [] : `${words[index]} ${second}`));
  return [...words, ...pairs];
}
