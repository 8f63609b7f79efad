import type { HoursText } from "./hours-columns.ts";
import type { Covers } from "./japanese-dates.ts";
import { japaneseTokens, type Token } from "./japanese-tokens.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
  readonly lastEntry?: number;
}

export type Selector = Extract<Token, { covers: Covers }>;

/** Hours for the days that any of `seasons` and any of `days` cover. An empty list covers every day. */
interface Rule {
  readonly seasons: readonly Selector[];
  readonly days: readonly Selector[];
  readonly spans: Span[];
}

export interface Closure {
  readonly selector: Selector;
  /** Set when the place opens on a holiday that falls on this day. */
  closedInstead?: "never" | "next_day" | "next_workday";
  /** The days on which it may stay open after all. */
  doubtfulOn?: Covers;
}

export interface Schedule {
  readonly rules: Rule[];
  readonly closures: Closure[];
  /** When there are any, the place is closed on all other days. */
  readonly openDays: Selector[];
  always: boolean;
  /** It also closes on days that it does not name. */
  irregular?: boolean;
}

type Mode = "hours" | "closed" | "days";

/** Reads one text into a schedule, token by token. Each method tells whether its token made sense there. */
class Reader {
  readonly #schedule: Schedule;
  #mode: Mode;
  #pending: Selector[] = [];
  #previous: Token | undefined;

  constructor(schedule: Schedule, mode: Mode) {
    this.#schedule = schedule;
    this.#mode = mode;
  }

  read(text: string): boolean {
    const understood = japaneseTokens(text, this.#mode === "hours")?.every((token) => {
      const fits = this.#take(token);
      this.#previous = token;
      return fits;
    });
    return understood === true && this.#pending.length === 0;
  }

  #take(token: Token): boolean {
    // Days that end a bracket or a line belong to the hours that follow at once, or to nothing.
    const ended = this.#previous?.kind === "bracket" || this.#previous?.kind === "new_part";
    if (ended && this.#pending.length > 0 && token.kind !== "span") return false;
    if ("covers" in token) return this.#select(token);
    const { closures } = this.#schedule;
    switch (token.kind) {
      case "closed_label":
        this.#mode = "closed";
        return this.#pending.length === 0;
      case "closed_suffix": {
        const named = this.#pending.splice(0);
        closures.push(...named.map((selector) => ({ selector })));
        return named.length > 0 || this.#mode === "closed";
      }
      case "days_label":
      case "new_part":
        this.#mode = token.kind === "days_label" ? "days" : "hours";
        return true;
      case "on_holidays": {
        const weekly = closures.filter(({ selector, closedInstead }) => selector.kind === "weekdays" && !closedInstead);
        for (const closure of weekly) closure.closedInstead = token.closedInstead;
        return weekly.length > 0;
      }
      case "exception": {
        const weekly = closures.filter(({ selector }) => selector.kind === "weekdays");
        for (const closure of weekly) closure.doubtfulOn = token.applies;
        return weekly.length > 0;
      }
      case "bracket":
      case "comma":
        return true;
      case "always":
        if (this.#pending.length > 0) return this.#open({ start: 0, end: 1440 });
        this.#schedule.always = true;
        return this.#mode === "hours";
      case "irregular":
        this.#schedule.irregular = true;
        return true;
      case "remark":
        // 9月無休 is about September, and does not add it to the closing days.
        return !(this.#previous && "covers" in this.#previous);
      case "topic":
        return this.#mode === "hours";
      case "span":
        return this.#mode === "hours" && this.#open({ start: token.start, end: token.end });
      default:
        return this.#mode === "hours" && this.#amend(token);
    }
  }

  #select(selector: Selector): boolean {
    if (this.#mode === "hours") this.#pending.push(selector);
    else if (this.#mode === "days") this.#schedule.openDays.push(selector);
    else this.#schedule.closures.push({ selector });
    // In a list of days, "1月～2月 月曜日" may mean both of them or the Mondays of those months.
    return this.#mode === "hours" || this.#previous?.kind !== "season" || selector.kind !== "weekdays";
  }

  #startRule(spans: Span[]): void {
    const { rules } = this.#schedule;
    const selectors = this.#pending.splice(0);
    const days = selectors.filter(({ kind }) => kind !== "season");
    const seasons = selectors.filter(({ kind }) => kind === "season");
    const inherits = seasons.length === 0 && days.every(({ kind }) => kind !== "dates");
    rules.push({ seasons: inherits ? (rules.at(-1)?.seasons ?? []) : seasons, days, spans });
  }

  #open(span: Span): boolean {
    if (this.#pending.length > 0 || this.#schedule.rules.length === 0) this.#startRule([]);
    const spans = this.#schedule.rules.at(-1)?.spans ?? [];
    return span.start >= (spans.at(-1)?.end ?? 0) && spans.push(span) > 0;
  }

  /** Applies a remark to the hours just before it. */
  #amend(token: Token): boolean {
    const spans = this.#schedule.rules.at(-1)?.spans ?? [];
    const last = spans.at(-1);
    if (!last || (token.kind === "until") !== this.#pending.length > 0) return false;
    if (token.kind === "break") {
      spans.splice(-1, 1, { start: last.start, end: token.start }, { ...last, start: token.end });
      return last.start < token.start && token.end < last.end;
    }
    if (!("minutes" in token)) return false;
    const time = token.minutes <= last.start ? token.minutes + 1440 : token.minutes;
    if (token.kind === "shuts") return time >= last.end;
    if (token.kind === "last_entry_before") {
      // It is said once, after the hours of every season.
      for (const { spans: own } of this.#schedule.rules) {
        const span = own.at(-1);
        if (span && own !== spans && span.lastEntry === undefined)
          own[own.length - 1] = { ...span, lastEntry: span.end - token.minutes };
      }
    }
    if (token.kind === "until") {
      this.#startRule([...spans.slice(0, -1), { start: last.start, end: time }]);
      return time <= 1800;
    }
    const lastEntry = token.kind === "last_entry" ? time : last.end - token.minutes;
    spans[spans.length - 1] = { ...last, lastEntry: Math.min(lastEntry, last.lastEntry ?? lastEntry) };
    return lastEntry <= last.end;
  }
}

/** The schedule that Japanese hours describe, or `undefined` unless all of them are understood. */
export function readSchedule({ hours, closed, days }: HoursText): Schedule | undefined {
  const schedule: Schedule = { rules: [], closures: [], openDays: [], always: false };
  const read = (text: string, mode: Mode): boolean => new Reader(schedule, mode).read(text);
  if (!read(hours, "hours") || !read(closed.replaceAll("\n", "、"), "closed") || !read(days, "days")) return undefined;
  if (schedule.always && schedule.rules.length === 0)
    schedule.rules.push({ seasons: [], days: [], spans: [{ start: 0, end: 1440 }] });
  return schedule;
}
