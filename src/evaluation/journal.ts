import { appendFile, readFile, truncate } from "node:fs/promises";
import pLimit from "p-limit";
import { z } from "zod";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import { callFaultSchema } from "./calls.ts";
import { evidenceSchema } from "./evidence.ts";

const transcriptSchema = z.object({
  setting: z.object({
    now: z.string(),
    timezone: z.string().optional(),
    location: z.object({ lat: z.number(), lng: z.number() }).optional(),
    language: z.string().optional(),
  }),
  rubric: z.string().optional(),
  turns: z.array(
    z.object({
      question: z.string(),
      answer: z.string(),
      status: z.string(),
      program: z.string(),
      checkedAtOnce: z.boolean(),
      checked: z.boolean(),
      modelCalls: z.number(),
      evidence: z.array(evidenceSchema),
    }),
  ),
});

const entrySchema = z.object({
  id: z.string(),
  score: z.number(),
  reason: z.string().optional(),
  bleu: z
    .object({ length: z.number(), referenceLength: z.number(), matches: z.array(z.number()).readonly() })
    .optional(),
  callFaults: z.array(callFaultSchema).optional(),
  status: z.string(),
  program: z.string(),
  /** Programs given up before this one. */
  attempts: z.number(),
  checkedAtOnce: z.boolean(),
  checked: z.boolean(),
  predicted: z.string(),
  warnings: z.array(z.string()),
  usage: z.object({
    modelCalls: z.number(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    cachedTokens: z.number().default(0),
  }),
  ms: z.number(),
  transcript: transcriptSchema.optional(),
});
const headerSchema = z.object({ steplineJournal: z.literal(1), setup: z.record(z.string(), z.unknown()) });

/** What came of one case. */
export type Entry = z.infer<typeof entrySchema>;

/** A conversation, with all that a judge needs to know of it. */
export type Transcript = z.infer<typeof transcriptSchema>;

/** Whatever must be the same for two answers to belong to one measurement, as JSON. */
export type Setup = Readonly<Record<string, unknown>>;

interface Journal<Line> {
  readonly entries: ReadonlyMap<string, Line>;
  add(entry: Line): Promise<void>;
}

function parsed<Line>(schema: z.ZodType<Line>, line: string): Line | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function requireSetup(file: string, firstLine: string, setup: Setup): void {
  const recorded = parsed(headerSchema, firstLine)?.setup;
  if (!recorded) throw new OptionsError(`${file} is not a journal. Name a new file.`);
  const shown = (value: unknown): string => JSON.stringify(value) ?? "none";
  const differences = Object.keys({ ...recorded, ...setup })
    .filter((key) => shown(recorded[key]) !== shown(setup[key]))
    .map((key) => `its ${key} is ${shown(recorded[key])}, not ${shown(setup[key])}`);
  if (differences.length > 0)
    throw new OptionsError(`${file} is the journal of another run: ${differences.join("; ")}. Name a new file.`);
}

function refuser(file: string): (error: unknown) => never {
  return (error) => {
    throw new OptionsError(`Cannot use the journal ${file}: ${messageOf(error)}`);
  };
}

function entriesIn<Line extends { id: string }>(
  schema: z.ZodType<Line>,
  file: string,
  text: string,
): Map<string, Line> {
  const entries = new Map<string, Line>();
  // What follows the last line break was being written when the run died.
  for (const [index, line] of text.split("\n").slice(1, -1).entries()) {
    const entry = parsed(schema, line);
    if (!entry) throw new OptionsError(`Line ${index + 2} of ${file} is damaged. Delete it to ask that case again.`);
    entries.set(entry.id, entry);
  }
  return entries;
}

/** The entries of a journal, whatever its setup. The file is not changed. */
export async function readJournal(file: string): Promise<ReadonlyMap<string, Entry>> {
  const text = await readFile(file, "utf8").catch(refuser(file));
  if (!parsed(headerSchema, text.split("\n", 1)[0] ?? ""))
    throw new OptionsError(`${file} is not a journal. \`stepline eval --journal\` writes one.`);
  return entriesIn(entrySchema, file, text);
}

export function openJournal(file: string, setup: Setup): Promise<Journal<Entry>> {
  return openJournalOf(entrySchema, file, setup);
}

/** Opens or starts a JSON Lines file whose first line is the setup, and whose others are an entry each. */
export async function openJournalOf<Line extends { id: string }>(
  schema: z.ZodType<Line>,
  file: string,
  setup: Setup,
): Promise<Journal<Line>> {
  const refuse = refuser(file);
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? Buffer.alloc(0) : refuse(error),
  );
  const header = `${JSON.stringify({ steplineJournal: 1, setup })}\n`;
  const text = bytes.toString();
  if (!header.startsWith(text)) requireSetup(file, text.split("\n", 1)[0] ?? "", setup);
  const entries = entriesIn(schema, file, text);
  const whole = bytes.lastIndexOf("\n") + 1;
  if (whole < bytes.length) await truncate(file, whole).catch(refuse);
  // Appending nothing still shows, before any question is paid for, that the file can be written.
  await appendFile(file, whole === 0 ? header : "").catch(refuse);
  // A long line takes several writes, which must not mix with another's.
  const inTurn = pLimit(1);
  return { entries, add: (entry) => inTurn(() => appendFile(file, `${JSON.stringify(entry)}\n`)).catch(refuse) };
}
