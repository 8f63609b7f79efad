import { moreStepsText } from "../../prompts/catalogue.ts";
import { conversationText } from "../../prompts/conversation-text.ts";
import { describeValue } from "../../prompts/describe-value.ts";
import { promptMessages } from "../../prompts/prompt.ts";
import { questionText } from "../../prompts/request-text.ts";
import { tableHeading } from "../../prompts/table-text.ts";
import { givenVariables } from "../../runtime/executing/start-variables.ts";
import type { Message } from "../../runtime/model/model.ts";
import { Table } from "../../runtime/values/table.ts";
import type { Planning } from "../planning.ts";
import { jobOf } from "./jobs.ts";
import type { Offer } from "./offer.ts";

const INSTRUCTIONS = `Write a short program that answers the user's question. Reply with the program and nothing else.
Each line is NAME=STEP(argument=value), and uses the line before it. The last line's value is the answer.
Copy names from the question exactly. GPS is where the user is. PREVIOUS is the last answer's value.`;
const CONVERSATION_TOKENS = 400;

/**
 * Reading the prompt takes most of a small model's time, so it has only what the grammar cannot say: a few examples,
 * the steps that they do not show, and the tables' columns with no rows.
 */
export async function shortPrompt({ run, request }: Planning, { steps, examples, shown }: Offer): Promise<Message[]> {
  const untold = steps.filter((signature) => !(shown.has(signature.step.name) || jobOf(signature)));
  const asked = [
    moreStepsText(untold),
    ...givenVariables(run.input).map(([name, value]) =>
      value instanceof Table ? tableHeading(name, value) : describeValue(name, value, 0),
    ),
    await conversationText(request.history, run, CONVERSATION_TOKENS),
    questionText(request),
  ];
  return promptMessages({ prefix: INSTRUCTIONS, data: "", examples, asked: asked.filter(Boolean).join("\n") });
}
