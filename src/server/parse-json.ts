import { MAX_JSON_DEPTH } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import { pacer } from "../runtime/pacer.ts";

/** A few milliseconds' work to parse. */
const PIECE_BYTES = 2 ** 17;
/** A request's own fields lie around its values. */
const DEEPEST = MAX_JSON_DEPTH + 16;
const [QUOTE, ESCAPE, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_RECORD, CLOSE_RECORD] = Buffer.from('"\\,:[]{}');

const isSpace = (byte: number | undefined): boolean => byte === 32 || byte === 10 || byte === 13 || byte === 9;

/** As `JSON.parse`, but past `wholeBytes` a piece at a time, so that other requests go on meanwhile. */
export async function parseJson(json: string | Buffer, subject: string, wholeBytes = PIECE_BYTES): Promise<unknown> {
  try {
    if (json.length <= wholeBytes) return JSON.parse(String(json).replace(/^\ufeff/, ""));
    const bytes = typeof json === "string" ? Buffer.from(json) : json;
    return await valueIn(bytes.subarray(bytes.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0), pacer());
  } catch (error) {
    throw error instanceof OptionsError ? error : new OptionsError(`${subject} is not valid JSON.`);
  }
}

async function valueIn(bytes: Buffer, pause: ReturnType<typeof pacer>): Promise<unknown> {
  let [first, last] = [0, bytes.length - 1];
  while (isSpace(bytes[first])) first++;
  while (isSpace(bytes[last])) last--;
  const isList = bytes[first] === OPEN_LIST && bytes[last] === CLOSE_LIST;
  const isRecord = bytes[first] === OPEN_RECORD && bytes[last] === CLOSE_RECORD;
  if (last - first <= PIECE_BYTES || !(isList || isRecord)) return JSON.parse(bytes.toString());

  const [list, record]: [unknown[], object] = [[], {}];
  const add = (item: unknown, key: string): void => {
    if (isList) list.push(item);
    // Assigning to `__proto__` would set the prototype.
    else Object.defineProperty(record, key, { value: item, enumerable: true, writable: true, configurable: true });
  };
  const inside = bytes.subarray(first + 1, last);
  for (const run of runsIn(inside)) {
    await pause();
    if (!run) continue;
    const { start, end, colon } = run;
    if (run.isLarge && inside.subarray(start, end).some((byte) => !isSpace(byte))) {
      const key: unknown = isList ? "" : JSON.parse(inside.toString("utf8", start, colon ?? start));
      if (typeof key !== "string") throw new SyntaxError("A name must be text.");
      add(await valueIn(inside.subarray(isList ? start : (colon ?? start) + 1, end), pause), key);
      continue;
    }
    const text = inside.toString("utf8", start, end);
    if (text.trim() === "" && end - start < inside.length) throw new SyntaxError("A comma has no item.");
    if (isList) for (const item of JSON.parse(`[${text}]`)) add(item, "");
    else for (const [key, item] of Object.entries(JSON.parse(`{${text}}`))) add(item, key);
  }
  return isList ? list : record;
}

/** Small items that are neighbours, or one large item and the colon after its name. */
interface Run {
  readonly start: number;
  readonly end: number;
  readonly isLarge?: boolean;
  readonly colon?: number;
}

/** Cuts what is between two brackets at its own commas. Gives nothing now and then, for the sake of a pause. */
function* runsIn(bytes: Buffer): Generator<Run | undefined> {
  const scan: Scan = { at: 0, depth: 0, isInText: false, colon: undefined };
  for (let [start, item] = [0, 0]; item <= bytes.length; item = ++scan.at) {
    scan.colon = undefined;
    while (!reachesComma(bytes, scan) && scan.at < bytes.length) yield;
    const end = Math.min(scan.at, bytes.length);
    if (end - item > PIECE_BYTES) {
      if (item > start) yield { start, end: item - 1 };
      yield { start: item, end, isLarge: true, colon: scan.colon };
    } else if (end - start > PIECE_BYTES || end === bytes.length) yield { start, end };
    else continue;
    start = end + 1;
  }
}

interface Scan {
  at: number;
  depth: number;
  isInText: boolean;
  colon: number | undefined;
}

/** Moves on by at most one piece. */
function reachesComma(bytes: Buffer, scan: Scan): boolean {
  const stop = Math.min(bytes.length, scan.at + PIECE_BYTES);
  let { at, depth, isInText } = scan;
  for (; at < stop; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) isInText = !isInText;
    else if (isInText) at += byte === ESCAPE ? 1 : 0;
    else if (byte === OPEN_LIST || byte === OPEN_RECORD) depth++;
    else if (byte === CLOSE_LIST || byte === CLOSE_RECORD) depth--;
    else if (depth === 0 && byte === COMMA) break;
    else if (depth === 0 && byte === COLON) scan.colon ??= at;
    // Each level reads its bytes again.
    if (depth > DEEPEST) throw new OptionsError(`A value may be nested at most ${MAX_JSON_DEPTH} deep.`);
  }
  scan.at = at;
  scan.depth = depth;
  scan.isInText = isInText;
  return at < stop;
}
