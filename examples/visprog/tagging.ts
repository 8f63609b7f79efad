import { anyValue, defineStep, inLanguage, type Step, StepError, Table, z } from "stepline/kit";
import { ANSWER_SIDE, frames, layer, show } from "./drawing.ts";
import { image } from "./image.ts";
import { locate } from "./looking.ts";
import { grown, Region, region, regions } from "./region.ts";
import { required, type Vision } from "./vision.ts";
import { describeImage, describeObjects } from "./wording.ts";

const variables = ["IMAGE"];
const MAX_CATEGORIES = 100;
const MAX_OBJECTS = 50;
/** A classifier does better with a little of an object's surroundings. */
const MARGIN = 1.2;
/** What a lone category is weighed against. */
const OTHER = "something else";

export const indexOfMost = (scores: readonly number[]): number => scores.indexOf(Math.max(...scores));

export function refuseCrowd(objects: readonly Region[]): void {
  if (objects.length > MAX_OBJECTS)
    throw new StepError(`At most ${MAX_OBJECTS} objects can be told apart, and there are ${objects.length}.`);
}

/** Names from a list, from text with commas, or from a table's first column, as `LIST` gives. */
export async function namesIn(given: unknown): Promise<string[]> {
  const items =
    given instanceof Table
      ? (await given.rows({ limit: MAX_CATEGORIES + 1 })).map(([name]) => name)
      : typeof given === "string"
        ? given.split(/[,、]/)
        : [given].flat();
  const names = new Set(items.flatMap((item) => (typeof item === "string" && item.trim()) || []));
  if (names.size === 0 || items.length > MAX_CATEGORIES)
    throw new StepError(`Give from 1 to ${MAX_CATEGORIES} names, as a list or a table.`);
  return [...names];
}

export function taggingSteps(vision: Vision | undefined): Step[] {
  const facedet = defineStep({
    name: "FACEDET",
    summary: "The human faces in an image, as objects.",
    input: z.object({ image: image() }),
    output: z.array(region()),
    describe: ({ length }, language) =>
      inLanguage(language, { en: `Faces found: ${length}.`, ja: `顔が${length}件見つかりました。` }),
    async run({ image }, context) {
      const faces = (await locate(vision, image, "human face", context)).map((box) => new Region(box, "face"));
      await show(context, image, faces);
      return faces;
    },
  });

  const classify = defineStep({
    name: "CLASSIFY",
    summary: "Gives each category to the object that fits it best; with no `object`, to the whole image.",
    input: z.object({ image: image(), object: regions().optional(), categories: anyValue() }),
    output: z.array(region()),
    examples: [
      {
        question: "Is this a temple, a shrine or a castle?",
        variables,
        program: 'A=CLASSIFY(image=IMAGE, categories=["temple", "shrine", "castle"])',
      },
    ],
    describe: describeObjects,
    async run({ image, object: objects = [new Region([0, 0, image.width, image.height])], categories }, context) {
      const [model, names] = [required(vision, "CLASSIFY"), await namesIn(categories)];
      refuseCrowd(objects);
      if (objects.length === 0) return [];
      const labels = names.length === 1 ? [...names, OTHER] : names;
      const crops = await Promise.all(objects.map(({ box }) => image.crop(grown(box, MARGIN))));
      const scores = await model.classify(crops, labels, context.signal);
      const choices = scores.map(indexOfMost);
      // As in VisProg, a name goes to one object only: two faces are not the same person.
      const named = objects.flatMap((object, index) => {
        const choice = choices[index] ?? -1;
        const rivals = scores.map((row, other) => (choices[other] === choice ? (row[choice] ?? 0) : -Infinity));
        const name = names[choice];
        return name && indexOfMost(rivals) === index ? object.named(name) : [];
      });
      await show(context, image, named);
      return named;
    },
  });

  const tag = defineStep({
    name: "TAG",
    summary: "The image with each object framed and labelled.",
    input: z.object({ image: image(), object: regions() }),
    output: image(),
    examples: [
      {
        question: "Tag the members of the Beatles",
        variables,
        program:
          'A=FACEDET(image=IMAGE)\nB=LIST(query="members of the Beatles", max=4)\nC=CLASSIFY(image=IMAGE, object=A, categories=B)\nD=TAG(image=IMAGE, object=C)',
      },
      {
        question: "この犬の犬種をタグ付けして",
        variables,
        program:
          'A=LOC(image=IMAGE, object="dog")\nB=LIST(query="common dog breeds", max=20)\nC=CLASSIFY(image=IMAGE, object=A, categories=B)\nD=TAG(image=IMAGE, object=C)',
      },
    ],
    describe: describeImage,
    async run({ image, object: objects }, context) {
      refuseNothing("TAG", objects, context.language);
      const tagged = await image.edit((pixels) => pixels.composite([layer(frames(objects, image), image)]));
      await show(context, tagged, [], ANSWER_SIDE);
      return tagged;
    },
  });

  return [facedet, classify, tag];
}

/** An unchanged picture must not pass for an edited one, least of all when a face was to be hidden. */
export function refuseNothing(step: string, objects: readonly Region[], language: string): void {
  if (objects.length > 0) return;
  throw new StepError(`${step} was given no object.`, {
    code: "not_found",
    text: inLanguage(language, {
      en: "I could not find that in the picture, so nothing was changed.",
      ja: "画像の中に対象が見つからなかったため、変更していません。",
    }),
  });
}
