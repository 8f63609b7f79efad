import { z } from "zod";
import { defineStep } from "../../kit/steps.ts";

const MOST_CHOICES = 8;

export const askUser = defineStep({
  name: "ASK_USER",
  summary: "Stops to ask for something that the question leaves out.",
  input: z.object({
    question: z.string().min(1).describe("What to ask, in the user's language."),
    choices: z
      .array(z.string())
      .optional()
      .describe(`Replies to offer as buttons. The first ${MOST_CHOICES} are kept.`),
  }),
  output: z.null(),
  stops: true,
  examples: [
    { question: "Where is it?", program: 'ASK=ASK_USER(question="Which place do you mean?")' },
    { question: "あの店の場所を教えて", program: 'ASK=ASK_USER(question="お店の名前を教えてください。")' },
    {
      question: "Plan something for us",
      program: 'ASK=ASK_USER(question="How long do you have?", choices=["Two hours", "Half a day", "All day"])',
    },
    { question: "Show me that one on a map", program: 'ASK=ASK_USER(question="Which place should I show?")' },
  ],
  run: ({ question, choices = [] }, context) =>
    context.stop("needs_input", question, [...new Set(choices)].filter(Boolean).slice(0, MOST_CHOICES)),
});
