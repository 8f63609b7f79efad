// The model that the settings name, for runs in which hundreds of cases wait for it at once.
import { modelFromSettings } from "../src/providers/model/from-settings.ts";
import type { Model } from "../src/runtime/model/model.ts";

/** Fixed, so that a rerun sends the same requests. */
export const PRESENT = { now: "2027-01-12T10:00:00+09:00", timezone: "Asia/Tokyo" } as const;
export const LIMITS = { deadlineMs: 86_400_000, queryMs: 600_000 } as const;
export const SETTINGS = { ...process.env, STEPLINE_REUSE: "off" };

/** One client keeps at most 256 requests open. */
const CLIENTS = 8;

export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 4);

export interface BenchModel extends Model {
  /** Runs one case. Cases take turns at the processor and give way while they wait, so they share one SQL process. */
  inTurn<T>(work: () => Promise<T>): Promise<T>;
}

/** Where the server reports no usage, tokens are estimated from the texts. */
export function benchModel(concurrency: number): BenchModel {
  const count = concurrency > 1 && process.env.OPENAI_BASE_URL ? CLIENTS : 1;
  const clients = Array.from({ length: count }, () => modelFromSettings(process.env, { embedded: true }) as Model);
  const waiting: (() => void)[] = [];
  let free = 1;
  let sent = 0;
  const take = async (): Promise<void> => {
    if (--free < 0) await new Promise<void>((resolve) => waiting.push(resolve));
  };
  const giveWay = (): void => {
    free++;
    waiting.shift()?.();
  };
  return {
    name: clients[0]?.name ?? "",
    contextTokens: clients[0]?.contextTokens,
    continuesReplies: clients[0]?.continuesReplies,
    async inTurn(work) {
      await take();
      return work().finally(giveWay);
    },
    async generate(request) {
      const client = clients[sent++ % count] as Model;
      // A streamed line would start to run out of turn.
      const onText = concurrency > 1 ? undefined : request.onText;
      giveWay();
      const reply = await client.generate({ ...request, onText }).finally(take);
      if (!onText) request.onText?.(reply.text);
      if (reply.usage?.inputTokens) return reply;
      const inputTokens = estimateTokens(request.messages.map(({ content }) => content).join("\n"));
      return { ...reply, usage: { inputTokens, outputTokens: estimateTokens(reply.text) } };
    },
    async close() {
      await Promise.all(clients.map((client) => client.close?.()));
    },
  };
}

/** One after another, unless the run is concurrent. */
export async function mapRuns<Item, Out>(
  items: readonly Item[],
  concurrency: number,
  run: (item: Item) => Promise<Out>,
): Promise<Out[]> {
  if (concurrency > 1) return Promise.all(items.map(run));
  const done: Out[] = [];
  for (const item of items) done.push(await run(item));
  return done;
}
