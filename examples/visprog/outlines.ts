import type { Box, Image } from "./image.ts";
import { boundsOf, INSIDE, type Mask, overlap, Region } from "./region.ts";

/** Points that lie on one object. */
export type Prompt = readonly (readonly [x: number, y: number])[];

export interface Outline {
  readonly mask: Mask;
  /** How good the segmenter takes it to be, up to about 1. */
  readonly score: number;
}

/** What `SEG` can name. Anything else is outlined with no category. */
export const THINGS =
  `person bicycle car motorcycle airplane bus train truck boat sign flag bench bird cat dog horse sheep cow
  bear bag umbrella ball bottle glass cup plate bowl fork knife spoon fruit cake chair sofa bed table lamp television laptop
  phone book clock flower tree building tower bridge statue`.split(/\s+/);

/** Points on each side of the grid that finds what the detector has no name for. */
const GRID = 5;
/** An outline is a thing's if their boxes overlap this much. */
const LEAST_FIT = 0.5;
/** An outline is new if this much of it lies outside the others. */
const LEAST_FRESH = 0.7;
/** An outline with no name must be this good, and this much of the picture. */
const UNNAMED = { score: 0.88, share: 0.01 };
/** As shares of a box, the middle first. Points are the one prompt that every export of SAM takes. */
const CROSS: Prompt = [
  [0.5, 0.5],
  [0.3, 0.5],
  [0.7, 0.5],
  [0.5, 0.3],
  [0.5, 0.7],
];

/** The middle of each thing, a cross on it for one of many parts, and a grid over the rest. */
export function promptsFor(things: readonly Region[], { width, height }: Image): Prompt[] {
  const within = ([left, top, right, bottom]: Box, shares: Prompt): Prompt =>
    shares.map(([x, y]) => [left + x * (right - left), top + y * (bottom - top)]);
  const grid = Array.from({ length: GRID ** 2 }, (_, at) =>
    within([0, 0, width, height], [[((at % GRID) + 0.5) / GRID, (Math.floor(at / GRID) + 0.5) / GRID]]),
  );
  return [...things.flatMap(({ box }) => [within(box, CROSS.slice(0, 1)), within(box, CROSS)]), ...grid];
}

/** The share of a mask that none of the regions covers. All the masks have one size. */
function freshShare({ data }: Mask, regions: readonly Region[]): number {
  const others = regions.flatMap((region) => region.mask()?.data ?? []);
  let [inside, fresh] = [0, 0];
  for (let at = 0; at < data.length; at++) {
    if ((data[at] ?? 0) < INSIDE) continue;
    inside++;
    if (others.every((other) => (other[at] ?? 0) < INSIDE)) fresh++;
  }
  return fresh / inside;
}

/** Gives each thing the outline that fits its box, and then adds the outlines of what is left, such as sky and ground. */
export function outlined(things: readonly Region[], outlines: readonly Outline[], image: Image): Region[] {
  const offered = outlines.flatMap(({ mask, score }) => {
    const box = boundsOf(mask, image);
    const share = mask.data.filter((value) => value >= INSIDE).length / mask.data.length;
    return box ? { mask, score, box, share } : [];
  });
  const regions: Region[] = [];
  for (const { box, category } of things) {
    // The fit counts twice, as the background around a large thing has nearly its box and scores well.
    const merit = (one: { box: Box; score: number }): number => overlap(one.box, box) ** 2 * one.score;
    const [best] = offered.filter((one) => overlap(one.box, box) >= LEAST_FIT).sort((a, b) => merit(b) - merit(a));
    // The detector also finds a thing's parts, under the same name.
    const rivals = regions.filter((other) => other.category === category || other.mask() === best?.mask);
    if (best && freshShare(best.mask, rivals) >= LEAST_FRESH) regions.push(new Region(best.box, category, best.mask));
  }
  const rest = offered.filter(({ score, share }) => score >= UNNAMED.score && share >= UNNAMED.share);
  for (const { box, mask } of rest.sort((a, b) => b.share - a.share))
    if (freshShare(mask, regions) >= LEAST_FRESH) regions.push(new Region(box, null, mask));
  return regions;
}
