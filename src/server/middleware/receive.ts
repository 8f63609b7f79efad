import type { Context } from "hono";
import { pacer } from "../../runtime/pacer.ts";
import { isUpload } from "../read-body.ts";
import { MAX_JSON_MB } from "../upload-limits.ts";
import { HttpError } from "./http-error.ts";
import type { Queue } from "./queue.ts";
import { stateOf } from "./request-state.ts";
import type { Transfers } from "./transfers.ts";

/** A socket's own buffer holds as much, so this much is read without a place. */
const SMALL_BYTES = 2 ** 16;
/** How much past the limit is read and dropped. Many clients read no reply until they have sent everything. */
const MAX_DROPPED_BYTES = 256 * 2 ** 20;

/**
 * Reads a request's body before it takes a place to work, so that a slow sender holds none. A large body takes a place
 * in `uploads` instead, which bounds the memory, and the function that is returned gives that back. The largest
 * bodies keep it until their request ends.
 */
export async function receive(
  context: Context,
  megabytes: number,
  uploads: Queue,
  transfers: Transfers,
): Promise<(() => void) | undefined> {
  const { req } = context;
  const most = megabytes * 2 ** 20;
  const tooLarge = (): HttpError => new HttpError(413, "too_large", `The body is larger than ${megabytes} MB.`);
  const stated = req.header("transfer-encoding") ? Number.NaN : Number(req.header("content-length"));
  if (stated <= SMALL_BYTES) {
    // Hono keeps what is read. Opening the body as a web stream would cost more than a reused question.
    await (isUpload(req) ? req.arrayBuffer() : req.text());
    return undefined;
  }
  // An app that mounts this one may have read the body already.
  const reader = req.raw.bodyUsed ? undefined : req.raw.body?.getReader();
  if (stated > most + (reader ? MAX_DROPPED_BYTES : 0)) throw tooLarge();
  if (!reader) return undefined;

  const state = stateOf(context);
  const chunks: Uint8Array[] = [];
  let size = 0;
  let leave: (() => void) | undefined;
  const isTooLarge = (): boolean => stated > most || size > most;
  /** Resolves to whether the body has ended. */
  const readUpTo = async (bytes: number): Promise<boolean> => {
    let fail = (_: unknown): void => {};
    const transfer = transfers.begin({
      isInTheWay: () => isTooLarge() || (leave !== undefined && uploads.isCrowded),
      cut: () => fail(new HttpError(408, "too_slow", "The body arrived too slowly.", { connection: "close" })),
    });
    try {
      while (size <= bytes) {
        const { done, value } = await new Promise<Awaited<ReturnType<typeof reader.read>>>((resolve, reject) => {
          fail = reject;
          reader.read().then(resolve, reject);
        });
        if (done) return true;
        size += value.length;
        transfer.moved(value.length);
        if (!isTooLarge()) chunks.push(value);
      }
      return false;
    } finally {
      transfer.end();
    }
  };

  try {
    const hasEnded = !isTooLarge() && (await readUpTo(SMALL_BYTES));
    if (!hasEnded && !isTooLarge()) {
      leave = await uploads.enter(state.signal, state.caller?.name);
      await readUpTo(most);
    }
    if (!isTooLarge()) {
      const isKept = size > MAX_JSON_MB * 2 ** 20;
      state.keepBody(await joined(chunks, size), isKept ? leave : undefined);
      return isKept ? undefined : leave;
    }
  } catch (error) {
    leave?.();
    throw error;
  }
  leave?.();
  chunks.length = 0;
  // A body that states no length may never end.
  if (stated > most) await readUpTo(stated).catch(() => {});
  throw tooLarge();
}

async function joined(chunks: readonly Uint8Array[], size: number): Promise<Buffer> {
  const [body, pause] = [Buffer.allocUnsafe(size), pacer()];
  let at = 0;
  for (const chunk of chunks) {
    body.set(chunk, at);
    at += chunk.length;
    await pause();
  }
  return body;
}
