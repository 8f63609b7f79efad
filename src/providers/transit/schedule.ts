import { LRUCache } from "lru-cache";
import { DateTime } from "luxon";
import { messages } from "../../messages/index.ts";
import { StepError } from "../../runtime/errors.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import { DAY_ENDS_AT_HOUR, serviceDayOf } from "../routing/timed-stages.ts";
import { type Network, networksOf, type ServiceDay } from "./network.ts";
import { at, type Feed, type Timetable } from "./timetable.ts";

const HOUR = 3600;

export interface Networks {
  readonly forward: Network;
  readonly backward: Network;
}

const dateOf = (day: DateTime, days = 0): string => (days ? day.plus({ days }) : day).toISODate() ?? "";

/** What runs when. */
export class Schedule {
  readonly #timetable: Timetable;
  readonly #networks = new LRUCache<string, Networks>({ max: 8 });
  /** How many days after its service day a trip can still be under way. */
  readonly #overrun: number;

  constructor(timetable: Timetable) {
    this.#timetable = timetable;
    let latest = 0;
    for (const { trips, timings } of timetable.patterns)
      for (const [start, timing] of trips) latest = Math.max(latest, start + (at(timings, timing).at(-1) ?? 0));
    this.#overrun = Math.max(1, Math.floor(latest / (24 * HOUR)));
  }

  /** The trips of the moment's date, of earlier ones that may still run, and of the next. */
  around(seconds: number, zone: string): Networks {
    const day = DateTime.fromISO(dateOf(DateTime.fromSeconds(seconds, { zone })), { zone: "utc" });
    return this.#of(Array.from({ length: this.#overrun + 2 }, (_, back) => ({ date: dateOf(day, 1 - back) })));
  }

  /** One service day's trips. Some feeds list those after midnight under the next date. */
  during(day: DateTime): Networks {
    return this.#of([{ date: dateOf(day) }, { date: dateOf(day, 1), until: DAY_ENDS_AT_HOUR * HOUR }]);
  }

  /** Credits these feeds, warns of those that do not cover the moment, and fails when none does. */
  check(indexes: Iterable<number>, seconds: number, context: CallContext): void {
    const feeds = [...indexes].map((index) => at(this.#timetable.feeds, index));
    const localDate = ({ timezone }: Feed): string => dateOf(DateTime.fromSeconds(seconds, { zone: timezone }));
    const outside = feeds.filter(
      (feed) => localDate(feed) < feed.firstDate || dateOf(serviceDayOf(seconds, feed.timezone)) > feed.lastDate,
    );
    const written = (date: string): string =>
      DateTime.fromISO(date).toLocaleString(DateTime.DATE_FULL, { locale: messages(context.language).transit.locale });
    // An operator may publish each season as a feed of its own.
    const lacking = outside.filter(({ name }) => feeds.every((feed) => feed.name !== name || outside.includes(feed)));
    const texts = lacking.map((feed) =>
      messages(context.language).transit.outside(
        feed.name,
        written(localDate(feed)),
        written(feed.firstDate),
        written(feed.lastDate),
      ),
    );
    if (outside.length > 0 && outside.length === feeds.length)
      throw new StepError(texts.join(" "), { code: "outside_timetable", text: texts.join(" ") });
    for (const text of texts) context.warn("outside_timetable", text, { partial: true, text });
    for (const { name, url } of feeds.filter((feed) => !outside.includes(feed)))
      context.attribute({ provider: name, text: messages(context.language).transit.credit(name), url });
  }

  #of(days: readonly ServiceDay[]): Networks {
    const key = JSON.stringify(days);
    const networks = this.#networks.get(key) ?? networksOf(this.#timetable, days);
    this.#networks.set(key, networks);
    return networks;
  }
}
