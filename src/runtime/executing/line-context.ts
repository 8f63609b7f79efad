import { RunStopped } from "../errors.ts";
import { chartOf } from "../results/chart.ts";
import { isPicture } from "../results/picture.ts";
import { redact } from "../results/redact.ts";
import type { Pin } from "../results/result.ts";
import type { StepContext } from "../steps/context.ts";
import type { Step } from "../steps/step.ts";
import type { Value } from "../values/value.ts";
import type { LineNotes } from "./outcome.ts";
import type { Run } from "./run.ts";
import { fetchForStep } from "./step-fetch.ts";

/** How a running step reaches the execution that it is part of. */
export interface LineHooks {
  readonly abort: AbortController;
  readonly onPin: ((pin: Pin) => void) | undefined;
  readonly onText?: (text: string) => void;
  readonly shareEarly: StepContext["shareEarly"];
}

const MAX_WARNINGS_A_LINE = 50;
const RUN = Symbol("run");
const NOTES = Symbol("notes");
const ABORT = Symbol("abort");

/** A getter, because making a signal costs more than running a simple step. Contexts share it, to keep one shape. */
const LAZY_SIGNAL = {
  enumerable: true,
  configurable: true,
  get(this: { [ABORT]: AbortController }): AbortSignal {
    return this[ABORT].signal;
  },
};

/** The run that a step is part of, for a step that is itself a program. */
export function runOf(context: StepContext): Run {
  return (context as StepContext & { [RUN]: Run })[RUN];
}

export function notesOf(context: StepContext): LineNotes {
  return (context as StepContext & { [NOTES]: LineNotes })[NOTES];
}

export function createContext(
  run: Run,
  step: Step,
  variables: Readonly<Record<string, Value>>,
  notes: LineNotes,
  { abort, onPin, onText, shareEarly }: LineHooks,
): StepContext {
  const { limits, providers, model } = run.services;
  const declared = [...(step.needs ?? []), ...(step.uses ?? [])];
  const warn: StepContext["warn"] = (code, message, options) => {
    notes.partial ||= options?.partial === true;
    const { warnings } = notes;
    if (warnings.some((earlier) => earlier.message === message)) return;
    if (warnings.length < MAX_WARNINGS_A_LINE) warnings.push({ code, message, ...options });
    else
      warnings[MAX_WARNINGS_A_LINE] = {
        code: "more_warnings",
        message: "This line has more warnings than are listed.",
      };
  };
  const context: Omit<StepContext, "signal"> & { [RUN]: Run; [NOTES]: LineNotes; [ABORT]: AbortController } = {
    language: run.input.language,
    timezone: run.input.timezone,
    now: run.input.now,
    limits,
    variables,
    links: run.links,
    providers: Object.fromEntries(declared.map((name) => [name, providers[name]])),
    model: {
      name: model?.name ?? "none",
      acceptsImages: model?.acceptsImages,
      async generate(request) {
        const signal = request.signal ? AbortSignal.any([request.signal, abort.signal]) : abort.signal;
        const reply = await run.budget.generate(run.requireModel(), { ...request, signal, step: step.name });
        for (const { code, message } of reply.warnings ?? []) warn(code, message);
        return reply;
      },
    },
    warn,
    pin: onPin && (({ name, lat, lng }) => onPin({ name, lat, lng, attributions: [...notes.attributions] })),
    showText: onText,
    showPicture(dataUrl) {
      if (!isPicture(dataUrl)) throw new TypeError("showPicture takes the base64 data URL of a JPEG, PNG or WebP.");
      notes.picture = dataUrl;
    },
    async showChart(table, options) {
      notes.chart = await chartOf(table, options, context);
    },
    shareEarly,
    attribute(attribution) {
      if (!notes.attributions.some(({ text }) => text === attribution.text)) notes.attributions.push(attribution);
    },
    countProviderCall: () => run.budget.countProviderCall(),
    async sql(query, tables = {}) {
      abort.signal.throwIfAborted();
      const { now, timezone, language } = run.input;
      return run.sql.query(query, tables, {
        signal: abort.signal,
        timeoutMs: limits.queryMs,
        now,
        timezone,
        language,
        warn,
      });
    },
    fetch: (url, init) =>
      fetchForStep(run.services.fetch ?? fetch, url, init, {
        signal: abort.signal,
        countProviderCall: () => run.budget.countProviderCall(),
      }),
    bind(name, value) {
      if (!step.binds?.includes(name)) throw new TypeError(`${name} is not among the variables in \`binds\`.`);
      notes.bound.set(name, value);
    },
    stop(status, message, choices) {
      throw new RunStopped(status, message, choices);
    },
    [RUN]: run,
    [NOTES]: notes,
    [ABORT]: abort,
  };
  return Object.defineProperty(context, "signal", LAZY_SIGNAL) as typeof context & Pick<StepContext, "signal">;
}

/** Sends each of a line's pins once, and none after the line has ended or been given up. */
export function pinEmitter(run: Run, attempt: number, line: number, isLive: () => boolean): LineHooks["onPin"] {
  if (!run.input.onEvent) return undefined;
  const sent = new Set<string>();
  return (pin) => {
    const key = `${pin.lat},${pin.lng},${pin.name}`;
    if (sent.has(key) || !isLive()) return;
    sent.add(key);
    run.emit({ type: "pin", attempt, line, ...pin });
  };
}

export function textEmitter(run: Run, attempt: number, line: number, isLive: () => boolean): LineHooks["onText"] {
  if (!run.input.onEvent) return undefined;
  return (text) => {
    if (isLive()) run.emit({ type: "text", attempt, line, text: redact(text, run.services.secrets) });
  };
}
