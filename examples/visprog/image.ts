import { readFile, stat } from "node:fs/promises";
import exifr from "exifr";
import sharp, { type Sharp } from "sharp";
import { CustomValue, type LatLng, z } from "stepline/kit";

/** Left, top, right and bottom, in pixels. */
export type Box = readonly [number, number, number, number];

const MAX_MB = 50;
const MAX_PIXELS = 50_000_000;
const THUMBNAIL_SIDE = 96;
const MODEL_SIDE = 1_024;

export function fitted(picture: Sharp, side: number): Sharp {
  return picture.resize(side, side, { fit: "inside", withoutEnlargement: true });
}

export async function dataUrl(picture: Sharp): Promise<string> {
  return `data:image/jpeg;base64,${(await picture.jpeg().toBuffer()).toString("base64")}`;
}

/** A camera with no fix writes 0,0, and a damaged tag is as good as none. */
async function gpsOf(exif: Buffer | undefined): Promise<LatLng | undefined> {
  const tiff = exif?.toString("latin1", 0, 4) === "Exif" ? exif.subarray("Exif\0\0".length) : exif;
  const tag = tiff && (await exifr.gps(tiff).catch(() => undefined));
  // To about a metre, since an answer may quote it.
  const [lat, lng] = [Number(tag?.latitude?.toFixed(5)), Number(tag?.longitude?.toFixed(5))];
  return Math.abs(lat) <= 90 && Math.abs(lng) <= 180 && (lat !== 0 || lng !== 0) ? { lat, lng } : undefined;
}

/** A picture. Programs see its width and height, Results carry a thumbnail, and only steps reach its pixels. */
export class Image extends CustomValue {
  readonly type = "image";
  readonly width: number;
  readonly height: number;
  readonly #rgb: Buffer;
  readonly #takenAt: LatLng | undefined;
  #thumbnail = "";

  private constructor(rgb: Buffer, width: number, height: number, takenAt: LatLng | undefined) {
    super();
    this.width = width;
    this.height = height;
    this.#rgb = rgb;
    this.#takenAt = takenAt;
  }

  /** From a file's path or bytes, turned upright. Only the pixels and the GPS tag are kept. */
  static async open(source: string | Uint8Array): Promise<Image> {
    const size = typeof source === "string" ? (await stat(source)).size : source.length;
    if (size > MAX_MB * 2 ** 20) throw new Error(`An image may have at most ${MAX_MB} MB.`);
    const bytes = typeof source === "string" ? await readFile(source) : source;
    const broken = (cause: unknown): never => {
      throw new Error("The file is damaged, or is not a JPEG, PNG, WebP, AVIF, GIF or TIFF image.", { cause });
    };
    if (size === 0) broken(undefined);
    // Only the header is read here, so a huge picture is refused before it is decoded.
    const { width, height, format, exif } = await sharp(bytes, { limitInputPixels: false }).metadata().catch(broken);
    // A small SVG can take minutes to draw.
    if (format === "svg") broken(undefined);
    if (width * height > MAX_PIXELS)
      throw new Error(`An image may have at most ${MAX_PIXELS / 1e6} megapixels, and this is ${width} by ${height}.`);
    return Image.#of(sharp(bytes).rotate().flatten({ background: "white" }), await gpsOf(exif)).catch(broken);
  }

  static async #of(picture: Sharp, takenAt: LatLng | undefined): Promise<Image> {
    const { data, info } = await picture
      .toColourspace("srgb")
      .removeAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const image = new Image(data, info.width, info.height, takenAt);
    image.#thumbnail = await dataUrl(fitted(image.pixels(), THUMBNAIL_SIDE));
    return image;
  }

  preview(): string {
    return this.#thumbnail;
  }

  /** The photo's GPS tag. It is no public field, so no planner reads it. */
  takenAt(): LatLng | undefined {
    return this.#takenAt;
  }

  /** Bare pixels, so whatever is encoded from them has no metadata. */
  pixels(): Sharp {
    return sharp(this.#rgb, { raw: { width: this.width, height: this.height, channels: 3 } });
  }

  /** A changed copy, which keeps the GPS tag. */
  edit(change: (pixels: Sharp) => Sharp): Promise<Image> {
    return Image.#of(change(this.pixels()), this.#takenAt);
  }

  /** The part of the box that lies in the picture, and at least one pixel. */
  crop([x1, y1, x2, y2]: Box): Promise<Image> {
    const clamp = (value: number, least: number, most: number) => Math.min(Math.max(Math.round(value), least), most);
    const [left, top] = [clamp(x1, 0, this.width - 1), clamp(y1, 0, this.height - 1)];
    const [width, height] = [clamp(x2, left + 1, this.width) - left, clamp(y2, top + 1, this.height) - top];
    return this.edit((pixels) => pixels.extract({ left, top, width, height }));
  }

  /** As a part of a model's message. */
  async forModel(): Promise<{ mediaType: string; bytes: Uint8Array }> {
    return { mediaType: "image/jpeg", bytes: await fitted(this.pixels(), MODEL_SIDE).jpeg().toBuffer() };
  }
}

export const image = () => z.custom<Image>((value) => value instanceof Image, "it must be an image");
