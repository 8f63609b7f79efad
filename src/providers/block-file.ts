import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { brotliCompressSync, brotliDecompressSync } from "node:zlib";

const LENGTH_BYTES = 4;

/**
 * A data file of separately compressed texts, so that a lookup unpacks only what it reads. It holds the header's
 * length, the header, and the blocks. The header is JSON: where each block ends, and a directory of the owner's.
 */
export class BlockFile<Directory> {
  readonly directory: Directory;
  readonly #ends: readonly number[];
  readonly #blocks: Buffer;
  readonly #unpacked = new Map<number, readonly string[]>();

  constructor(bytes: Buffer) {
    const start = LENGTH_BYTES + bytes.readUInt32LE();
    const { ends, directory } = JSON.parse(brotliDecompressSync(bytes.subarray(LENGTH_BYTES, start)).toString());
    this.directory = directory;
    this.#ends = ends;
    this.#blocks = bytes.subarray(start);
  }

  /** Opens a file of the package's `data` folder. */
  static async open<Directory>(name: string): Promise<BlockFile<Directory>> {
    return new BlockFile(await readFile(createRequire(import.meta.url).resolve(`#data/${name}`)));
  }

  static pack(directory: unknown, blocks: readonly (readonly string[])[]): Buffer {
    const packed = blocks.map((lines) => brotliCompressSync(lines.join("\n")));
    let end = 0;
    const header = brotliCompressSync(JSON.stringify({ ends: packed.map(({ length }) => (end += length)), directory }));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(header.length);
    return Buffer.concat([length, header, ...packed]);
  }

  lines(block: number): readonly string[] {
    let lines = this.#unpacked.get(block);
    if (!lines) {
      const packed = this.#blocks.subarray(this.#ends[block - 1] ?? 0, this.#ends[block]);
      lines = brotliDecompressSync(packed).toString().split("\n");
      this.#unpacked.set(block, lines);
    }
    return lines;
  }
}
