import { defineStep, generateJson, type Step, type StepContext, z } from "stepline/kit";
import { show } from "./drawing.ts";
import { type Box, Image, image } from "./image.ts";
import { Region, scaled } from "./region.ts";
import type { Vision } from "./vision.ts";
import { describeCount } from "./wording.ts";

const variables = ["IMAGE"];
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split(" ");
/** The model gives coordinates on this scale, so that it need not know the picture's size. */
const SCALE = 1_000;

/** Programs compare answers with 'yes' and add them up, so "Yes." and "two" are brought to one form. */
function plainAnswer(answer: string): string {
  const text = answer.trim().replace(/[.。!]$/, "");
  const word = text.toLowerCase();
  if (NUMBER_WORDS.includes(word)) return String(NUMBER_WORDS.indexOf(word));
  return word === "yes" || word === "no" ? word : text;
}

export const vqa = defineStep({
  name: "VQA",
  summary: "A short answer to a question about an image.",
  input: z.object({ image: image(), question: z.string() }),
  output: z.string(),
  opens: {
    extensions: [".jpg", ".jpeg", ".png", ".webp", ".avif", ".gif", ".tif", ".tiff"],
    variable: "IMAGE",
    open: (bytes) => Image.open(bytes),
  },
  examples: [
    {
      question: "What colour is the door?",
      variables,
      program: 'A=VQA(image=IMAGE, question="What colour is the door?")',
    },
    {
      question: "Is it true that exactly one of the two images shows snow?",
      variables: ["LEFT", "RIGHT"],
      program:
        'A=VQA(image=LEFT, question="Is there snow?")\nB=VQA(image=RIGHT, question="Is there snow?")\nC=EVAL(expr="A != B")',
    },
    {
      question: "この写真に何人写っている？",
      variables,
      program: 'A=VQA(image=IMAGE, question="How many people are there?")',
    },
  ],
  async run({ image, question }, context) {
    await show(context, image);
    const content = `${question}\nReply as {"answer": "..."} with yes, no, a number, a name, or a word or two in lower case.`;
    const { answer } = await generateJson(context.model, {
      messages: [{ role: "user", content, images: [await image.forModel()] }],
      schema: z.object({ answer: z.string().min(1) }),
      maxTokens: 60,
    });
    return plainAnswer(answer);
  },
});

/** In VisProg, these four names are halves of the picture. */
function half(name: string, { width, height }: Image): Box | undefined {
  return new Map<string, Box>([
    ["TOP", [0, 0, width, height / 2]],
    ["BOTTOM", [0, height / 2, width, height]],
    ["LEFT", [0, 0, width / 2, height]],
    ["RIGHT", [width / 2, 0, width, height]],
  ]).get(name);
}

const coordinate = z.number().min(0).max(SCALE);
const found = z
  .object({ left: coordinate, top: coordinate, right: coordinate, bottom: coordinate })
  .refine(({ left, top, right, bottom }) => left < right && top < bottom);

/** The boxes around each such object, from the local detector or else from the chat model. */
export async function locate(
  vision: Vision | undefined,
  image: Image,
  object: string,
  { model, signal }: Pick<StepContext, "model" | "signal">,
): Promise<Box[]> {
  if (vision) return vision.detect(image, object, signal);
  const content = `Find every ${JSON.stringify(object)} in the image, the clearest first. Reply as {"boxes": [{"left", "top", "right", "bottom"}]}, from 0 to ${SCALE} across and down the image. If there is none, the list is empty.`;
  const { boxes } = await generateJson(model, {
    messages: [{ role: "user", content, images: [await image.forModel()] }],
    schema: z.object({ boxes: z.array(found) }),
    maxTokens: 600,
  });
  const [x, y] = [image.width / SCALE, image.height / SCALE];
  return boxes.map(({ left, top, right, bottom }) => scaled([left, top, right, bottom], x, y));
}

export function locStep(vision: Vision | undefined): Step {
  return defineStep({
    name: "LOC",
    summary: "The boxes around each such object, named in English, in an image.",
    input: z.object({ image: image(), object: z.string() }),
    output: z.array(z.array(z.number())),
    examples: [
      {
        question: "Count the boats in the picture.",
        variables,
        program: 'A=LOC(image=IMAGE, object="boat")\nB=COUNT(box=A)',
      },
      {
        question: "Are there more dogs in the first photo than in the second?",
        variables: ["IMAGE", "IMAGE_2"],
        program: 'A=LOC(image=IMAGE, object="dog")\nB=LOC(image=IMAGE_2, object="dog")\nC=EVAL(expr="len(A) > len(B)")',
      },
    ],
    describe: describeCount,
    async run({ image, object }, context) {
      const side = half(object, image);
      const boxes = side ? [side] : await locate(vision, image, object, context);
      await show(
        context,
        image,
        boxes.map((box) => new Region(box)),
      );
      return boxes.map((box) => box.map(Math.round));
    },
  });
}
