import OpenAI, { APIError } from "openai";
import { z } from "zod";
import { MAX_REPLY_BYTES, readBounded, retryAfterMs, tooLarge } from "../http.ts";
import { Service, ServiceError } from "../service.ts";
import type { ListedModel } from "./servers.ts";

/** Any server that speaks OpenAI's API. Without an address, OpenAI itself. */
export interface ModelServer {
  readonly baseUrl: string | undefined;
  readonly apiKey: string | undefined;
}

/** The run's deadline is the real bound: a local server may read a long prompt for minutes. */
const TIMEOUT_MS = 3_600_000;
const QUOTED_CHARACTERS = 400;
const MAX_EVENT_MB = 2;
const LIST_TIMEOUT_MS = 10_000;
/** How servers say that a model is unknown or retired. */
const MODEL_GONE =
  /model_not_found|DeploymentNotFound|not a valid model|"model: |\bmodels?\b[^"]{0,120}(not found|not exist|(is|has been|was) (deprecated|retired|decommissioned|shut down)|no longer)/i;

const listSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.string().optional().catch(undefined),
      reasoning: z.object({ mandatory: z.boolean() }).optional().catch(undefined),
    }),
  ),
});

/** A client for one model, under the retries and redaction that every outside call gets. */
export class ServerConnection {
  readonly url: URL;
  readonly #client: OpenAI;
  readonly #service: Service;
  readonly #setting: string;
  #calls = 0;

  /** `setting` is the one that names the model. */
  constructor(
    model: string | undefined,
    { baseUrl = "https://api.openai.com/v1", apiKey }: ModelServer,
    setting = "STEPLINE_MODEL",
  ) {
    this.url = new URL(baseUrl);
    this.#setting = setting;
    const name = `The model ${model ?? "server"} at ${this.url.host}`;
    this.#service = new Service({ name, secrets: apiKey ? [apiKey] : [], timeoutMs: TIMEOUT_MS, concurrency: 256 });
    // Each option is given, since the client would read any that is left out from the process's environment.
    this.#client = new OpenAI({
      baseURL: baseUrl,
      apiKey: apiKey ?? "none",
      organization: null,
      project: null,
      maxRetries: 0,
      timeout: TIMEOUT_MS,
      logLevel: "off",
      fetch: fetchWithPlainErrors,
    });
  }

  call<T>(signal: AbortSignal | undefined, send: (client: OpenAI, signal: AbortSignal) => Promise<T>): Promise<T> {
    // Model calls have their own budget, and are never shared between callers.
    const context = { signal: signal ?? new AbortController().signal, attribute() {}, countProviderCall() {} };
    return this.#service.call(String(this.#calls++), context, (own) =>
      send(this.#client, own).catch((error: unknown) => {
        throw error instanceof APIError ? faultOf(error, this.#setting) : error;
      }),
    );
  }

  /** The models that the server lists. Listing is optional in a compatible server, so a failure gives none. */
  models(signal: AbortSignal | undefined): Promise<ListedModel[]> {
    return this.call(signal, async (client, own) => {
      const reply = await client.get("/models", { signal: own, timeout: LIST_TIMEOUT_MS }).catch(() => undefined);
      const listed = listSchema.safeParse(reply).data?.data ?? [];
      return listed.map(({ id, owned_by, reasoning }) => ({
        id,
        owner: owned_by,
        alwaysReasons: reasoning?.mandatory,
      }));
    });
  }
}

/** The client sets no bound of its own, and searches an unfinished event from its start at every chunk. */
function bounded(isEvents: boolean): TransformStream<Uint8Array, Uint8Array> {
  let [size, eventSize] = [0, 0];
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      eventSize =
        !isEvents || /\n\r?\n|\r\r/.test(Buffer.from(chunk).toString("latin1")) ? 0 : eventSize + chunk.length;
      if (size > MAX_REPLY_BYTES) throw tooLarge();
      if (eventSize > MAX_EVENT_MB * 2 ** 20) throw new ServiceError(`an event is larger than ${MAX_EVENT_MB} MB`);
      controller.enqueue(chunk);
    },
  });
}

/** The client keeps only a body's `error` field, and some servers put theirs in an array or under another name. */
async function fetchWithPlainErrors(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const isEvents = String(url).endsWith("/chat/completions");
  if (response.ok) return new Response(response.body?.pipeThrough(bounded(isEvents)), response);
  const text = String(await readBounded(response, MAX_REPLY_BYTES));
  const message = /"(?:message|msg|detail|error)"\s*:\s*("(?:[^"\\]|\\.)+")/.exec(text)?.[1]?.slice(1, -1) ?? text;
  const headers = { "retry-after": response.headers.get("retry-after") ?? "" };
  return Response.json({ error: { message, body: text } }, { status: response.status, headers });
}

/** Everything that the server said in refusing a request as malformed. */
export function refusalOf(error: unknown): string | undefined {
  const isRefusal = error instanceof APIError && (error.status === 400 || error.status === 422);
  return isRefusal ? (error.error as { body?: string } | undefined)?.body : undefined;
}

function faultOf(error: APIError, setting: string): Error {
  if (error.cause instanceof ServiceError) return error.cause;
  const details = error.error as { code?: unknown; message?: unknown; body?: string } | undefined;
  if (!details) return new ServiceError(`cannot connect (${rootCause(error).message})`, { retryable: true });
  // An error inside a stream has no HTTP status of its own.
  const status = error.status ?? (Number(details.code) || 500);
  const said = String(details.message ?? JSON.stringify(details)).replace(/\s+/g, " ");
  const quoted = said.length > QUOTED_CHARACTERS ? `${said.slice(0, QUOTED_CHARACTERS).replace(/\S*$/, "")}…` : said;
  if (status === 401) return new ServiceError("the key was rejected (HTTP 401). Check OPENAI_API_KEY.");
  if (status === 410 || ([400, 404].includes(status) && MODEL_GONE.test(details.body ?? said))) {
    return new ServiceError(
      `the server has no such model, or has shut it down (HTTP ${status}: ${quoted}). Set ${setting} to another: \`stepline doctor\` lists them.`,
    );
  }
  const advice =
    status === 404 ? ` Check ${setting}, and that OPENAI_BASE_URL ends as the server expects, often in /v1.` : "";
  const isSpent = details.body?.includes("insufficient_quota") ?? false;
  return new ServiceError(`HTTP ${status}: ${quoted}${advice}`, {
    retryable: status === 408 || (status === 429 && !isSpent) || status >= 500,
    retryAfterMs: retryAfterMs(error.headers?.get("retry-after")),
  });
}

function rootCause(error: Error): Error {
  return error.cause instanceof Error && error.cause.message ? rootCause(error.cause) : error;
}
