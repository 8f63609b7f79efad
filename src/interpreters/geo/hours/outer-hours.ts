import { hoursAsText, hoursTextOf } from "./hours-columns.ts";
import { type OpenInterval, type Period, within } from "./intervals.ts";
import { scheduleIntervals } from "./japanese-intervals.ts";
import { type Closure, readSchedule, type Span } from "./japanese-rules.ts";
import { plainJapanese, timesIn } from "./japanese-tokens.ts";
import { LONGEST_TEXT } from "./opening-hours.ts";

const ALL_DAY: Span = { start: 0, end: 1440 };
const CLOSED_LABEL = /(?:定休|休[館園業]?)日 ?:/;
/** Words by which a place may be open outside the clock times that its text names. */
const UNBOUNDED =
  /24時間|終日|終夜|常時|自由|夜間|早朝|日没|延長|チェックイン|24\/7|sunrise|sunset|dawn|dusk|\+|\d ?[ap]\.?m/i;
/** Words by which an unread remark may take back a closing day. */
const EXCEPTION = /除|営業|開|無休|拝観|のみ|祝|場合は|相談|予約|[月日曜] ?(?:は|不定)/;

/** From the earliest time that the text names to the latest. */
function widestSpan(hours: string): Span {
  const times = UNBOUNDED.test(hours) ? undefined : timesIn(hours);
  return times ? { start: Math.min(...times), end: Math.max(...times) } : ALL_DAY;
}

/** The closing days at the head of a list such as 月曜日、年末年始、展示替え期間. */
function leadingClosures(list: string): Closure[] {
  const ends = [...list.matchAll(/[、,※\n]|$/g)].map(({ index }) => index).reverse();
  for (const end of ends) {
    const schedule = readSchedule({ hours: "", closed: list.slice(0, end), days: "" });
    if (schedule) return EXCEPTION.test(list.slice(end)) ? [] : schedule.closures;
  }
  return [];
}

/**
 * For hours that `openIntervals` cannot vouch for: the times outside which the text gives no reason to expect the place
 * to be open. A museum whose closing days end in an unknown word is still no place for a Monday, or for 21:00.
 */
export async function outerIntervals(row: Readonly<Record<string, unknown>>, period: Period): Promise<OpenInterval[]> {
  const text = plainJapanese(hoursAsText(row) ?? "");
  if (text === "" || text.length > LONGEST_TEXT) return [{ start: period.from, end: period.to }];
  const [hours = "", ...lists] = text.split(CLOSED_LABEL);
  const spans = [widestSpan(hours)];
  const schedule = readSchedule(hoursTextOf(row)) ?? {
    rules: [{ seasons: [], days: [], spans }],
    closures: leadingClosures(lists.join("、")),
    openDays: [],
    always: false,
  };
  return within(period, (await scheduleIntervals(schedule, text, period, spans)) ?? []);
}
