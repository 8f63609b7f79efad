import sharp, { type OverlayOptions } from "sharp";
import type { StepContext } from "stepline/kit";
import { dataUrl, fitted, type Image } from "./image.ts";
import { coverage, type Region } from "./region.ts";

const STEP_SIDE = 480;
/** An edited picture is the answer, so it is shown large enough to keep. */
export const ANSWER_SIDE = 1_600;
const COLOURS = ["#d81b60", "#1565c0", "#2e7d32", "#e65100", "#6a1b9a", "#00838f"];

interface Size {
  readonly width: number;
  readonly height: number;
}

const colourOf = (index: number): string => COLOURS[index % COLOURS.length] ?? "black";
const escaped = (text: string): string =>
  text.replace(/\p{Cc}/gu, " ").replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** Shapes in the picture's own coordinates, as a layer of the given size. */
export function layer(shapes: string, image: Size, { width, height }: Size = image): OverlayOptions {
  const frame = `width="${width}" height="${height}" viewBox="0 0 ${image.width} ${image.height}" preserveAspectRatio="none"`;
  return { input: Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${frame}>${shapes}</svg>`) };
}

/** A frame around each region, with its category under it. */
export function frames(objects: readonly Region[], image: Size): string {
  const size = Math.max(image.width, image.height) / 30;
  const shapes = objects.map(({ box: [left, top, right, bottom], category }, index) => {
    const colour = colourOf(index);
    const frame = `<rect x="${left}" y="${top}" width="${right - left}" height="${bottom - top}" fill="none" stroke="${colour}" stroke-width="${size / 6}"/>`;
    if (!category) return frame;
    // Half the letters' height is near enough to their width to keep a label inside the picture.
    const x = Math.max(size / 4, Math.min(left, image.width - category.length * size * 0.6));
    const y = Math.min(bottom + size, image.height - size / 3);
    return `${frame}<text x="${x}" y="${y}" font-family="sans-serif" font-size="${size}" fill="white" stroke="${colour}" stroke-width="${size / 3}" stroke-linejoin="round" paint-order="stroke">${escaped(category)}</text>`;
  });
  return shapes.join("");
}

/** Shows the picture as the line's visual rationale, with its regions framed and their outlines tinted. */
export async function show(
  context: Pick<StepContext, "showPicture">,
  image: Image,
  objects: readonly Region[] = [],
  side: number = STEP_SIDE,
): Promise<void> {
  const { data, info } = await fitted(image.pixels(), side).raw().toBuffer({ resolveWithObject: true });
  const size = { width: info.width, height: info.height };
  const layers: OverlayOptions[] = [];
  for (const [index, object] of objects.entries()) {
    if (!object.mask()) continue;
    const alpha = (await coverage([object], image, size)).map((value) => value / 2);
    const input = await sharp({ create: { ...size, channels: 3, background: colourOf(index) } })
      .joinChannel(Buffer.from(alpha), { raw: { ...size, channels: 1 } })
      .raw()
      .toBuffer();
    layers.push({ input, raw: { ...size, channels: 4 } });
  }
  if (objects.length > 0) layers.push(layer(frames(objects, image), image, size));
  context.showPicture(await dataUrl(sharp(data, { raw: { ...size, channels: 3 } }).composite(layers)));
}
