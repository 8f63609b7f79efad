import type { Context } from "hono";
import type { RunOptions } from "../options.ts";
import type { Result, RunEvent } from "../runtime/results/result.ts";
import { httpErrorOf } from "./middleware/http-error.ts";
import { stateOf } from "./middleware/request-state.ts";
import { Outgoing, sendJson } from "./send.ts";
import { httpStatusOf } from "./status.ts";

type Start = (live: Pick<RunOptions, "signal" | "onEvent" | "access">) => Promise<Result>;

/** Proxies drop a stream that stays silent, as one does while a slow model reads its prompt. */
const HEARTBEAT_MS = 10_000;
/** The stream opens at the first event or after this long, whichever is sooner. */
const OPEN_AFTER_MS = 2_000;

const STREAM_HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache",
  "transfer-encoding": "chunked",
  connection: "keep-alive",
  // Otherwise nginx holds the events back until the last.
  "x-accel-buffering": "no",
};

/** Answers with the Result, or with its events and then the Result. A caller that hangs up cancels the run. */
export async function respond(context: Context, start: Start): Promise<Response> {
  const state = stateOf(context);
  const begin = (onEvent?: RunOptions["onEvent"]): Promise<Result> =>
    state.run(() => start({ signal: state.signal, onEvent, access: state.access }));
  if (!context.req.header("accept")?.includes("text/event-stream")) {
    const result = await begin();
    return sendJson(context, result, httpStatusOf(result));
  }

  const early: RunEvent[] = [];
  let open = (): void => {};
  let send = (event: RunEvent): void => {
    early.push(event);
    open();
  };
  const running = begin((event) => send(event));
  // Holding the headers back lets an unreadable table be refused with a 400, as it is without streaming.
  await new Promise<unknown>((resolve, reject) => {
    const timer = setTimeout(resolve, OPEN_AFTER_MS);
    open = () => resolve(clearTimeout(timer));
    running.then(open, reject).finally(open);
  });

  const outgoing = new Outgoing(context);
  const write = (event: string, data: unknown): void => outgoing.writeJson(data, `event: ${event}\ndata: `, "\n\n");
  send = (event) => write(event.type, event);
  early.splice(0).forEach(send);
  const heartbeat = setInterval(() => outgoing.write(": waiting\n\n"), HEARTBEAT_MS);
  void running
    .catch(failedResult)
    .then((result) => {
      clearInterval(heartbeat);
      send = () => {};
      write("result", result);
    })
    .catch((reason: unknown) => write("result", failedResult(reason)))
    .finally(() => outgoing.end());
  return context.body(outgoing.body, 200, STREAM_HEADERS);
}

/** Once the stream is open, its one `result` is the only way left to say that the request could not run. */
function failedResult(reason: unknown): Result {
  const { code, message } = httpErrorOf(reason);
  return {
    status: "failed",
    answer: message,
    value: null,
    valueType: "none",
    program: "",
    strategy: null,
    steps: [],
    attempts: [],
    geojson: null,
    warnings: [],
    attributions: [],
    usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0, cachedTokens: 0 },
    error: { code, message },
  };
}
