import chardet from "chardet";
import iconv from "iconv-lite";
import { OptionsError } from "../../runtime/errors.ts";
import type { Warning } from "../../runtime/results/result.ts";

export const ENCODING_OPTION = "Set encoding (--encoding), such as shift_jis, windows-1252 or utf-16le.";

export interface Encoding {
  readonly name: string;
  readonly isChosen: boolean;
  readonly warnings: readonly Warning[];
}

export function encodingOf(bytes: Uint8Array, given?: string): Encoding {
  const matches = given ? [] : chardet.analyse(bytes);
  // chardet lists UTF-8 only for bytes that follow its rules, but may rank Latin-1 higher and make Malmö "MalmÃ¶".
  const match = matches.find(({ name }) => name === "UTF-8") ?? matches[0];
  const name = given ?? match?.name ?? "UTF-8";
  if (!iconv.encodingExists(name)) throw new OptionsError(`The encoding ${name} cannot be read. ${ENCODING_OPTION}`);
  const isGuess = match && !name.startsWith("UTF") && match.confidence < 100;
  const message = `The text was read as ${name}, which is a guess. If it looks wrong: ${ENCODING_OPTION}`;
  return { name, isChosen: given !== undefined, warnings: isGuess ? [{ code: "guessed_encoding", message }] : [] };
}

export function decode(bytes: Buffer, { name }: Encoding): string {
  return iconv.decode(bytes, name);
}

/** Refuses text in which decoding lost characters, unless the caller chose the encoding. */
export function checkDecoded(text: string, { name, isChosen }: Encoding): string {
  const lost = text.search(isChosen ? /\0/ : /[\0\ufffd]/);
  if (lost < 0) return text;
  const line = text.slice(0, lost).split("\n").length;
  throw new OptionsError(`Line ${line} is not ${name} text. ${ENCODING_OPTION}`);
}
