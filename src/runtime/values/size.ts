import { StepError } from "../errors.ts";
import { Table } from "./table.ts";

const MB = 2 ** 20;
const SLOT_BYTES = 8;
const OBJECT_BYTES = 32;
const MAX_LIST_MB = 32;
const MAX_HELD_MB = 512;
/** What a table on disk counts for when it is repeated, since each copy may be read. */
const STORED_BYTES = 8 * MB;

const itemsOf = (value: object): readonly unknown[] =>
  value instanceof Table ? value.head : Array.isArray(value) ? value : Object.values(value);

/** Roughly the bytes that a value takes in memory, with every repeat written out. Counting stops once past `most`. */
export function sizeOf(value: unknown, most = Infinity): number {
  if (typeof value === "string") return SLOT_BYTES + value.length;
  if (typeof value !== "object" || value === null) return SLOT_BYTES;
  if (ArrayBuffer.isView(value)) return value.byteLength;
  let size = OBJECT_BYTES + (value instanceof Table && value.storage ? STORED_BYTES : 0);
  for (const item of itemsOf(value)) {
    size += sizeOf(item, most - size);
    if (size > most) break;
  }
  return size;
}

/** Refuses a list that is too large. Each table in it is free once, and counts in full when it is repeated. */
export function ensureListSize(list: readonly unknown[]): void {
  const sizes = new Map<Table, number | undefined>();
  let left = MAX_LIST_MB * MB;
  const count = (item: unknown): void => {
    if (item instanceof Table) {
      const size = sizes.has(item) ? (sizes.get(item) ?? sizeOf(item, left)) : undefined;
      sizes.set(item, size);
      left -= size ?? 0;
    } else if (Array.isArray(item)) item.forEach(count);
    else left -= sizeOf(item, left);
    if (left < 0) throw new StepError(`A list grew past ${MAX_LIST_MB} MB.`, { code: "budget_exceeded" });
  };
  count(list);
}

/** Adds up what is kept in memory together, and refuses what goes past the limit. */
export class Holdings {
  readonly #subject: string;
  readonly #counted = new WeakSet<object>();
  #left = MAX_HELD_MB * MB;

  constructor(subject: string) {
    this.#subject = subject;
  }

  /** A value that is only passed on counts once. */
  add(value: unknown): void {
    if (typeof value === "object" && value !== null) {
      if (this.#counted.has(value)) return;
      this.#counted.add(value);
    }
    if (Array.isArray(value) && value.some((item) => item instanceof Table)) for (const item of value) this.add(item);
    else this.#left -= sizeOf(value instanceof Table ? value.head : value, this.#left);
    if (this.#left >= 0) return;
    const message = `${this.#subject} would take more than ${MAX_HELD_MB} MB of memory. Filter or aggregate earlier.`;
    throw new StepError(message, { code: "budget_exceeded" });
  }
}
