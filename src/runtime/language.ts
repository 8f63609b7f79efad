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
