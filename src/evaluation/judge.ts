import { createHash } from "node:crypto";
import { z } from "zod";
import { OptionsError, StepError } from "../runtime/errors.ts";
import { generateJson } from "../runtime/model/generate-json.ts";
import type { Message, Model } from "../runtime/model/model.ts";
import { openJournalOf, readJournal, type Setup, type Transcript } from "./journal.ts";
import { judgeMessages } from "./judge-prompt.ts";
import { type JudgedTurn, type Judgement, tally } from "./judgement.ts";
import { type Pace, runAll } from "./run-all.ts";

const TOKENS_A_TURN = 400;

const verdict = z.object({ reason: z.string(), acceptable: z.boolean(), wrongFact: z.boolean() });
const comparison = z.object({
  first: verdict,
  second: verdict,
  reason: z.string(),
  preferred: z.enum(["first", "second", "tie"]),
});
/** The id is a hash of the request, so a new answer, rubric or order is judged again. */
const replySchema = z.object({ id: z.string(), turns: z.array(z.union([comparison, verdict])) });
type Reply = z.infer<typeof replySchema>;

export interface JudgeOptions extends Pace {
  readonly model: Model;
  /** Replaces the built-in description of an acceptable answer. */
  readonly rubric?: string;
  /** Decides which side is shown first in each conversation. */
  readonly seed?: number;
  /** Keeps the judge's replies, so that a stopped run resumes. */
  readonly journal?: { readonly file: string; readonly setup: Setup };
  readonly onProgress?: (progress: { done: number; total: number }) => void;
}

type Sides = readonly [Transcript, ...Transcript[]];

/** One conversation, with its sides in the order of the journals. */
interface Hearing {
  readonly id: string;
  readonly sides: Sides;
  readonly isSwapped: boolean;
  readonly messages: readonly Message[];
  readonly key: string;
}

const sha256 = (value: unknown): Buffer => createHash("sha256").update(JSON.stringify(value)).digest();

async function transcriptsIn(file: string): Promise<Map<string, Transcript>> {
  const entries = [...(await readJournal(file)).values()];
  const found = new Map(entries.flatMap(({ id, transcript }) => (transcript ? [[id, transcript] as const] : [])));
  if (found.size === 0) throw new OptionsError(`${file} holds no conversation. Only cases with \`turns\` are judged.`);
  return found;
}

function hearingOf(id: string, sides: Sides, { rubric, seed = 1 }: JudgeOptions): Hearing {
  const [own, other] = sides;
  const asked = ({ turns }: Transcript): string => JSON.stringify(turns.map(({ question }) => question));
  if (other && asked(own) !== asked(other)) throw new OptionsError(`The journals have different questions for ${id}.`);
  const isSwapped = other !== undefined && sha256([seed, id]).readUInt8() % 2 === 1;
  const messages = judgeMessages(other && isSwapped ? [{ ...own, turns: other.turns }, own] : sides, rubric);
  return { id, sides, isSwapped, messages, key: sha256(messages).toString("hex").slice(0, 16) };
}

function judgedTurns({ id, sides, isSwapped }: Hearing, { turns }: Reply): JudgedTurn[] {
  return turns.map((said, index) => {
    const shown = "preferred" in said ? [said.first, said.second] : [said];
    const answers = (isSwapped ? shown.toReversed() : shown).map((each, side) => {
      const { answer = "", modelCalls = 0 } = sides[side]?.turns[index] ?? {};
      return { answer, modelCalls, ...each };
    });
    const turn = { id, turn: index + 1, question: sides[0].turns[index]?.question ?? "", answers };
    if (!("preferred" in said)) return turn;
    const preferred = said.preferred === "tie" ? null : Number((said.preferred === "second") !== isSwapped);
    return { ...turn, preferred, reason: said.reason };
  });
}

/** Has a model judge the conversations of one journal, or compare those of two without knowing which is which. */
export async function judgeJournals(files: readonly [string, string?], options: JudgeOptions): Promise<Judgement> {
  const { model, signal, onProgress } = options;
  const own = await transcriptsIn(files[0]);
  const other = files[1] === undefined ? undefined : await transcriptsIn(files[1]);
  const ids = [...new Set([...own.keys(), ...(other?.keys() ?? [])])].sort();
  const hearings = ids.flatMap((id) => {
    const [first, second] = [own.get(id), other?.get(id)];
    return !first || (other && !second) ? [] : hearingOf(id, second ? [first, second] : [first], options);
  });
  const journal = options.journal && (await openJournalOf(replySchema, options.journal.file, options.journal.setup));
  const replies = new Map(journal?.entries);
  const cancellable: Model = { name: model.name, generate: (request) => model.generate({ ...request, signal }) };
  let done = 0;

  async function hear({ sides, messages, key }: Hearing): Promise<undefined> {
    if (replies.has(key)) return;
    const { length } = sides[0].turns;
    const schema = z.object({ turns: z.array(sides.length === 1 ? verdict : comparison).length(length) });
    const { turns } = await generateJson(cancellable, { messages, schema, maxTokens: length * TOKENS_A_TURN });
    await journal?.add({ id: key, turns });
    replies.set(key, { id: key, turns });
  }

  const outages = await runAll(hearings, options, (hearing) =>
    hear(hearing)
      .catch((error: unknown) => (error instanceof StepError ? error.message : Promise.reject(error)))
      .finally(() => onProgress?.({ done: ++done, total: hearings.length })),
  );
  const turns = hearings.flatMap((hearing) => {
    const reply = replies.get(hearing.key);
    return reply ? judgedTurns(hearing, reply) : [];
  });
  const heard = new Set(hearings.map(({ id }) => id));
  const unpaired = ids.filter((id) => !heard.has(id)).map((id) => ({ id, reason: "Only one journal has it." }));
  return tally(
    files.filter((file) => file !== undefined),
    { conversations: ids.length, turns, unjudged: [...unpaired, ...outages] },
  );
}
