import { decodeBuffer } from "encoding-sniffer";
import { StepError } from "../../runtime/errors.ts";

/** Real pages declare their encoding later than the 1,024 bytes that the standard allows. */
const SNIFFED_BYTES = 16_384;

function countOf(pattern: RegExp, text: string): number {
  return text.length - text.replace(pattern, "").length;
}

/** Decodes as a browser does, and fails rather than give garbled text. */
export function decodePage(body: Buffer, contentType: string): string {
  const transportLayerEncodingLabel = /charset=["']?([\w:.-]+)/i.exec(contentType)?.[1];
  let text: string;
  try {
    text = decodeBuffer(body, { transportLayerEncodingLabel, defaultEncoding: "utf-8", maxBytes: SNIFFED_BYTES });
  } catch (cause) {
    throw new StepError("its encoding is not supported", { code: "provider_failed", cause });
  }
  // A stray byte spoils one character. The wrong encoding spoils most of those outside ASCII.
  const spoilt = countOf(/[\0\ufffd]+/g, text);
  if (spoilt > 2 && spoilt > countOf(/[^\s!-~]+/g, text) / 5)
    throw new StepError("it is not text in UTF-8 or in the encoding that it declares", { code: "provider_failed" });
  return text;
}
