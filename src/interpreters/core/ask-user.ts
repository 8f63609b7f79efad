import { z } from "zod";
import { defineStep } from "../../kit/steps.ts";

export const askUser = defineStep({
  name: "ASK_USER",
  summary: "Stops to ask for something that the question leaves out.",
  input: z.object({ question: z.string().min(1).describe("What to ask, in the user's language.") }),
  output: z.null(),
  stops: true,
  examples: [
    { question: "Where is it?", program: 'ASK=ASK_USER(question="Which place do you mean?")' },
    { question: "あの店の場所を教えて", program: 'ASK=ASK_USER(question="お店の名前を教えてください。")' },
    { question: "Show me that one on a map", program: 'ASK=ASK_USER(question="Which place should I show?")' },
  ],
  run: ({ question }, context) => context.stop("needs_input", question),
});
