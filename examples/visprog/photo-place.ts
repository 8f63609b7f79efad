import { defineStep, generateJson, inLanguage, StepError, z } from "stepline/kit";
import { show } from "./drawing.ts";
import { image } from "./image.ts";

const variables = ["IMAGE"];
const WHERE = "A=PHOTO_PLACE(image=IMAGE)\nB=REVERSE_GEOCODE(at=A)";
const QUESTION =
  'Which landmark or town does this photo show? Reply as {"place": "name, town"}, or {"place": null} if you cannot tell.';

export const photoPlace = defineStep({
  name: "PHOTO_PLACE",
  summary: "Where a photo was taken, for any place argument: its GPS tag, else a guess.",
  input: z.object({ image: image() }),
  output: z.union([z.object({ lat: z.number(), lng: z.number() }), z.string()]),
  examples: [
    { question: "Where was this photo taken?", variables, program: WHERE },
    {
      question: "Where was this taken, and which cafes are open near it?",
      variables,
      program: `${WHERE}\nC=NEARBY(query="cafe", near=A, open_at="now")\nD=RESULT(var=C or B, say="It was taken near {B.name}. Open there now: {C or 'none'}")`,
    },
    { question: "この写真の場所への行き方は？", variables, program: "A=PHOTO_PLACE(image=IMAGE)\nB=ROUTE(to=A)" },
  ],
  async run({ image }, context) {
    const { model, language } = context;
    await show(context, image);
    const tagged = image.takenAt();
    if (tagged) return tagged;
    const { place } = model.acceptsImages
      ? await generateJson(model, {
          messages: [{ role: "user", content: QUESTION, images: [await image.forModel()] }],
          schema: z.object({ place: z.string().nullable() }),
          maxTokens: 60,
        })
      : { place: null };
    if (!place?.trim())
      throw new StepError("The photo has no GPS tag, and no model recognised the place.", {
        code: "not_found",
        text: inLanguage(language, {
          en: "The photo does not record where it was taken, and I do not recognise the place.",
          ja: "この写真には位置情報がなく、写っている場所も特定できませんでした。",
        }),
      });
    context.warn("place_guessed", `The photo has no GPS tag, so the model guessed "${place}".`, {
      text: inLanguage(language, {
        en: "The photo does not record where it was taken, so the place is a guess from what it shows.",
        ja: "この写真には位置情報がないため、場所は写っているものからの推測です。",
      }),
    });
    return place;
  },
});
