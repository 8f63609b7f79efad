import { defineStep, type Example, z } from "stepline/kit";
import { show } from "./drawing.ts";
import { type Box, type Image, image } from "./image.ts";
import { grown, regions } from "./region.ts";
import { describeImage } from "./wording.ts";

/** A crop is this much larger than its box, so that the object keeps some of its surroundings. */
const MARGIN = 1.5;

/** Each part is measured from the centre of the first box, or of the picture when there is no box. */
function cropStep(
  name: string,
  summary: string,
  part: (x: number, y: number, image: Image, box: Box) => Box,
  examples: Example[] = [],
) {
  return defineStep({
    name,
    summary,
    input: z.object({
      image: image(),
      box: regions(),
    }),
    output: image(),
    examples,
    describe: describeImage,
    async run({ image, box: [first] }, context) {
      if (!first) context.warn("no_box", `${name} was given no box, so it went by the whole image.`);
      const [left, top, right, bottom] = first?.box ?? [0, 0, image.width, image.height];
      const cropped = await image.crop(part((left + right) / 2, (top + bottom) / 2, image, [left, top, right, bottom]));
      await show(context, cropped);
      return cropped;
    },
  });
}

function example(question: string, object: string, step: string, asked: string): Example[] {
  const program = `A=LOC(image=IMAGE, object="${object}")\nB=${step}(image=IMAGE, box=A)\nC=VQA(image=B, question="${asked}")`;
  return [{ question, variables: ["IMAGE"], program }];
}

export const cropSteps = [
  cropStep(
    "CROP",
    "The part of an image in a box.",
    (_x, _y, _image, box) => grown(box, MARGIN),
    example("What is written on the sign?", "sign", "CROP", "What does the sign say?"),
  ),
  cropStep(
    "CROP_LEFTOF",
    "The part left of a box.",
    (x, _, { height }) => [0, 0, x, height],
    example("What is to the left of the lamp?", "lamp", "CROP_LEFTOF", "What is this?"),
  ),
  cropStep("CROP_RIGHTOF", "The part right of a box.", (x, _, { width, height }) => [x, 0, width, height]),
  cropStep("CROP_ABOVE", "The part above a box.", (_, y, { width }) => [0, 0, width, y]),
  cropStep(
    "CROP_BELOW",
    "The part below a box.",
    (_, y, { width, height }) => [0, y, width, height],
    example("机の下にいる動物は？", "desk", "CROP_BELOW", "What animal is this?"),
  ),
];
