import type { Run } from "../runtime/executing/run.ts";
import { givenVariables } from "../runtime/executing/start-variables.ts";
import type { Message, Model } from "../runtime/model/model.ts";
import type { Example } from "../runtime/steps/step.ts";
import { handlesOf } from "../runtime/values/handles.ts";
import { Table } from "../runtime/values/table.ts";
import { conversationText } from "./conversation-text.ts";
import { describeValue } from "./describe-value.ts";
import { guidanceText } from "./guidance.ts";
import { matchingCells } from "./matching-cells.ts";
import { placesText } from "./places-text.ts";
import { questionText, type Request } from "./request-text.ts";
import { situationText } from "./situation-text.ts";
import { sourceHeading, sourcesText } from "./source-text.ts";
import { tableHeading, tableText } from "./table-text.ts";
import { tokensIn } from "./tokens.ts";

/** What a model is told, from what changes least to what changes most, so that a server can cache the start. */
export interface Prompt {
  /** The language and the steps. */
  readonly prefix: string;
  /** The caller's places and tables. Empty when there are none. */
  readonly data: string;
  /** Nearest first. */
  readonly examples: readonly Example[];
  /** What was chosen for this question, the user's situation, the conversation and the question. */
  readonly asked: string;
  /** What the results may take when the model looks at them. */
  readonly lookTokens: number;
}

const ASSUMED_CONTEXT_TOKENS = 32_000;
/** For the reply, a repair, and the short lines that are not counted. */
const RESERVED_TOKENS = 1_200;
/** However large the context, since every token is paid for. */
const MOST_DATA_TOKENS = 6_000;
/** The share of the free context that goes to data. The rest is for examples and the conversation. */
const DATA_SHARE = 0.6;
const MOST_CONVERSATION_TOKENS = 5_000;
const CONVERSATION_SHARE = 0.3;
const LOOK_TOKENS = { least: 300, most: 5_000 };
/** A model with less context than this is a small one, which advice on wording would only distract. */
const GUIDED_CONTEXT_TOKENS = 12_000;

export function isSmall(model: Model | undefined): boolean {
  return (model?.contextTokens ?? ASSUMED_CONTEXT_TOKENS) < GUIDED_CONTEXT_TOKENS;
}

/** Gathers a request's prompt. In a small context rows go first, then examples; steps, columns and the question stay. */
export async function buildPrompt(
  steps: string,
  examples: readonly Example[],
  request: Request,
  run: Run,
): Promise<Prompt> {
  const { model, sources = [], ownPlaces } = run.services;
  const context = model?.contextTokens ?? ASSUMED_CONTEXT_TOKENS;
  const isGuided = !isSmall(model) && !request.answerForm;
  const prefix = isGuided ? `${steps}\n\n${guidanceText(run.services.registry, request.mayLook === true)}` : steps;
  const given = givenVariables(run.input);
  const tables = given.filter((entry): entry is [string, Table] => entry[1] instanceof Table);
  const room = context - RESERVED_TOKENS - tokensIn(prefix);
  // The question has no say in this, or the data's text would change with it and miss the cache.
  const share = Math.min(room * DATA_SHARE, MOST_DATA_TOKENS) / (tables.length + sources.length + (ownPlaces ? 1 : 0));
  // A follow-up, or the instructions, may hold the words that find a source's tables.
  const topic = [request.question, request.history.at(-1)?.question, request.instructions].join(" ");

  const [places, described, sourceTexts, situation, conversation] = await Promise.all([
    placesText(run.services, share),
    Promise.all(tables.map(([name, table]) => tableParts(name, table, share, request.question, run))),
    sourcesText(topic, run, share),
    situationText(request, run),
    conversationText(
      request.history,
      run,
      Math.max(LOOK_TOKENS.least, Math.min(room * CONVERSATION_SHARE, MOST_CONVERSATION_TOKENS)),
    ),
  ]);
  const data = lines([places, ...described.map(({ text }) => text)]);
  const asked = lines([
    request.moreSteps,
    ...described.map(({ reminder }) => reminder),
    ...given.map(([name, value]) => (value instanceof Table ? undefined : describeValue(name, value, 0))),
    ...sourceTexts,
    situation,
    conversation,
    questionText(request),
  ]);
  let left = room - tokensIn(data) - tokensIn(asked);
  const fitting = examples.filter((example, index) => {
    left -= tokensIn(exampleText(example) + example.program);
    return index === 0 || left >= 0;
  });
  const lookTokens = Math.max(LOOK_TOKENS.least, Math.min(left, LOOK_TOKENS.most));
  return { prefix, data, examples: fitting, asked, lookTokens };
}

const lines = (parts: readonly (string | undefined)[]): string => parts.filter(Boolean).join("\n");

/** The reminder stands by the question as an example's table does, so that the model takes the right one. */
async function tableParts(
  name: string,
  table: Table,
  tokens: number,
  question: string,
  run: Run,
): Promise<{ text: string; reminder: string }> {
  const { text, isWhole } = await tableText(name, table, tokens, run);
  const matches = isWhole ? [] : await matchingCells(table, question, run);
  const cells = matches.length > 0 ? `Cells like the question: ${matches.join("; ")}` : undefined;
  return { text, reminder: lines([tableHeading(name, table), cells]) };
}

export function exampleText({ question, tables = {}, sources = {} }: Example): string {
  const schemas = Object.entries(tables).map(([name, headers]) => `Table ${name}: ${handlesOf(headers).join(" | ")}`);
  for (const [source, own] of Object.entries(sources)) {
    schemas.push(
      sourceHeading(source),
      ...Object.entries(own).map(([name, columns]) => `${name}(${columns.join(", ")})`),
    );
  }
  return [...schemas, `Question: ${question}`].join("\n");
}

function wholeProgramTurns(example: Example): Message[] {
  return [
    { role: "user", content: exampleText(example) },
    { role: "assistant", content: example.program },
  ];
}

/** The nearest example comes last, where a model heeds it most. */
export function promptMessages(
  { prefix, data, examples, asked }: Omit<Prompt, "lookTokens">,
  turnsOf: (example: Example) => Message[] = wholeProgramTurns,
): Message[] {
  // Cells are untrusted, so they stay out of the system message, and some chat templates insist that roles alternate.
  const dataTurns: Message[] = [
    { role: "user", content: `My data, for the last question:\n${data}`, endsPrefix: true },
    { role: "assistant", content: "Noted." },
  ];
  return [
    { role: "system", content: prefix, endsPrefix: true },
    ...(data ? dataTurns : []),
    ...examples.toReversed().flatMap((example) => turnsOf(example)),
    { role: "user", content: asked },
  ];
}
