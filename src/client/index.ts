import type { Suggestions, SuggestOptions } from "../engine/suggest/options.ts";
import type { ExportFormat } from "../exports/formats.ts";
import type { Diagnostic } from "../parser/diagnostic.ts";
import type { Result } from "../runtime/results/result.ts";
import type { StepInfo } from "../runtime/steps/step-info.ts";
import type { ReadOptions } from "../tables/files/read-options.ts";
import { eventReader } from "./events.ts";
import { type Examples, type Programs, storeClient, type WholeStore } from "./store.ts";
import type { AskOptions, ClientOptions, RunOptions, SheetReport } from "./types.ts";

/** A request that gave no Result: the server's refusal, or `network_error`, `stream_dropped` or `bad_response`. */
export class RequestError extends Error {
  override readonly name = "RequestError";
  readonly code: string;
  /** The HTTP status, if a reply came. */
  readonly status: number | undefined;

  constructor(code: string, message: string, status?: number, cause?: unknown) {
    super(message, { cause });
    this.code = code;
    this.status = status;
  }
}

/** `ask` and `run` give a Result even for a failed run. They reject with a `RequestError`, or for the caller's abort. */
export interface Client {
  ask(question: string, options?: AskOptions): Promise<Result>;
  run(program: string, options?: RunOptions): Promise<Result>;
  check(program: string, options?: RunOptions): Promise<{ diagnostics: readonly Diagnostic[] }>;
  /** One check for suggestions. `watchSuggestions` makes them as the user moves. */
  suggest(options?: Omit<SuggestOptions, "access">): Promise<Suggestions>;
  steps(): Promise<readonly StepInfo[]>;
  /** How the server reads a table file. */
  describe(file: Blob, options?: ReadOptions & { signal?: AbortSignal }): Promise<readonly SheetReport[]>;
  /** `question` becomes a report's title, and `language` is that of its headings and of the notes. */
  export(
    result: Result & { readonly question?: string; readonly language?: string },
    format: ExportFormat,
  ): Promise<{ file: Blob; notes: readonly string[] }>;
  readonly programs: Programs;
  readonly examples: Examples;
  readonly store: WholeStore;
  /** Any other JSON route, with the same key and errors. */
  request<Reply>(method: string, path: string, body?: object, signal?: AbortSignal): Promise<Reply>;
}

const STREAM = "text/event-stream";

function bodyOf(
  fields: object,
  files: RunOptions["files"] = {},
  reading?: ReadOptions,
  readings?: RunOptions["readings"],
): object {
  if (Object.keys(files).length === 0) return fields;
  const form = new FormData();
  // Inside JSON, a program's line ends are safe from the form's conversion to CRLF.
  form.append("options", JSON.stringify({ ...fields, ...reading, readings }));
  for (const [name, file] of Object.entries(files)) form.append(name, file);
  return form;
}

function unexpected({ status }: Response): RequestError {
  return new RequestError("bad_response", `The reply is not Stepline's (HTTP ${status}).`, status);
}

async function jsonOf<Reply>(response: Response): Promise<Reply> {
  if (response.status === 204) return undefined as Reply;
  const body = await response.json().catch(() => undefined);
  if (body && (response.ok || body.steps)) return body;
  throw body?.error?.code
    ? new RequestError(body.error.code, body.error.message, response.status)
    : unexpected(response);
}

async function resultOf(response: Response, { onEvent, signal }: RunOptions): Promise<Result> {
  if (!response.headers.get("content-type")?.includes(STREAM)) {
    const result = await jsonOf<Result>(response);
    if (Array.isArray(result?.steps)) return result;
    throw unexpected(response);
  }
  let result: Result | undefined;
  const feed = eventReader((name, data) => {
    let parsed: never;
    try {
      parsed = JSON.parse(data) as never;
    } catch {
      throw unexpected(response);
    }
    if (name === "result") result = parsed;
    else if (!signal?.aborted) onEvent?.(parsed);
  });
  const dropped = (cause?: unknown): never => {
    throw new RequestError("stream_dropped", "The connection was lost before the answer came.", response.status, cause);
  };
  // React Native's own fetch has no body stream, so its events all come at the end.
  const reader = response.body?.getReader();
  if (!reader) feed(await response.text().catch(dropped));
  else {
    const decoder = new TextDecoder();
    try {
      while (!result) {
        const { done, value } = await reader.read().catch(dropped);
        if (done) break;
        feed(decoder.decode(value, { stream: true }));
      }
    } finally {
      reader.cancel().catch(() => {});
    }
  }
  return result ?? dropped();
}

