import { z } from "zod";
import { wordsOf } from "../prompts/words.ts";
import { StepError } from "../runtime/errors.ts";
import type { ModelReply, ModelRequest } from "../runtime/model/model.ts";
import type { QuestionKey } from "./question-key.ts";
import { digest, firstDifference, plain, RecordingTape, type ReplayingTape, replayTake, takeSchema } from "./tape.ts";

const messageSchema = z.object({ role: z.string(), content: z.string(), images: z.array(z.string()).optional() });
export const modelTakeSchema = takeSchema.extend({
  /** A planner's call has neither `step` nor `messages`: its place in the order is all that tells it from the next. */
  request: z.object({
    step: z.string().optional(),
    isJson: z.boolean(),
    messages: z.array(messageSchema).optional(),
    /** The program so far, when one more line of it was asked for. */
    begun: z.string().optional(),
  }),
});
export type ModelTake = z.infer<typeof modelTakeSchema>;

/** One call of the engine, and the model calls that it made. */
export const questionSchema = z.object({
  key: z.record(z.string(), z.unknown()),
  calls: z.array(modelTakeSchema),
  /** What was written a line at a time. Which of its lines the model is asked for depends on the built-in examples. */
  program: z.string().optional(),
});
export type RecordedQuestion = z.infer<typeof questionSchema>;

/** The model's part in one call of the engine. */
export interface Session {
  generate(request: ModelRequest, live: () => Promise<ModelReply>): Promise<ModelReply>;
  /** The recorded replies are whole programs, so the model must not be asked for lines. */
  readonly wroteWhole?: boolean;
  /** Notes the program of a model that can write a line at a time. */
  end?(program: string): void;
}

export interface ModelTape {
  /** Starts a call of the engine, and gives what answers its model calls. */
  begin(key: QuestionKey): Session;
}

function recordedRequest({ step, jsonSchema, messages }: ModelRequest): ModelTake["request"] {
  const isJson = jsonSchema !== undefined;
  const last = messages.at(-1);
  if (step === undefined) return { isJson, ...(last?.role === "assistant" && { begun: last.content }) };
  const kept = messages.map(({ role, content, images }) => ({
    role,
    content,
    images: images?.map(({ bytes }) => digest(bytes)),
  }));
  return { step, isJson, messages: kept };
}

const isWholeProgram = ({ request }: ModelTake): boolean =>
  request.step === undefined && request.begun === undefined && !request.isJson;

/** What a model would write after `begun` on its way to a program: the end of that line and the next, or else all of it. */
function continuationOf(program: string, begun: string | undefined): string {
  if (begun === undefined) return program;
  const rest = program.startsWith(begun) ? program.slice(begun.length) : "";
  return rest.split("\n", begun === "" ? 1 : 2).join("\n");
}

export function recordingModelTape(questions: RecordedQuestion[], secrets: readonly string[]): ModelTape {
  return {
    begin(key) {
      const tape = new RecordingTape(secrets);
      const question: RecordedQuestion = { key: plain(key, secrets) as QuestionKey, calls: tape.takes as ModelTake[] };
      questions.push(question);
      return {
        generate: (request, live) =>
          tape.play({ to: "model", request: recordedRequest(request), signal: request.signal, live }),
        end(program) {
          if (!question.calls.some(isWholeProgram)) question.program = plain(program, secrets) as string;
        },
      };
    },
  };
}

/** A recording's model calls, in whichever format they were written. */
export interface ModelCalls {
  readonly questions: readonly RecordedQuestion[];
  /** Steps' calls that the file does not tie to a question. */
  readonly loose: readonly ModelTake[];
  /** As much of a key as the file has. */
  keyOf(key: QuestionKey): QuestionKey;
}

/** Less alike than this, a loose call was made for something else. */
const LEAST_LIKENESS = 0.2;

