import { appendFile, open, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { LRUCache } from "lru-cache";
import { type Bounds, NOWHERE, overlap, union } from "./bounds.ts";

// Records are kept as gzipped JSON lists in one file, with an index beside it, so that neither building nor
// reading holds more than a few blocks in memory.

const DATA_FILE = "map.blocks";
const INDEX_FILE = "map.json";
const PENDING_BYTES = 2 ** 24;
const CACHED_BYTES = 2 ** 24;

interface Block {
  readonly offset: number;
  readonly length: number;
  /** The box around its records. */
  readonly bounds: Bounds;
}

type Index = Record<string, Block[]>;

export class BlockWriter {
  readonly #folder: string;
  readonly #index: Index = {};
  readonly #pending = new Map<string, { group: string; records: string[]; bounds: Bounds }>();
  #pendingBytes = 0;
  #offset = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Readers ask for a `group`. Within it, records of the same `cell` share a block. */
  add(group: string, cell: string, bounds: Bounds, record: unknown): void {
    const key = `${group} ${cell}`;
    const block = this.#pending.get(key) ?? { group, records: [], bounds: NOWHERE };
    const text = JSON.stringify(record);
    block.records.push(text);
    block.bounds = union(block.bounds, bounds);
    this.#pending.set(key, block);
    this.#pendingBytes += text.length;
  }

  async flushIfFull(): Promise<void> {
    if (this.#pendingBytes > PENDING_BYTES) await this.#flush();
  }

  async finish(): Promise<void> {
    await this.#flush();
    await writeFile(join(this.#folder, INDEX_FILE), JSON.stringify(this.#index));
  }

  async #flush(): Promise<void> {
    const packed: Buffer[] = [];
    for (const { group, records, bounds } of this.#pending.values()) {
      const bytes = await promisify(gzip)(`[${records.join(",")}]`, { level: 3 });
      this.#index[group] ??= [];
      this.#index[group].push({ offset: this.#offset, length: bytes.length, bounds });
      this.#offset += bytes.length;
      packed.push(bytes);
    }
    await appendFile(join(this.#folder, DATA_FILE), Buffer.concat(packed));
    this.#pending.clear();
    this.#pendingBytes = 0;
  }
}

export class BlockReader {
  readonly #path: string;
  readonly #index: Index;
  readonly #cache = new LRUCache<Block, readonly unknown[]>({ maxSize: CACHED_BYTES });

  private constructor(path: string, index: Index) {
    this.#path = path;
    this.#index = index;
  }

  static async open(folder: string): Promise<BlockReader> {
    return new BlockReader(join(folder, DATA_FILE), JSON.parse(await readFile(join(folder, INDEX_FILE), "utf8")));
  }

  /** A group's records, a block at a time. With `near`, only the blocks that reach into that box. */
  async *blocks<T>(group: string, near?: Bounds): AsyncGenerator<readonly T[]> {
    for (const block of this.#index[group] ?? []) {
      if (!near || overlap(block.bounds, near)) yield (this.#cache.get(block) ?? (await this.#load(block))) as T[];
    }
  }

  async read<T>(group: string, near?: Bounds): Promise<T[]> {
    const blocks: (readonly T[])[] = [];
    for await (const records of this.blocks<T>(group, near)) blocks.push(records);
    return blocks.flat() as T[];
  }

  async #load(block: Block): Promise<readonly unknown[]> {
    const file = await open(this.#path);
    const { buffer } = await file
      .read(Buffer.alloc(block.length), 0, block.length, block.offset)
      .finally(() => file.close());
    const text = await promisify(gunzip)(buffer);
    const records: unknown[] = JSON.parse(text.toString());
    this.#cache.set(block, records, { size: text.length });
    return records;
  }
}
