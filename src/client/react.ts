"use client";

import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { addTurn, previousPosition, type Turn } from "../runtime/history.ts";
import { mergeAttributions } from "../runtime/results/attributions.ts";
import type { Result, ResultGeoJson, RunEvent, StepReport } from "../runtime/results/result.ts";
import type { Attribution } from "../runtime/steps/context.ts";
import { type Client, createClient, RequestError } from "./index.ts";
import { type Line, linesOf } from "./lines.ts";
import { advance, NO_PROGRESS, type Progress } from "./progress.ts";
import type { AskOptions, ClientOptions, RunOptions } from "./types.ts";

/** A question that was answered. */
interface Exchange {
  readonly question: string;
  readonly result: Result;
}

/** The conversation up to some turn: as it is shown, and as a request carries it. */
interface Earlier {
  readonly exchanges: readonly Exchange[];
  readonly turns: readonly Turn[];
}

type TurnOptions = Omit<RunOptions, "signal"> & { readonly question?: string };

export interface Stepline {
  /** Asks, as a follow-up to `history`, and stops any earlier run. Gives nothing after a stop or an `error`. */
  ask(question: string, options?: Omit<AskOptions, "signal">): Promise<Result | undefined>;
  /** Runs a program as the next turn. `question` is what `history` calls it. */
  run(program: string, options?: TurnOptions): Promise<Result | undefined>;
  /** Runs a program in place of the current turn, so that `PREVIOUS` means what it meant there. */
  revise(program: string, options?: TurnOptions): Promise<Result | undefined>;
  /** Hangs up, which cancels the work on the server. */
  stop(): void;
  /** Stops, and starts a new conversation. */
  reset(): void;
  readonly state: "idle" | "running" | "done" | "stopped" | "error";
  readonly question: string;
  /** The answer as far as it is written, and in the end the Result's. */
  readonly text: string;
  /** While the server fetches its model: the bytes so far, and in all. */
  readonly download: { readonly downloaded: number; readonly total: number } | undefined;
  readonly lines: readonly Line[];
  readonly steps: readonly StepReport[];
  /** The places found so far, and in the end the Result's. */
  readonly geojson: ResultGeoJson | null;
  /** The credits and restrictions that go with `geojson`. */
  readonly attributions: readonly Attribution[];
  readonly result: Result | undefined;
  /** Why no Result came. A run that failed has a `result` with its own `error`. */
  readonly error: RequestError | undefined;
  /** The questions answered so far, oldest first. Failed and declined ones are left out. */
  readonly history: readonly Exchange[];
  /** The `history` option that the current turn was sent with. */
  readonly context: RunOptions["history"];
  readonly client: Client;
  /** Where the server is mounted, as it was given. */
  readonly url: string;
}

interface Current extends Pick<Stepline, "state" | "question"> {
  readonly progress: Progress;
  readonly context: readonly Turn[];
  readonly result?: Result;
  readonly error?: RequestError;
}

/** Events are rendered in batches, at most this often. */
const BATCH_MS = 50;

const NOTHING_EARLIER: Earlier = { exchanges: [], turns: [] };
const IDLE: Current = { state: "idle", question: "", progress: NO_PROGRESS, context: [] };

/**
 * A conversation with a Stepline server, as React state.
 *
 * @example
 * import { useStepline } from "stepline/react";
 *
 * export function Answer() {
 *   const { ask, result } = useStepline({ url: "/stepline" });
 *   return <button onClick={() => ask("Where is Kyoto?")}>{result?.answer ?? "Ask"}</button>;
 * }
 */
