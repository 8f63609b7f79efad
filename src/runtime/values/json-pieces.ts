import { sizeOf } from "./size.ts";

/** About a millisecond's work to write or to read. */
const PIECE_BYTES = 2 ** 17;

export const isOnePiece = (value: unknown): boolean => sizeOf(value, PIECE_BYTES) <= PIECE_BYTES;

/** Runs of neighbouring items that fit a piece. A larger item stands alone. */
export function* batchesOf<Item>(items: readonly Item[]): Generator<Item[]> {
  let [start, bytes] = [0, 0];
  for (const [index, item] of items.entries()) {
    const size = sizeOf(item, PIECE_BYTES);
    if (bytes + size > PIECE_BYTES && index > start) {
      yield items.slice(start, index);
      [start, bytes] = [index, 0];
    }
    bytes += size;
  }
  if (start < items.length) yield items.slice(start);
}

/** What `JSON.stringify` gives, a piece at a time, so that other work can go on between pieces. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (typeof value !== "object" || value === null || "toJSON" in value || isOnePiece(value)) {
    yield JSON.stringify(value) ?? "null";
    return;
  }
  let separator = "";
  if (Array.isArray(value)) {
    yield "[";
    for (const batch of batchesOf(value)) {
      if (batch.length > 1) yield separator + JSON.stringify(batch).slice(1, -1);
      else {
        if (separator) yield separator;
        yield* jsonPieces(batch[0]);
      }
      separator = ",";
    }
    yield "]";
    return;
  }
  yield "{";
  for (const [key, item] of Object.entries(value)) {
    if (item === undefined || typeof item === "function") continue;
    yield `${separator}${JSON.stringify(key)}:`;
    yield* jsonPieces(item);
    separator = ",";
  }
  yield "}";
}
