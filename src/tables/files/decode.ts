import iconv from "iconv-lite";
import { detect } from "jschardet";
import { OptionsError } from "../../runtime/errors.ts";
import type { Warning } from "../../runtime/results/result.ts";

export const ENCODING_OPTION = "Set encoding (--encoding), such as shift_jis, windows-1252 or utf-16le.";

export interface Encoding {
  readonly name: string;
  readonly isChosen: boolean;
  readonly warnings: readonly Warning[];
}

/** What spreadsheets and banks write today. With every code page to choose from, a short file gets a rare one. */
const CANDIDATES = "ascii utf-8 utf-8-sig utf-16 cp932 euc-jp gb18030 big5 cp949 cp1250 cp1251 cp1252 cp1253 cp1254";

/** The first line, and once each the cells that are not ASCII. The detector expects prose, which figures would drown. */
function wordsOf(bytes: Uint8Array): Buffer {
  const text = Buffer.from(bytes).toString("latin1");
  const cells = new Set(text.split(/[,;"\t\r\n]/).filter((cell) => /[\x80-\xff]/.test(cell)));
  return Buffer.from([text.split(/[\r\n]/, 1)[0], ...cells].join(" "), "latin1");
}

export function encodingOf(bytes: Uint8Array, given?: string): Encoding {
  const found = given ?? detect(wordsOf(bytes), { detectEncodings: CANDIDATES.split(" ") }).encoding ?? "UTF-8";
  const name = /^(ascii|utf-8(-sig)?)$/i.test(found) ? "UTF-8" : found;
  if (!iconv.encodingExists(name)) throw new OptionsError(`The encoding ${name} cannot be read. ${ENCODING_OPTION}`);
  const isGuess = given === undefined && !/^utf/i.test(name);
  const message = `The text was read as ${name}, which is a guess. If it looks wrong: ${ENCODING_OPTION}`;
  return { name, isChosen: given !== undefined, warnings: isGuess ? [{ code: "guessed_encoding", message }] : [] };
}

export function decode(bytes: Buffer, { name }: Encoding): string {
  return iconv.decode(bytes, name);
}

/** Refuses text in which decoding lost characters, or made "MalmÃ¶" of a part in UTF-8, unless the caller chose the encoding. */
export function checkDecoded(text: string, { name, isChosen }: Encoding): string {
  const lost = text.search(isChosen ? /\0/ : /^utf/i.test(name) ? /[\0\ufffd]/ : /[\0\ufffd]|Ã[¡-¼]/);
  if (lost < 0) return text;
  const line = text.slice(0, lost).split("\n").length;
  throw new OptionsError(`Line ${line} is not ${name} text. ${ENCODING_OPTION}`);
}
