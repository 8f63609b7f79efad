import { z } from "zod";
import { defineStep, generateJson, table } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { Table } from "../../kit/values.ts";

const TOKENS_A_NAME = 30;

export const list = defineStep({
  name: "LIST",
  summary: "Well-known names from your own knowledge.",
  input: z.object({
    query: z.string().min(1).describe("What to list."),
    max: z.int().min(1).max(100).default(10).describe("The most names wanted."),
  }),
  output: table(),
  columns: ["name"],
  examples: [
    {
      question: "Map the capitals of the Baltic states",
      program: 'NAMES=LIST(query="capitals of the Baltic states", max=3)\nSPOTS=GEOCODE(query=NAMES)',
    },
    {
      question: "四国の県庁所在地を地図に出して",
      program: 'NAMES=LIST(query="四国の県庁所在地", max=4)\nSPOTS=GEOCODE(query=NAMES)',
    },
    { question: "Name five Greek islands", program: 'NAMES=LIST(query="Greek islands", max=5)' },
  ],
  async run({ query, max }, context) {
    const instruction = `List at most ${max} names, in the language of the request, and only ones that you are sure of. Reply with JSON: {"names": ["...", "..."]}`;
    const { names } = await generateJson(context.model, {
      messages: [
        { role: "system", content: instruction },
        { role: "user", content: query },
      ],
      schema: z.object({ names: z.array(z.string()) }),
      decodeAs: z.object({ names: z.array(z.string().max(80)).max(max) }),
      maxTokens: 50 + max * TOKENS_A_NAME,
    });
    const unverified = messages(context.language).answer.fromModelKnowledge;
    context.warn("model_knowledge", unverified);
    const distinct = new Set(names.map((name) => name.trim()).filter(Boolean));
    return new Table(
      [{ header: "name", type: "text" }],
      [...distinct].slice(0, max).map((name) => [name]),
    );
  },
});
