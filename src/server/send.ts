import { setImmediate } from "node:timers/promises";
import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { isOnePiece, jsonPieces } from "../runtime/values/json-pieces.ts";
import { sizeOf } from "../runtime/values/size.ts";
import { stateOf } from "./middleware/request-state.ts";
import type { Transfer } from "./middleware/transfers.ts";

const CHUNK_BYTES = 2 ** 16;
/** Past this a reply crowds out all others anyway, so it is not measured further. */
const MEASURED_BYTES = 2 ** 28;

/** A reply that is written no faster than it is read. Its request keeps its place until it is sent, dropped or cut off. */
export class Outgoing {
  readonly body: ReadableStream<Uint8Array>;
  readonly #context: Context;
  readonly #queue: Iterator<Uint8Array>[] = [];
  readonly #release: () => void;
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #transfer: Transfer | undefined;
  #unsent = 0;
  #wake = (): void => {};
  #isComplete = false;
  #isOver = false;

  constructor(context: Context) {
    const state = stateOf(context);
    this.#context = context;
    this.#release = state.holdPlace();
    this.body = new ReadableStream({
      start: (controller) => {
        this.#controller = controller;
      },
      pull: (controller) => this.#pull(controller).catch((error: unknown) => this.#cut(error)),
      cancel: () => {
        this.#finish();
        state.hangUp();
      },
    });
  }

  write(text: string | Uint8Array): void {
    this.#add([text], text.length);
  }

  writeJson(value: unknown, before = "", after = ""): void {
    if (isOnePiece(value)) this.write(before + JSON.stringify(value) + after);
    else {
      this.write(before);
      this.#add(jsonPieces(value), sizeOf(value, MEASURED_BYTES));
      this.write(after);
    }
  }

  end(): void {
    this.#isComplete = true;
    this.#wake();
  }

  #add(pieces: Iterable<string | Uint8Array>, bytes: number): void {
    if (this.#isOver || bytes === 0) return;
    this.#queue.push(chunksOf(pieces));
    this.#unsent += bytes;
    this.#transfer ??= stateOf(this.#context).beginReply(
      () => this.#unsent,
      () => this.#cut(new Error("The caller read the reply too slowly.")),
    );
    this.#wake();
  }

  async #pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    while (!this.#isOver) {
      const next = this.#queue[0]?.next();
      if (next?.done) this.#queue.shift();
      else if (next) {
        this.#transfer?.moved(next.value.length);
        controller.enqueue(next.value);
        // A fast reader would otherwise keep the event loop to itself.
        if (next.value.length >= CHUNK_BYTES) await setImmediate();
        return;
      } else if (this.#isComplete) {
        this.#finish();
        controller.close();
      } else {
        // The wait is now for the run, and not for the caller.
        this.#transfer?.end();
        [this.#transfer, this.#unsent] = [undefined, 0];
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
  }

  #cut(reason: unknown): void {
    this.#finish();
    stateOf(this.#context).hangUp();
    // Node's adapter would print a stream's error, so there the connection is closed instead.
    const socket: { destroy?(): void } | undefined = this.#context.env?.outgoing;
    if (socket?.destroy) socket.destroy();
    else this.#controller?.error(reason);
  }

  #finish(): void {
    this.#isOver = true;
    this.#queue.length = 0;
    this.#transfer?.end();
    this.#release();
    this.#wake();
  }
}

function* chunksOf(pieces: Iterable<string | Uint8Array>): Generator<Uint8Array> {
  let text = "";
  for (const piece of pieces) {
    if (typeof piece === "string") text += piece;
    if (typeof piece === "string" && text.length < CHUNK_BYTES) continue;
    const bytes = typeof piece === "string" ? Buffer.from(text) : piece;
    text = "";
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  }
  if (text) yield Buffer.from(text);
}

export function sendJson(context: Context, value: object, status: ContentfulStatusCode = 200): Response {
  if (isOnePiece(value)) return context.json(value, status);
  const outgoing = new Outgoing(context);
  outgoing.writeJson(value);
  outgoing.end();
  return context.body(outgoing.body, status, { "content-type": "application/json" });
}

/** A file's bytes as a body. */
export function paced(context: Context, parts: readonly Uint8Array[]): ReadableStream<Uint8Array> {
  const outgoing = new Outgoing(context);
  for (const part of parts) outgoing.write(part);
  outgoing.end();
  return outgoing.body;
}
