/** The language that answers are written in when the caller names none. */
export function detectLanguage(text: string): string {
  if (/[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]/u.test(text)) {
    // "Where is 仙台?" is an English question about a Japanese name.
    const englishWords = text.match(/\b(?:where|what|which|who|when|how|is|are|the|of|near|from|to|in|show|find)\b/gi);
    const particles = /[はをのがにでへ]|どこ|教えて|ください/u.test(text.replace(/["“「][^"”」]*["”」]/g, ""));
    return (englishWords?.length ?? 0) >= 2 && !particles ? "en" : "ja";
  }
  return "en";
}

/** A program that words its answer is in that wording's language, whatever its names and keywords suggest. */
export function programLanguage(program: string): string {
  const [, , said] = /\bsay\s*=\s*(["'])((?:(?!\1)[^\\]|\\.)*)\1/.exec(program) ?? [];
  const words = said?.replace(/\{[^{}]*\}/g, " ") ?? "";
  if (/\p{Script=Hiragana}/u.test(words)) return "ja";
  return /[a-z]{2} +[a-z]{2}/i.test(words) ? "en" : detectLanguage(program);
}
