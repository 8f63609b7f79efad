import sharp from "sharp";
import { CustomValue, z } from "stepline/kit";
import type { Box, Image } from "./image.ts";

/** A byte for each pixel, from 0 outside to 255 inside. It is stretched over the whole picture. */
export interface Mask {
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
}

/** From this value on, a pixel of a soft edge counts as inside. */
export const INSIDE = 128;

/** What VisProg calls an object: a box, what it holds and, from `SEG`, its outline. */
export class Region extends CustomValue {
  readonly type = "region";
  readonly box: Box;
  readonly category: string | null;
  readonly #mask: Mask | undefined;

  constructor(box: Box, category: string | null = null, mask?: Mask) {
    super();
    this.box = box;
    this.category = category;
    this.#mask = mask;
  }

  preview(): string | null {
    return this.category;
  }

  named(category: string): Region {
    return new Region(this.box, category, this.#mask);
  }

  mask(): Mask | undefined {
    return this.#mask;
  }
}

const box = z
  .tuple([z.number(), z.number(), z.number(), z.number()])
  .refine(([left, top, right, bottom]) => left <= right && top <= bottom, "a box is [left, top, right, bottom]");

export const region = () => z.custom<Region>((value) => value instanceof Region);

const one = z.union([region(), box.transform((given) => new Region(given))]);

/** Objects, or the bare boxes that `LOC` gives. */
export const regions = () =>
  z.union([z.array(one), one.transform((only) => [only])], "it must be boxes from LOC, or objects from FACEDET or SEG");

export function grown([left, top, right, bottom]: Box, factor: number): Box {
  const [x, y] = [((factor - 1) * (right - left)) / 2, ((factor - 1) * (bottom - top)) / 2];
  return [left - x, top - y, right + x, bottom + y];
}

/** Intersection over union. */
export function overlap(a: Box, b: Box): number {
  const area = ([left, top, right, bottom]: Box): number => Math.max(0, right - left) * Math.max(0, bottom - top);
  const shared = area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
  return shared / (area(a) + area(b) - shared || 1);
}

/** The box around a mask, in the picture's pixels. An empty mask has none. */
export function boundsOf({ data, width, height }: Mask, image: Image): Box | undefined {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let at = 0; at < data.length; at++) {
    if ((data[at] ?? 0) < INSIDE) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + 1);
    bottom = y + 1;
  }
  return right === 0 ? undefined : scaled([left, top, right, bottom], image.width / width, image.height / height);
}

export function scaled([left, top, right, bottom]: Box, x: number, y: number): Box {
  return [Math.round(left * x), Math.round(top * y), Math.round(right * x), Math.round(bottom * y)];
}

/** The regions together, as a byte for each pixel of the picture at the given size. One with no outline is its box. */
export async function coverage(
  objects: readonly Region[],
  image: Image,
  { width, height }: { width: number; height: number } = image,
): Promise<Buffer> {
  const covered = Buffer.alloc(width * height);
  for (const object of objects) {
    const mask = object.mask();
    if (mask) {
      const stretched = await sharp(mask.data, { raw: { width: mask.width, height: mask.height, channels: 1 } })
        .resize(width, height, { fit: "fill", kernel: "linear" })
        .extractChannel(0)
        .raw()
        .toBuffer();
      for (let at = 0; at < covered.length; at++) covered[at] = Math.max(covered[at] ?? 0, stretched[at] ?? 0);
      continue;
    }
    const [left, top, right, bottom] = scaled(object.box, width / image.width, height / image.height);
    const column = (x: number): number => Math.min(Math.max(x, 0), width);
    for (let y = Math.max(top, 0); y < Math.min(bottom, height); y++)
      covered.fill(255, y * width + column(left), y * width + column(right));
  }
  return covered;
}

/** `inside` where the regions are, and `outside` elsewhere. The two have one size. */
export async function blend(inside: Image, outside: Image, objects: readonly Region[]): Promise<Image> {
  const { width, height } = outside;
  const input = await inside
    .pixels()
    .joinChannel(await coverage(objects, outside), { raw: { width, height, channels: 1 } })
    .raw()
    .toBuffer();
  return outside.edit((pixels) => pixels.composite([{ input, raw: { width, height, channels: 4 } }]));
}