/**
 * A client of a Stepline server, for wherever there is a `fetch`.
 *
 * @example
 * import { createClient } from "stepline/client";
 *
 * const client = createClient({ url: "http://127.0.0.1:8787" });
 * const result = await client.ask("Where is the nearest cafe?", { location: { lat: 35.01, lng: 135.77 } });
 * console.log(result.answer);
 */
export function createClient({ url, apiKey, fetch: send = (...call) => fetch(...call) }: ClientOptions): Client {
  async function call<Reply>(
    method: string,
    path: string,
    body: object | undefined,
    signal: AbortSignal | undefined,
    read: (response: Response) => Promise<Reply> = jsonOf,
    accept = "*/*",
  ): Promise<Reply> {
    const isJson = body && !(body instanceof FormData);
    const headers = {
      accept,
      ...(isJson && { "content-type": "application/json" }),
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    };
    const init = { method, headers, signal, body: isJson ? JSON.stringify(body) : body };
    try {
      const response = await send(url.replace(/\/$/, "") + path, init).catch((cause: unknown) => {
        throw new RequestError("network_error", "The server could not be reached.", undefined, cause);
      });
      return await read(response);
    } catch (error) {
      throw signal?.aborted ? (signal.reason ?? error) : error;
    }
  }

  function answer(path: string, subject: object, options: RunOptions = {}): Promise<Result> {
    const { signal, onEvent: _, files, reading, readings, ...fields } = options;
    const body = bodyOf({ ...subject, ...fields }, files, reading, readings);
    // Always a stream: its heartbeat keeps proxies from dropping a slow run.
    return call("POST", path, body, signal, (response) => resultOf(response, options), STREAM);
  }

  const request: Client["request"] = (method, path, body, signal) => call(method, path, body, signal);
  const text = (path: string): Promise<string> =>
    call("GET", path, undefined, undefined, (response) => (response.ok ? response.text() : jsonOf(response)));

  return {
    ...storeClient({ request, text, answer }),
    ask: (question, options) => answer("/v1/ask", { question }, options),
    run: (program, options) => answer("/v1/run", { program }, options),
    check: (program, { signal, onEvent: _, files, reading, readings, ...fields } = {}) =>
      call("POST", "/v1/check", bodyOf({ program, ...fields }, files, reading, readings), signal),
    suggest: ({ signal, ...fields } = {}) => call("POST", "/v1/suggest", fields, signal),
    steps: async () => (await call<{ steps: StepInfo[] }>("GET", "/v1/steps", undefined, undefined)).steps,
    describe: async (file, { signal, ...reading } = {}) =>
      (await call<{ sheets: SheetReport[] }>("POST", "/v1/describe", bodyOf(reading, { file }), signal)).sheets,
    export: (result, format) =>
      call("POST", `/v1/export/${format}`, result, undefined, async (response) => {
        if (!response.ok) await jsonOf(response);
        const notes = JSON.parse(decodeURIComponent(response.headers.get("stepline-notes") ?? "[]"));
        return { file: await response.blob(), notes };
      }),
    request,
  };
}

export type { Suggestion, Suggestions } from "../engine/suggest/options.ts";
export type { NewExample } from "../prompts/examples.ts";
export { addTurn, type Turn } from "../runtime/history.ts";
export type { ResultGeoJson, RunEvent, StepReport, TableJson, Warning } from "../runtime/results/result.ts";
export type { Attribution } from "../runtime/steps/context.ts";
export type { StoredExample } from "../runtime/steps/step.ts";
export type { Json } from "../runtime/values/table.ts";
export type { DeletedItem, StoreContents } from "../saved/contents.ts";
export type { ProgramDefinition, ProgramParameter, SavedProgram } from "../saved/definition.ts";
export type { Trigger } from "../saved/triggers.ts";
export { watchSuggestions } from "./suggestions.ts";
export type { AskOptions, ClientOptions, Diagnostic, ReadOptions, Result, RunOptions, SheetReport, StepInfo };
