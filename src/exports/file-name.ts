const LONGEST = 60;

/** A file's name from its question, in the letters and digits of any script. */
export function fileNameOf(question: string | undefined, extension: string): string {
  const words = question?.normalize("NFKC").match(/[\p{L}\p{N}\p{M}]+/gu) ?? ["stepline"];
  return `${[...words.join("-")].slice(0, LONGEST).join("").replace(/-$/, "")}.${extension}`;
}
