import timezoneAt from "@photostructure/tz-lookup";
import { type RunOptions, validate } from "../../options.ts";
import { parseProgram } from "../../parser/parse.ts";
import { KEPT_MS } from "../../providers/pages/page-reader.ts";
import type { Services } from "../../runtime/executing/run.ts";
import { once } from "../../runtime/once.ts";
import type { Result } from "../../runtime/results/result.ts";
import { callProgram, type StartRun } from "../../saved/call.ts";
import type { SavedProgram } from "../../saved/definition.ts";
import { placeParameter, triggerFaults } from "../../saved/triggers.ts";
import { sharedSecret } from "../../store/secret-rows.ts";
import type { EngineParts } from "../parts.ts";
import { aheadServices, type LookAhead, lookAheads, readingPart } from "./ahead.ts";
import { type Check, type Due, dueAmong, rearm, type Watched, watchedIn } from "./due.ts";
import { type Suggestion, type Suggestions, type SuggestOptions, suggestOptionsSchema } from "./options.ts";
import { keyFrom, MOST_REMEMBERED, seal, unseal } from "./state.ts";

/** The most programs that one check runs to show, and to look ahead. The others stay due. */
const MOST_SHOWN = 5;
const MOST_AHEAD = 2;
/** A program that failed is tried again after this long. */
const RETRY_MS = 300_000;

/** Runs the triggered programs that the engine made of these parts can see. */
export class Suggester {
  readonly #parts: EngineParts;
  readonly #startWith: (services: Services) => StartRun;
  readonly #localZone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
  // Services are the same object until a program is published or withdrawn.
  readonly #stored = new WeakMap<Services, { names: Set<string>; watched: Watched[] }>();

  constructor(parts: EngineParts, startWith: (services: Services) => StartRun) {
    this.#parts = parts;
    this.#startWith = startWith;
  }

  readonly #key = once(async () => {
    const { stateSecret, published } = this.#parts;
    return keyFrom(stateSecret ?? (await sharedSecret(published.store, "suggestions")));
  });

  async suggest(options: SuggestOptions): Promise<Suggestions> {
    const { state = "", stops, ...given } = validate(suggestOptionsSchema, options, "options");
    const { location, language, signal, access } = { ...given, access: options.access };
    signal?.throwIfAborted();
    const { services, warnings } = await this.#parts.published.current();
    const watched = await this.#watched(services, language);
    const now = new Date(given.now ?? Date.now());
    const timezone = location ? timezoneAt(location.lat, location.lng) : (given.timezone ?? this.#localZone);
    const fired = state ? unseal(state, await this.#key()) : new Map();
    const check: Check = { now: +now, location, timezone, fired, warnings };
    const before = JSON.stringify([...fired]);
    rearm(watched, check);

    const due = await dueAmong(watched, check);
    if (fired.size + due.length > MOST_REMEMBERED) {
      due.length = Math.max(0, MOST_REMEMBERED - fired.size);
      warnings.push({ code: "trigger_skipped", message: `More than ${MOST_REMEMBERED} triggers hold at once.` });
    }
    const isAhead = ({ trigger }: Watched): boolean => trigger.ahead === true;
    const shown = due.filter((each) => !isAhead(each));
    const programs = [...new Set(shown.map(({ saved }) => saved))].slice(0, MOST_SHOWN);
    const run: RunOptions = { location, language, signal, access, now, timezone };
    const suggestions = (
      await Promise.all(programs.map((saved) => this.#show(saved, shown, run, services, check)))
    ).flat();
    // A suggestion never waits for pages that nobody has asked for yet. They stay due.
    if (suggestions.length === 0 && fired.size < MOST_REMEMBERED && !this.#parts.isShortLived) {
      const looks = await lookAheads(watched.filter(isAhead), due.filter(isAhead), { stops, language }, check);
      await Promise.all(looks.slice(0, MOST_AHEAD).map((look) => this.#look(look, run, services, check)));
    }

    const isSame = state !== "" && JSON.stringify([...fired]) === before;
    return {
      suggestions,
      // With no trigger there is nothing to seal, and no store need be created for the secret.
      state: isSame || (state === "" && watched.length === 0) ? state : seal(fired, await this.#key()),
      ...(warnings.length > 0 && { warnings }),
    };
  }

  async #watched(services: Services, language: string | undefined): Promise<readonly Watched[]> {
    const { published, extraTriggered } = this.#parts;
    let stored = this.#stored.get(services);
    if (!stored) {
      const all = await published.store.read((query, at) => published.programs(query, at.programs));
      const visible = new Set(published.link(all).faults.keys());
      const names = new Set(all.map(({ name }) => name));
      stored = { names, watched: watchedIn(all.filter(({ name }) => visible.has(name))) };
      this.#stored.set(services, stored);
    }
    const { names, watched } = stored;
    const extra = extraTriggered?.(language).filter(({ name }) => !names.has(name));
    return extra ? [...watched, ...watchedIn(extra)] : watched;
  }

  /** Saving checks the same, but this engine's steps may differ from those of the one that saved. */
  #mayRun(saved: SavedProgram, { registry }: Services, { warnings }: Check): boolean {
    const steps = parseProgram(saved.program).statements.flatMap(
      (line) => (line.kind === "call" && registry.get(line.step)?.step) || [],
    );
    const [fault] = triggerFaults(saved, steps);
    if (fault) warnings.push({ code: "trigger_skipped", message: `${saved.name} did not run. ${fault}` });
    return !fault;
  }

  async #show(
    saved: SavedProgram,
    due: readonly Due[],
    options: RunOptions,
    services: Services,
    check: Check,
  ): Promise<Suggestion[]> {
    const result = this.#mayRun(saved, services, check)
      ? await callProgram(saved, options, this.#parts.published.tables, this.#startWith(services))
      : undefined;
    for (const each of due) if (each.saved === saved) remember(each, result, check);
    return result && result.status !== "empty" ? [{ name: saved.name, summary: saved.summary, result }] : [];
  }

  async #look({ id, saved, place, due }: LookAhead, options: RunOptions, services: Services, check: Check) {
    const parameter = placeParameter(saved);
    let result: Result | undefined;
    if ((place || !parameter) && this.#mayRun(saved, services, check)) {
      const given = { ...options, location: place, arguments: parameter && place ? { [parameter]: place.name } : {} };
      const start = this.#startWith(aheadServices(services));
      result = await callProgram(readingPart(saved, services), given, this.#parts.published.tables, start);
    }
    if (result?.error)
      check.warnings.push({ code: "look_ahead_failed", message: `${saved.name}: ${result.error.message}` });
    check.fired.set(id, { until: check.now + (result?.error ? RETRY_MS : KEPT_MS) });
    if (due) remember(due, result, check);
  }
}

function remember({ id, firing }: Due, result: Result | undefined, { fired, now }: Check): void {
  fired.set(id, result?.status === "failed" ? { ...firing, until: now + RETRY_MS } : firing);
}
