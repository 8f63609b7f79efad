import { endsTheRun, type Page, type StepContext, type StepError } from "../../kit/steps.ts";
import { extract } from "./extract.ts";
import { type CrawlRequest, type Finding, someOf } from "./finding.ts";
import { passagesOf } from "./passages.ts";
import { wordsOf } from "./words.ts";

/** What the model made of one page. */
export interface TextReading {
  readonly findings: Finding[];
  readonly dropped: string[];
  anyRead: boolean;
  anyFull: boolean;
  charactersSent: number;
  error?: StepError;
}

const CALLS_AT_ONCE = 4;
/** After this many failures in a row the fault is the model's, and the other passages would meet it too. */
const MOST_FAILURES = 4;
/** A page with less text than this is often a placeholder for scripts, a login or a robot check. */
const LITTLE_TEXT = 200;
/** The rest of the run's model calls are left for planning, second tries and later lines. */
const SHARE_OF_MODEL_CALLS = 0.5;

/**
 * Has the model read the pages, a passage of each in turn, until `limit` names are found or its share of calls is spent.
 * It starts on the first page while the others load, and keeps their order, so that timing never changes the result.
 */
export async function readTexts(
  pages: readonly Promise<Page | undefined>[],
  request: CrawlRequest,
  limit: number,
  context: StepContext<unknown>,
  onFound: (findings: readonly Finding[]) => void,
): Promise<Map<Page, TextReading>> {
  const readings = new Map<Page, TextReading>();
  const sources = pages.map(async (loading) => {
    const page = await loading.catch(() => undefined);
    if (!page) return undefined;
    const reading: TextReading = { findings: [], dropped: [], anyRead: false, anyFull: false, charactersSent: 0 };
    return { page, reading, passages: passagesOf(page.text, request.fields.length) };
  });
  const queue = [...sources];
  const names = new Set<string>();
  let callsLeft = Math.ceil(context.limits.modelCalls * SHARE_OF_MODEL_CALLS);
  let failuresInARow = 0;
  while (queue.length > 0 && callsLeft > 0 && names.size < limit && failuresInARow < MOST_FAILURES) {
    const batch = [];
    // One name is often in the first passage, and reading three more would be wasted.
    while (batch.length < Math.min(CALLS_AT_ONCE, callsLeft, limit - names.size)) {
      const next = queue.shift();
      if (!next) break;
      const source = await next;
      if (!source) continue;
      context.signal.throwIfAborted();
      const { value: passage } = source.passages.next();
      if (!passage) continue;
      source.reading.charactersSent = passage.end;
      const reply = extract(source.page, passage.text, request, context.model);
      // A failure is dealt with below, with the rest of its batch.
      reply.then(({ findings }) => onFound(findings)).catch(() => {});
      batch.push({ reading: source.reading, reply });
      queue.push(next);
    }
    callsLeft -= batch.length;
    const replies = await Promise.allSettled(batch.map(({ reply }) => reply));
    for (const [index, { reading }] of batch.entries()) {
      const reply = replies[index];
      failuresInARow = reply?.status === "fulfilled" ? 0 : failuresInARow + 1;
      if (reply?.status === "fulfilled") {
        reading.anyRead = true;
        reading.anyFull ||= reply.value.isFull;
        reading.findings.push(...reply.value.findings);
        reading.dropped.push(...reply.value.dropped);
        for (const { name } of reply.value.findings) names.add(wordsOf(name));
      } else if (endsTheRun(reply?.reason)) throw reply?.reason;
      else reading.error ??= reply?.reason;
    }
  }
  const satisfied = request.max !== undefined && names.size >= request.max;
  const stop = satisfied ? "satisfied" : failuresInARow < MOST_FAILURES ? "limit" : "failures";
  for (const source of await Promise.all(sources)) if (source) readings.set(source.page, source.reading);
  for (const [page, reading] of readings) report(page, reading, stop, context);
  return readings;
}

const REASONS = {
  satisfied: "enough names had been found",
  limit: "the limit on names or on model calls was reached",
  failures: "the model kept failing",
};

function report(
  page: Page,
  { findings, dropped, anyRead, anyFull, charactersSent }: TextReading,
  stop: keyof typeof REASONS,
  context: StepContext<unknown>,
): void {
  if (dropped.length > 0)
    context.warn("not_on_page", `Dropped what the model gave but ${page.url} does not say: ${someOf(dropped)}.`);
  if (anyFull) {
    const message = `The model's list for part of ${page.url} reached its greatest length, so names may be missing.`;
    context.warn("more_names", message, { partial: stop !== "satisfied" });
  }
  if (anyRead && findings.length === 0 && page.text.length < LITTLE_TEXT)
    context.warn("little_text", `${page.url} has almost no text. It may need JavaScript or a login.`);
  if (charactersSent >= page.text.length) return;
  const share = Math.ceil(100 * (1 - charactersSent / page.text.length));
  context.warn("text_unread", `${share}% of ${page.url} was not read, because ${REASONS[stop]}.`, {
    partial: stop !== "satisfied",
  });
}