export function useStepline({ url, apiKey, fetch }: ClientOptions): Stepline {
  const client = useMemo(() => createClient({ url, apiKey, fetch }), [url, apiKey, fetch]);
  const [{ state, question, progress, context, result, error }, setCurrent] = useState(IDLE);
  const [history, setHistory] = useState<readonly Exchange[]>([]);
  // A caller may ask again before React has rendered the last answer.
  const kept = useRef({ all: NOTHING_EARLIER, earlier: NOTHING_EARLIER, question });
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  const start = useCallback(
    async (question: string, earlier: Earlier, options: RunOptions, send: (options: RunOptions) => Promise<Result>) => {
      running.current?.abort();
      running.current = new AbortController();
      const { signal } = running.current;
      kept.current = { ...kept.current, earlier, question };
      const context = options.history ?? earlier.turns;
      setCurrent({ state: "running", question, context, progress: NO_PROGRESS });
      const waiting: RunEvent[] = [];
      const flush = (): void => {
        const events = waiting.splice(0);
        if (signal.aborted || events.length === 0) return;
        setCurrent((current) => ({ ...current, progress: advance(current.progress, events) }));
      };
      try {
        const result = await send({
          history: context,
          timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
          ...options,
          signal,
          onEvent(event) {
            if (waiting.push(event) === 1) setTimeout(flush, BATCH_MS);
            options.onEvent?.(event);
          },
        }).finally(flush);
        if (signal.aborted) return undefined;
        const isAnswered = result.status !== "failed" && result.status !== "unsupported";
        // A revision that fails leaves the turn that it was to replace.
        if (isAnswered || earlier === kept.current.all) {
          const exchanges = isAnswered ? [...earlier.exchanges, { question, result }] : earlier.exchanges;
          kept.current.all = { exchanges, turns: addTurn(earlier.turns, question, result) };
          setHistory(exchanges);
        }
        setCurrent({ state: "done", question, context, progress: NO_PROGRESS, result });
        return result;
      } catch (reason) {
        if (signal.aborted) return undefined;
        const error =
          reason instanceof RequestError ? reason : new RequestError("client_error", String(reason), undefined, reason);
        setCurrent((current) => ({ ...current, state: "error", error }));
        return undefined;
      }
    },
    [],
  );

  const actions = useMemo(
    (): Pick<Stepline, "ask" | "run" | "revise" | "stop" | "reset"> => ({
      ask: (question, options = {}) => start(question, kept.current.all, options, (all) => client.ask(question, all)),
      run: (program, { question = "", ...options } = {}) =>
        start(question, kept.current.all, options, (all) => client.run(program, all)),
      revise: (program, { question = kept.current.question, ...options } = {}) =>
        start(question, kept.current.earlier, options, (all) => client.run(program, all)),
      stop() {
        running.current?.abort();
        setCurrent((current) => (current.state === "running" ? { ...current, state: "stopped" } : current));
      },
      reset() {
        running.current?.abort();
        kept.current = { all: NOTHING_EARLIER, earlier: NOTHING_EARLIER, question: "" };
        setHistory([]);
        setCurrent(IDLE);
      },
    }),
    [client, start],
  );

  const lines = useMemo((): readonly Line[] => {
    if (result) return linesOf(result);
    if (state === "running") return progress.lines;
    return progress.lines.map((line) => (line.step ? line : { ...line, status: "not_run" }));
  }, [result, state, progress.lines]);
  const steps = useMemo(() => lines.flatMap(({ step }) => step ?? []), [lines]);
  const geojson = useMemo((): ResultGeoJson | null => {
    if (result) return result.geojson;
    return progress.pins.size > 0 ? { type: "FeatureCollection", features: [...progress.pins.values()] } : null;
  }, [result, progress.pins]);
  const attributions = useMemo(
    () =>
      result?.attributions ??
      mergeAttributions(context[previousPosition(context)]?.attributions, progress.attributions),
    [result, context, progress.attributions],
  );
  const text = result?.answer ?? progress.text;
  return {
    ...actions,
    state,
    question,
    text,
    download: state === "running" ? progress.download : undefined,
    lines,
    steps,
    geojson,
    attributions,
    result,
    error,
    history,
    context,
    client,
    url,
  };
}

export { useSuggestions } from "./use-suggestions.ts";
export type { Exchange, Line };
