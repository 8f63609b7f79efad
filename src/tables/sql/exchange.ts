// A job and its reply travel between processes in small messages, so that neither holds up the host's event loop.
import type { ChildProcess } from "node:child_process";
import { StepError } from "../../runtime/errors.ts";
import { batchesOf, isOnePiece, jsonPieces } from "../../runtime/values/json-pieces.ts";
import type { Row } from "../../runtime/values/table.ts";

const PART_BYTES = 2 ** 20;

/** A piece of the job's JSON, a part of its file, or the last piece. */
type ToChild = string | Uint8Array | { readonly last: string };
/** A batch of rows as JSON, a part of a file, or the rest of the reply. */
type ToHost = string | Uint8Array | { readonly last: string };

export interface Bounds {
  readonly signal?: AbortSignal;
  readonly timeoutMs: number;
  /** The message for a job that overruns. */
  readonly late: string;
}

export interface Answer<Reply> {
  readonly reply: Reply;
  readonly rows: readonly Row[];
  readonly file: readonly Uint8Array[];
}

async function sendJob(child: ChildProcess, job: object, file: Uint8Array = new Uint8Array()): Promise<void> {
  const send = (message: ToChild): Promise<void> =>
    new Promise((resolve, reject) => child.send(message, (error) => (error ? reject(error) : setImmediate(resolve))));
  for (let at = 0; at < file.length; at += PART_BYTES) await send(file.subarray(at, at + PART_BYTES));
  if (isOnePiece(job)) return send({ last: JSON.stringify(job) });
  for (const piece of jsonPieces(job)) await send(piece);
  return send({ last: "" });
}

/** The host's side. */
export async function exchange<Reply>(
  child: ChildProcess,
  job: object,
  { signal, timeoutMs, late }: Bounds,
  file?: Uint8Array,
): Promise<Answer<Reply>> {
  let release = (): void => {};
  const [batches, parts]: [string[], Uint8Array[]] = [[], []];
  const last = await new Promise<string>((resolve, reject) => {
    const onMessage = (message: ToHost): void => {
      if (typeof message === "string") batches.push(message);
      else if (message instanceof Uint8Array) parts.push(message);
      else resolve(message.last);
    };
    const onEnd = (): void => reject(new StepError("The process ended during its work.", { code: "step_crashed" }));
    const onAbort = (): void => reject(signal?.reason);
    const timer = setTimeout(() => reject(new StepError(late, { code: "budget_exceeded" })), timeoutMs);
    release = () => {
      clearTimeout(timer);
      child.off("message", onMessage).off("disconnect", onEnd).off("error", onEnd);
      signal?.removeEventListener("abort", onAbort);
    };
    if (signal?.aborted) return onAbort();
    signal?.addEventListener("abort", onAbort);
    // Unlike "exit", "disconnect" comes after the last message.
    child.on("message", onMessage).on("disconnect", onEnd).on("error", onEnd);
    sendJob(child, job, file).catch(onEnd);
  }).finally(() => release());
  // Dozens of batches arrive in one turn, so they are parsed apart.
  const rows: Row[] = [];
  for (let batch = batches.shift(); batch !== undefined; batch = batches.shift()) {
    rows.push(...JSON.parse(batch));
    if (batches.length > 0) await new Promise(setImmediate);
  }
  return { reply: JSON.parse(last), rows, file: parts };
}

/** The child's side: calls `handle` with each job. */
export function onJob<Job>(handle: (job: Job, file: Buffer) => void): void {
  let [text, parts]: [string, Uint8Array[]] = ["", []];
  process.on("message", (message: ToChild) => {
    if (typeof message === "string") text += message;
    else if (message instanceof Uint8Array) parts.push(message);
    else {
      const [job, file] = [JSON.parse(text + message.last), Buffer.concat(parts)];
      [text, parts] = ["", []];
      handle(job, file);
    }
  });
  process.send?.("ready", () => {});
}

export const rowTexts = (rows: readonly Row[]): string[] =>
  Array.from(batchesOf(rows), (batch) => JSON.stringify(batch));

export function sendFile(file: Uint8Array): void {
  for (let at = 0; at < file.length; at += PART_BYTES) process.send?.(file.subarray(at, at + PART_BYTES));
}

export function sendReply(reply: object, rows: readonly string[] = [], onSent?: () => void): void {
  for (const text of rows) process.send?.(text);
  process.send?.({ last: JSON.stringify(reply) } satisfies ToHost, () => onSent?.());
}
