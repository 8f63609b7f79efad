import { defineStep, type Example, type Step, type StepContext, z } from "stepline/kit";
import { ANSWER_SIDE, layer, show } from "./drawing.ts";
import { EMOJI_NAMES, emojiOver } from "./emoji.ts";
import { type Image, image } from "./image.ts";
import { type Editor, missingEditor } from "./image-editor.ts";
import { blend, Region, region, regions, scaled } from "./region.ts";
import { indexOfMost, namesIn, refuseCrowd, refuseNothing } from "./tagging.ts";
import { required, type Vision } from "./vision.ts";
import { describeImage, describeObjects } from "./wording.ts";

/** The blur's radius, as a share of the longer side, so that it looks the same at any size. */
const BLUR = 0.012;
const CUT_OUT_SIDE = 640;

const example = (question: string, program: string): Example[] => [{ question, program, variables: ["IMAGE"] }];
const selecting = (query: string): string =>
  `A=SEG(image=IMAGE)\nB=SELECT(image=IMAGE, object=A, query="${query}", category=None)`;

/** Each object alone on black, so that a wall is not taken for the person in front of it. */
async function cutOuts(whole: Image, objects: readonly Region[]): Promise<Image[]> {
  const small = await whole.edit((pixels) => pixels.resize(CUT_OUT_SIDE, CUT_OUT_SIDE, { fit: "inside" }));
  const black = await small.edit((pixels) => pixels.linear(0, 0));
  return Promise.all(
    objects.map(async (object) => {
      const box = scaled(object.box, small.width / whole.width, small.height / whole.height);
      return (await blend(small, black, [new Region(box, null, object.mask())])).crop(box);
    }),
  );
}

function editStep<Shape extends z.ZodRawShape>(
  name: string,
  summary: string,
  more: Shape,
  examples: Example[],
  edit: (image: Image, objects: Region[], input: z.output<z.ZodObject<Shape>>, context: StepContext) => Promise<Image>,
): Step {
  return defineStep({
    name,
    summary,
    input: z.object({ image: image(), object: regions() }).extend(more as z.ZodRawShape) as z.ZodObject,
    output: image(),
    examples,
    describe: describeImage,
    async run(given, context) {
      const input = given as { image: Image; object: Region[] } & z.output<z.ZodObject<Shape>>;
      refuseNothing(name, input.object, context.language);
      const edited = await edit(input.image, input.object, input, context);
      await show(context, edited, [], ANSWER_SIDE);
      return edited;
    },
  });
}

export function editingSteps(vision: Vision | undefined, editor: Editor | undefined): Step[] {
  const seg = defineStep({
    name: "SEG",
    summary: "Every object in an image, with its outline, and a category if it is a common thing.",
    input: z.object({ image: image() }),
    output: z.array(region()),
    describe: describeObjects,
    async run({ image }, context) {
      const objects = await required(vision, "SEG").segment(image, context.signal);
      await show(context, image, objects);
      return objects;
    },
  });

  const select = defineStep({
    name: "SELECT",
    summary: "Of an image's objects, the best match for each comma-separated phrase in `query`.",
    input: z.object({
      image: image(),
      object: regions(),
      query: z.string().min(1),
      category: z.string().nullable().optional(),
    }),
    output: z.array(region()),
    describe: describeObjects,
    async run({ image, object: all, query, category }, context) {
      const called = (objects: Region[], name?: string | null): Region[] =>
        objects.filter((object) => name && object.category?.toLowerCase() === name.toLowerCase());
      const ofCategory = called(all, category);
      const objects = ofCategory.length > 0 ? ofCategory : all;
      const phrases = await namesIn(query);
      const chosen = new Map(phrases.flatMap((phrase) => called(objects, phrase)).map((object) => [object, object]));
      const unmatched = phrases.filter((phrase) => called(objects, phrase).length === 0);
      if (unmatched.length > 0 && objects.length > 0) {
        refuseCrowd(objects);
        const model = required(vision, "SELECT");
        const scores = await model.classify(await cutOuts(image, objects), unmatched, context.signal);
        for (const [index, phrase] of unmatched.entries()) {
          const best = objects[indexOfMost(scores.map((row) => row[index] ?? 0))];
          if (best) chosen.set(best, best.category ? best : best.named(phrase));
        }
      }
      await show(context, image, [...chosen.values()]);
      return [...chosen.values()];
    },
  });

  return [
    seg,
    select,
    editStep(
      "COLORPOP",
      "The image in grey, except the objects.",
      {},
      example("Make a colour pop of the red bus", `${selecting("red bus")}\nC=COLORPOP(image=IMAGE, object=B)`),
      async (image, objects) => blend(image, await image.edit((pixels) => pixels.modulate({ saturation: 0 })), objects),
    ),
    editStep(
      "BGBLUR",
      "The image blurred, except the objects.",
      {},
      example("人物の背景をぼかして", `${selecting("person")}\nC=BGBLUR(image=IMAGE, object=B)`),
      async (image, objects) => {
        const sigma = Math.min(Math.max(1, BLUR * Math.max(image.width, image.height)), 100);
        return blend(image, await image.edit((pixels) => pixels.blur(sigma)), objects);
      },
    ),
    editStep(
      "EMOJI",
      "The image with an emoji over each object.",
      { emoji: z.enum(EMOJI_NAMES) },
      example("Hide the faces with ;)", 'A=FACEDET(image=IMAGE)\nB=EMOJI(image=IMAGE, object=A, emoji="winking_face")'),
      (image, objects, { emoji }) =>
        image.edit((pixels) =>
          pixels.composite([layer(objects.map(({ box }) => emojiOver(box, emoji)).join(""), image)]),
        ),
    ),
    editStep(
      "REPLACE",
      "The image with the objects repainted as `prompt` says.",
      { prompt: z.string().min(1) },
      editor
        ? example(
            "Turn the sofa into a piano",
            `${selecting("sofa")}\nC=REPLACE(image=IMAGE, object=B, prompt="piano")`,
          )
        : [],
      // A mask only guides such a model, so the rest of the picture is taken from the original.
      async (image, objects, { prompt }, context) =>
        blend(await (editor ?? missingEditor)(image, objects, prompt, context), image, objects),
    ),
  ];
}
