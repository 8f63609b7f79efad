import { type FileHandle, open } from "node:fs/promises";
import { promisify } from "node:util";
import { inflate } from "node:zlib";
import { parse } from "osm-pbf-parser-node";
import Pbf from "pbf";
import { messageOf, OptionsError } from "../../../runtime/errors.ts";
import type { Bounds } from "../bounds.ts";
import { isSound } from "./sound-block.ts";

export type Tags = Readonly<Record<string, string | undefined>>;
export type Member = { readonly type: string; readonly ref: number; readonly role: string };
export type Element = { readonly id: number; readonly tags?: Tags } & (
  | { readonly type: "node"; readonly lat: number; readonly lon: number }
  | { readonly type: "way"; readonly refs: readonly number[] }
  | { readonly type: "relation"; readonly members: readonly Member[] }
);

export interface Extract {
  readonly path: string;
  /** The box that the extract was cut to, where its header says. */
  readonly bounds: Bounds | undefined;
  readonly blobs: readonly Span[];
}

type Span = { readonly offset: number; readonly length: number };

const DAMAGED = "it is damaged. Download it again.";
const MAX_EXTRACT_MB = 600;
// The format's own limits.
const MAX_HEADER_BYTES = 2 ** 16;
const MAX_BLOB_BYTES = 2 ** 25;

/** Checks that a file is a whole extract, without unpacking its data. */
export async function inspectExtract(path: string): Promise<Extract> {
  return reading(path, async (file) => {
    const { size } = await file.stat();
    if (size > MAX_EXTRACT_MB * 1e6) {
      throw new OptionsError(
        `${path} is ${Math.round(size / 1e6)} MB, and a region takes at most ${MAX_EXTRACT_MB} MB. Cut out your city with \`osmium extract\`.`,
      );
    }
    const header = await blobAt(file, 0, size, "OSMHeader");
    if (!header) {
      throw new OptionsError(
        `${path} is not an OpenStreetMap PBF file. Convert XML with \`osmium cat city.osm -o city.osm.pbf\`.`,
      );
    }
    const blobs: Span[] = [];
    for (let last = header; last.offset + last.length < size; ) {
      const next = await blobAt(file, last.offset + last.length, size, "OSMData");
      if (!next) throw new OptionsError(`${path} is cut short or damaged. Download it again.`);
      blobs.push(next);
      last = next;
    }
    return { path, blobs, bounds: boundsIn(await unpack(file, header)) };
  });
}

/** The extract's elements, a few thousand at a time. */
export async function* elementsOf({ path, blobs }: Extract): AsyncGenerator<readonly Element[]> {
  for (const blob of blobs) yield await reading(path, async (file) => elementsIn(await unpack(file, blob)));
}

function elementsIn(block: Buffer): Element[] {
  if (!isSound(block)) throw new Error(DAMAGED);
  const elements = parse(block, {}) as Element[];
  if (elements.some((each) => each.type === "node" && !(Math.abs(each.lat) <= 90 && Math.abs(each.lon) <= 180)))
    throw new Error(DAMAGED);
  return elements;
}

async function reading<T>(path: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    return await use(file);
  } catch (error) {
    throw error instanceof OptionsError ? error : new OptionsError(`Cannot read ${path}: ${messageOf(error)}`);
  } finally {
    await file?.close();
  }
}

async function bytesAt(file: FileHandle, { offset, length }: Span): Promise<Buffer> {
  return (await file.read(Buffer.alloc(length), 0, length, offset)).buffer;
}

async function blobAt(file: FileHandle, start: number, size: number, type: string): Promise<Span | undefined> {
  const headerLength = (await bytesAt(file, { offset: start, length: 4 })).readUInt32BE();
  const offset = start + 4 + headerLength;
  if (headerLength > MAX_HEADER_BYTES || offset > size) return undefined;
  const bytes = await bytesAt(file, { offset: start + 4, length: headerLength });
  if (!bytes.includes(type)) return undefined;
  let length = 0;
  new Pbf(bytes).readFields((field, _, pbf) => {
    if (field === 3) length = pbf.readVarint();
  }, null);
  return length > 0 && length <= MAX_BLOB_BYTES && offset + length <= size ? { offset, length } : undefined;
}

async function unpack(file: FileHandle, blob: Span): Promise<Buffer> {
  const parts: { raw?: Uint8Array; zlib?: Uint8Array } = {};
  new Pbf(await bytesAt(file, blob)).readFields((field, _, pbf) => {
    if (field === 1) parts.raw = pbf.readBytes();
    if (field === 3) parts.zlib = pbf.readBytes();
  }, null);
  if (parts.raw) return Buffer.from(parts.raw);
  if (!parts.zlib) throw new Error("it is not compressed with zlib. Rewrite it with `osmium cat`.");
  return promisify(inflate)(parts.zlib, { maxOutputLength: MAX_BLOB_BYTES }).catch(() => {
    throw new Error(DAMAGED);
  });
}

function boundsIn(header: Buffer): Bounds | undefined {
  const sides: number[] = [];
  new Pbf(header).readFields((field, _, pbf) => {
    if (field === 1) pbf.readMessage((side) => (sides[side - 1] = pbf.readSVarint() / 1e9), null);
    if (field === 4 && pbf.readString() === "HistoricalInformation")
      throw new Error("it holds the map's history. Use an extract of the current map.");
  }, null);
  const [west = 0, east = 0, north = 0, south = 0] = sides;
  return west < east && south < north ? [west, south, east, north] : undefined;
}
