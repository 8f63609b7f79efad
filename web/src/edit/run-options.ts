import type { Json } from "stepline/client";
import { detectLanguage } from "../../../src/runtime/language.ts";
import { variablesOf } from "./saved/parameters.ts";
import type { Draft } from "./use-draft.ts";

/** What a run of the draft is given, on the screen and in its curl. The answer is in its question's language. */
export function runOptionsOf({ example, question, parameters }: Draft): {
  variables: Record<string, Json>;
  language?: string;
} {
  const asked = example?.question ?? question;
  return { variables: variablesOf(parameters), language: asked ? detectLanguage(asked) : undefined };
}