/** Replays by question and order, so that a change to Stepline's prompts leaves a recording good. */
export class ReplayingModelTape implements ModelTape {
  readonly unasked: RecordedQuestion[];
  readonly #loose: ModelTake[];
  readonly #keyOf: ModelCalls["keyOf"];
  readonly #ownSteps: ReadonlySet<string>;
  readonly #tape: ReplayingTape;

  constructor({ questions, loose, keyOf }: ModelCalls, ownSteps: ReadonlySet<string>, tape: ReplayingTape) {
    this.unasked = [...questions];
    this.#loose = [...loose];
    this.#keyOf = keyOf;
    this.#ownSteps = ownSteps;
    this.#tape = tape;
  }

  begin(given: QuestionKey): Session {
    const key = this.#tape.plain(this.#keyOf(given));
    const [recorded] = extract(
      this.unasked,
      this.unasked.findIndex((each) => isSame(each.key, key)),
    );
    const calls = [...(recorded?.calls ?? [])];
    const generate: Session["generate"] = async (asked) => {
      const request = this.#tape.plain(recordedRequest(asked));
      const isOwn = request.step !== undefined && this.#ownSteps.has(request.step);
      const take = this.#takeFor(request, isOwn, calls);
      if (take) return replayTake(take, asked.signal);
      if (!recorded) throw this.#tape.stale(this.#whyUnknown(key));
      if (recorded.program && request.step === undefined && !request.isJson)
        return { text: continuationOf(recorded.program, request.begun) };
      if (isOwn) {
        const nearest = [...calls, ...this.#loose].find(
          (each) => (each.request.step ?? request.step) === request.step && each.request.messages,
        );
        const difference = firstDifference(nearest?.request.messages ?? [], request.messages);
        throw this.#tape.stale(`${request.step}'s call to the model differs from the recorded one.\n${difference}`);
      }
      // A later release may ask more than the one that recorded. It then goes on as it would with the model down.
      throw new StepError("The recording has no reply for this call to the model.", { code: "provider_failed" });
    };
    return { generate, wroteWhole: recorded?.program === undefined && calls.some(isWholeProgram) };
  }

  #takeFor(request: ModelTake["request"], isOwn: boolean, calls: ModelTake[]): ModelTake | undefined {
    const { step, isJson, messages, begun } = request;
    if (step === undefined)
      return extract(
        calls,
        calls.findIndex((take) => !take.request.step && take.request.isJson === isJson && take.request.begun === begun),
      )[0];
    // Lines that overlap have no fixed order, so a built-in step gets the reply to the data most like its own.
    const pool = this.#loose.length > 0 ? this.#loose : calls;
    const scores = pool.map(({ request: recorded }) => {
      if (pool === calls && recorded.step !== step) return -1;
      if (isSame(recorded.messages, messages)) return 2;
      const score = isOwn ? -1 : likeness(recorded, request);
      return pool === calls || score >= LEAST_LIKENESS ? score : -1;
    });
    const best = Math.max(0, ...scores);
    return extract(pool, scores.indexOf(best))[0];
  }

  #whyUnknown(key: QuestionKey): string {
    const nearest = this.unasked.find((each) => each.key.question === key.question) ?? this.unasked[0];
    return nearest
      ? `A call to the model differs from the recorded one.\n${firstDifference(nearest.key, key)}`
      : `A call to the model was not recorded${key.question ? `: ${key.question}` : "."}`;
  }
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const extract = <Item>(items: Item[], index: number): Item[] => (index < 0 ? [] : items.splice(index, 1));

/** The Jaccard index of two requests' pairs of words, leaving out the system message, which is all wording. */
function likeness(...requests: readonly ModelTake["request"][]): number {
  const [a = new Set(), b = new Set()] = requests.map(({ messages = [] }) => {
    const words = messages.flatMap(({ role, content }) => (role === "system" ? [] : wordsOf(content)));
    return new Set(words.flatMap((word, index) => [word, `${words[index - 1]} ${word}`]));
  });
  const shared = [...a].filter((term) => b.has(term)).length;
  return shared / (a.size + b.size - shared || 1);
}
