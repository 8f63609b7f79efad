import { MIMEType } from "node:util";
import { OptionsError } from "../runtime/errors.ts";
import { pacer } from "../runtime/pacer.ts";
import { HttpError } from "./middleware/http-error.ts";
import { checkFieldCount } from "./upload-limits.ts";

const LARGE_BYTES = 2 ** 16;
const SEARCH_BYTES = 2 ** 20;
const BLANK_LINE = "\r\n\r\n";

export interface Field {
  readonly name: string;
  readonly bytes: Buffer;
  /** Only a file has one. */
  readonly fileName?: string;
}

/** Where each boundary starts, with the line break before it. */
async function marksIn(form: Buffer, boundary: string): Promise<number[]> {
  const [mark, pause] = [Buffer.from(`\r\n--${boundary}`), pacer()];
  const marks = form.subarray(0, mark.length - 2).equals(mark.subarray(2)) ? [0] : [];
  for (let start = 0; start < form.length; start += SEARCH_BYTES) {
    const window = form.subarray(start, start + SEARCH_BYTES + mark.length - 1);
    for (let at = window.indexOf(mark); at >= 0; at = window.indexOf(mark, at + 1))
      checkFieldCount(marks.push(start + at) - 1);
    await pause();
  }
  return marks;
}

/** The platform's parser copies each byte several times in one turn, so it gets the form without its large contents. */
export async function readForm(form: Buffer, contentType: string): Promise<Field[]> {
  try {
    const type = new MIMEType(contentType);
    const marks = await marksIn(form, type.params.get("boundary") ?? "");
    const parts = marks.slice(1).map((end, at) => {
      const part = form.subarray(marks[at], end);
      const head = part.subarray(0, part.subarray(0, LARGE_BYTES).indexOf(BLANK_LINE) + BLANK_LINE.length);
      const isPlain = !/^content-transfer-encoding:\s*base64/im.test(head.toString("latin1"));
      return part.length > LARGE_BYTES && isPlain
        ? { kept: head, content: part.subarray(head.length) }
        : { kept: part };
    });
    const rest = Buffer.concat([...parts.map(({ kept }) => kept), form.subarray(marks.at(-1))]);
    const entries = [...(await new Response(rest, { headers: { "content-type": String(type) } }).formData())];
    if (entries.length !== parts.length) throw new SyntaxError("The boundary is inside a field.");
    return await Promise.all(
      entries.map(async ([name, value], at) => {
        const bytes = parts[at]?.content;
        if (typeof value === "string") return { name, bytes: bytes ?? Buffer.from(value) };
        return { name, bytes: bytes ?? Buffer.from(await value.arrayBuffer()), fileName: value.name };
      }),
    );
  } catch (error) {
    throw error instanceof HttpError ? error : new OptionsError("The body is not a valid multipart form.");
  }
}
