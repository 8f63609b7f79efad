import { type Phrase, scan } from "../time/scan.ts";
import { withoutAsides } from "./japanese-asides.ts";
import { BUSY, BUSY_TIMES, between, type Covers, date, edge, within } from "./japanese-dates.ts";

/** Times are minutes past midnight. */
export type Token =
  | { readonly kind: "span" | "break"; readonly start: number; readonly end: number }
  | { readonly kind: "until" | "shuts" | "last_entry" | "last_entry_before"; readonly minutes: number }
  | { readonly kind: "weekdays" | "holidays" | "dates" | "season"; readonly covers: Covers }
  /** Days on which the weekly closing may not hold. */
  | { readonly kind: "exception"; readonly applies: Covers }
  | { readonly kind: "on_holidays"; readonly closedInstead: "never" | "next_day" | "next_workday" }
  | {
      readonly kind:
        | "closed_label"
        | "closed_suffix"
        | "days_label"
        | "new_part"
        | "always"
        | "comma"
        | "topic"
        | "remark"
        | "irregular"
        | "bracket";
    };

const WEEK = "月火水木金土日";
const DAY = "([月火水木金土日])(?:曜日?)?";
const TIME = "((?:午前|午後|翌朝?|深夜)?\\d\\d?(?::[0-5]\\d(?::00)?|時(?!間)(?:半|[0-5]?\\d分)?)|正午)";
const DATE = "(\\d\\d?)[/月](\\d\\d?)日?";
const ENTRY =
  "(?:最終)?(?:料理|ドリンク|フード|拝観|参拝|見学|入[館場園苑城山浴])?(?:最終)?(?:入[館場園苑店山門城]|来[場店]|受付|受け付け|オーダーストップ|ラストオーダー|L\\.?O\\.?)(?:時間|終了|締切)?";
const SHUT = "(?:休[み館業園]?)";

function minutesOf(time = ""): number {
  if (time === "正午") return 720;
  const [hour = 0, minute = time.endsWith("半") ? 30 : 0] = (time.match(/\d+/g) ?? []).map(Number);
  if (time.startsWith("午後")) return ((hour % 12) + 12) * 60 + minute;
  return (/^(翌|深夜)/.test(time) && hour <= 12 ? (hour % 12) + 24 : hour) * 60 + minute;
}

function span(kind: "span" | "break", from?: string, to?: string): Token[] | undefined {
  const [start, end] = [minutesOf(from), minutesOf(to)];
  // 9時～5時 more likely ends in the afternoon than at dawn, but it does not say.
  const isDoubtful = end <= start && start < 600 && end + 720 > start && end > 180;
  if (start >= 1440 || end > 2160 || isDoubtful) return undefined;
  return [{ kind, start, end: end <= start ? end + 1440 : end }];
}

const weekday = (name = ""): number => WEEK.indexOf(name) + 1;
const about = (first: number, last: number, surely: Covers = () => false): Token[] => [
  {
    kind: "dates",
    covers: (day, isHoliday) => surely(day, isHoliday) || (between(first, last)(day, isHoliday) ? undefined : false),
  },
];
const weekdays = (covers: Covers): Token[] => [{ kind: "weekdays", covers }];
/** A season that surely has the dates of `sure`, and may have those of `widest`. */
const roughly = (widest: [number, number], sure: [number, number]): Token[] => [
  {
    kind: "season",
    covers: (day, isHoliday) =>
      between(...sure)(day, isHoliday) || (between(...widest)(day, isHoliday) ? undefined : false),
  },
];
const EDGE = "(\\d\\d?)(?:[/月](\\d\\d?)日?|月(?:([初上中下]旬|末)日?)?)";
const ASK =
  "(?:詳細は|詳しくは)?(?:(?:ホームページ|HP|公式サイト)等?(?:を|で|にて)(?:ご?確認|ご?案内|告知)|(?:要|お)問い?合わ?せ)(?:ください|下さい)?";
const phrase = (source: string, read: Phrase<Token>[1]): Phrase<Token> => [new RegExp(source, "y"), read];
const IF_HOLIDAY = `(?:ただし、?)?(?:[${WEEK}]曜日?が)?(?:祝休?日|休日|祝祭日)(?:[・、]振替休日)?(?:の場合|にあたる場合|の時|のとき)?は?、?`;

function exception(list = ""): Token[] {
  const times = (list.match(new RegExp(BUSY, "g")) ?? []).map((time) => {
    const [first, last = first] = time.match(/\d+/g) ?? [];
    return BUSY_TIMES[time] ?? between(date(first, "1"), date(last, "31"));
  });
  return [{ kind: "exception", applies: (day, isHoliday) => times.some((covers) => covers(day, isHoliday)) }];
}

const PHRASES: readonly Phrase<Token>[] = [
  // Holidays alone are read exactly, further down.
  phrase(
    `(?<=[(※、])(?!(?:ただし、?)?祝日[はを])(?:ただし、?)?(${BUSY}(?:[、・]${BUSY}){0,7})(?:期間)?中?(?:は(?:開[館園]|営業(?!時間)|無休|休みなし|休まず営業)|を除く)(?=$|[)。、※])`,
    ([, list]) => exception(list),
  ),
  phrase(
    `(?:開門 ?)?${TIME}(?:開門)? ?(?:~|から) ?(?:閉門 ?)?${TIME}(?:まで|閉[門館]|\\(閉[門館]\\))?`,
    ([, from, to]) => span("span", from, to),
  ),
  // The gate shuts after the hours end, for those who are still inside.
  phrase(`(?<=[(※、])(?:閉[門館園]は?[ :]?${TIME}|${TIME} ?閉[門館園])`, ([, after, before]) => [
    { kind: "shuts", minutes: minutesOf(after ?? before) },
  ]),
  phrase("(?<=[時分] ?)\\((?:最終)?(?:入[店館場園]|受付(?:終了)?|ラストオーダー|L\\.?O\\.?)\\)", () => []),
  phrase(`(?:いずれも|各)?(?:閉[館門園店]の?)?(\\d\\d)分前(?:に|まで)?${ENTRY}`, ([, minutes]) => [
    { kind: "last_entry_before", minutes: Number(minutes) },
  ]),
  phrase(`${ENTRY}は?[ :]?閉[館門園店]の?1時間前(?:まで)?`, () => [{ kind: "last_entry_before", minutes: 60 }]),
  phrase(`^(?:全館|境内|参拝|(?:一般)?(?:拝観|参拝|入[城場館園山]|開城)?受付(?:時間)?) ?(?=${TIME}~)`, () => []),
  phrase(
    `(?:${TIME}以降は|前日までに?|事前に?)?(?:要(?:事前)?予約|(?:事前|完全)?予約(?:制|が?必要|優先))|雨天決行`,
    () => [{ kind: "remark" }],
  ),
  phrase(`(?:昼休み|休憩)[ :]?${TIME}~${TIME}`, ([, from, to]) => span("break", from, to)),
  phrase(`${ENTRY}は?[ :、]?(?:いずれも|各)?(?:閉[館門園店]の?)?(\\d\\d)分前(?:まで|終了)?`, ([, minutes]) => [
    { kind: "last_entry_before", minutes: Number(minutes) },
  ]),
  phrase(
    `${ENTRY}は?[ :]?~?${TIME}(?![~\\d])(?:まで|に?終了)?|${TIME} ?(?:までに)?${ENTRY}(?![は :]*\\d)`,
    ([, after, before]) => [{ kind: "last_entry", minutes: minutesOf(after ?? before) }],
  ),
  phrase(`${TIME}まで(?:開館|営業)?`, ([, time]) => [{ kind: "until", minutes: minutesOf(time) }]),
  phrase(
    "24時間(?:営業|開放|(?:参拝|拝観|利用|見学)可能?)?|^自由$|終日(?:開[放園])?|(?:境内)?(?:拝観|見学|境内|入[園場]|参拝|散策|立入)は?自由|自由(?:参拝|拝観)(?!\\d)|常時開[門放]",
    () => [{ kind: "always" }],
  ),
  phrase(
    `${IF_HOLIDAY}(?:(?:開[館園]|営業)し?、?)?(?:その)?(翌平日|翌営業日|直後の平日|翌日|翌[${WEEK}]曜日?)(?:が|に|を)?${SHUT}?`,
    ([, next]) => [
      { kind: "on_holidays", closedInstead: /平日|営業日/.test(next ?? "") ? "next_workday" : "next_day" },
    ],
  ),
  phrase(`${IF_HOLIDAY}(?:開[館園]|営業(?!時間)|を除く)`, () => [{ kind: "on_holidays", closedInstead: "never" }]),
  phrase(`${IF_HOLIDAY}(?:振り?替え?(?:休[館業]?日?)?(?:[あ有]り)?|他の日|変更(?:[あ有]り)?)`, () => [
    { kind: "on_holidays", closedInstead: "never" },
    { kind: "irregular" },
  ]),
  phrase("(?:年中)?無休 ?\\((?:ただし、?)?年末年始[をは]除く\\)", () => [
    ...about(1225, 107, between(1231, 101)),
    { kind: "closed_suffix" },
  ]),
  phrase("(?:定休|休[館園業城])日[ :は]*|休日 ?:|定休:", () => [{ kind: "closed_label" }]),
  phrase("(?:営業|開館)日 ?:", () => [{ kind: "days_label" }]),
  phrase("\\n|(?:一般)?(?:営業|拝観|開[館園門城場]|入[城場館園]|利用|参拝|見学)時間は?", () => [{ kind: "new_part" }]),
  // 月曜不定休 is about Mondays, and does not close the place on all of them.
  phrase(`${DAY}は? ?不定休(?:[あ有]り)?`, ([, name]) => [
    ...weekdays((day) => (day.weekday === weekday(name) ? undefined : false)),
    { kind: "closed_suffix" },
  ]),
  phrase("(?<=(?:曜日?|[月火水木金土祝]日?|\\d日) ?)不定[休期]", () => undefined),
  phrase("(?:月\\d回)?(?:不定休(?:[あ有]り)?|不定期)", () => [{ kind: "irregular" }]),
  // Closing days that have no date.
  phrase(
    `展示(?:品の?)?入?れ?替え?(?:期間中?|時|日)?|臨時休[館業園所]?日(?![あ有])|メンテナンス(?:休館?|日)(?:[あ有]り)?|(?:会社|工場)休業日|${ASK}`,
    () => [{ kind: "irregular" }],
  ),
  phrase("(?:その他|ほか|他に?|など|等)(?=、?臨時休)", () => []),
  phrase("(?:その他|ほか|他|など|等)(?=$|[、。※)]|不定休)", () => [{ kind: "irregular" }]),
  phrase(
    "(?:(?:行事|法要|法務|天候)等?(?:により|の[際時]は?)、?)(?:臨時休[館業園]|拝観(?:中止|休止|不可))(?:の場合)?[あ有]り",
    () => [{ kind: "irregular" }],
  ),
  // Any place may close for once, so saying so adds no doubt. A plan's rows keep the words.
  phrase("(?<=[(※])臨時休[館業園]日?[あ有]り", () => []),
  phrase("(?:年中)?無休|(?:特に)?(?:なし|無し?)|臨時休[館業園]日?(?:の場合)?[あ有]り|要確認", () => [
    { kind: "remark" },
  ]),
  // 水曜日(1月~2月) narrows the Wednesdays down, which a list of days cannot say.
  phrase("(?<=曜日? ?)\\((?=\\d+[月/~])", () => undefined),
  phrase("(?:(?<=[月日\\d])は(?:[^\\d、()]{1,8}ため)?)?(?:全館)?(?:定休|休[み館業園])(?!日)", () => [
    { kind: "closed_suffix" },
  ]),
  phrase(`(?:年末年始|年末|年始|お?盆|[春夏秋冬][期季]) ?(?=\\(\\d)`, () => []),
  phrase("\\([^\\d()]{1,20}(?:ため|記念日)\\)", () => []),
  // What a closing date is called, as in 5/6(開山忌).
  phrase("(?<=\\d/\\d\\d? ?)\\([^\\d()]{1,10}[忌祭会]\\)", () => []),
  phrase("(?<=[旬月末])のみ(?:開[館園]|公開|営業)|(?<=平日|曜日)の(?=\\d\\d?時)|\\(通常\\)", () => []),
  phrase("正月(?:三が日|3[ケヶが]日)|三が日", () => [{ kind: "dates", covers: between(101, 103) }]),
  phrase("夏[期季]休[暇業日]|夏休み", () => about(720, 831)),
  phrase("冬[期季]休[暇業日]", () => about(1220, 110)),
  phrase("夏[期季](?:期間)?", () => roughly([301, 1130], [701, 831])),
  phrase("冬[期季](?:期間)?", () => roughly([1001, 430], [101, 215])),
  phrase(
    `(?=[^~]{1,6}~[^~]{1,4}[旬末]|[^~]{1,4}旬~|\\d\\d?月~\\d\\d?[/月]\\d\\d?(?![\\d時:])|\\d\\d?/\\d\\d?~\\d\\d?月(?!\\d))${EDGE}~${EDGE}`,
    ([, m1, d1, p1, m2, d2, p2]) => {
      const [start, end] = [edge(m1, d1, p1, "1"), edge(m2, d2, p2, "31")];
      return roughly([start[0], end[1]], [start[1], end[0]]);
    },
  ),
  phrase("年末年始", () => about(1225, 107, between(1231, 101))),
  phrase("年末", () => about(1225, 1231, between(1231, 1231))),
  phrase("年始|正月", () => about(101, 107, between(101, 101))),
  phrase("元[日旦]", () => [{ kind: "dates", covers: between(101, 101) }]),
  phrase("お?盆(?:期間|休み)?", () => about(808, 818)),
  phrase("ゴールデンウィーク|GW", () => about(427, 507)),
  phrase(`${DATE}~(?:(\\d\\d?)[/月])?(\\d\\d?)日?`, ([, m1, d1, m2 = m1, d2]) => [
    { kind: "season", covers: between(date(m1, d1), date(m2, d2)) },
  ]),
  phrase("(\\d\\d?)月?~(\\d\\d?)月末?", ([, first, last]) => [
    { kind: "season", covers: between(date(first, "1"), date(last, "31")) },
  ]),
  phrase("(\\d\\d?)(?:/(\\d\\d?)|月(\\d\\d?)日)", ([, m, d1, d2]) => [
    { kind: "dates", covers: between(date(m, d1 ?? d2), date(m, d1 ?? d2)) },
  ]),
  phrase("(\\d\\d?)月(?!曜)", ([, month]) => [{ kind: "season", covers: (day) => day.month === Number(month) }]),
  phrase("毎月(\\d\\d?)日", ([, number]) => [{ kind: "dates", covers: (day) => day.day === Number(number) }]),
  phrase(`(?:毎月)?(第[1-5](?:[・、,]第?[1-5])*) ?${DAY}`, ([, weeks = "", name]) =>
    weekdays((day) => day.weekday === weekday(name) && weeks.includes(String(Math.ceil(day.day / 7)))),
  ),
  phrase("祝日の翌日", () => [
    {
      kind: "holidays",
      covers: (day, isHoliday) =>
        isHoliday(day.minus({ days: 1 })) && (day.weekday > 5 || isHoliday(day) ? undefined : true),
    },
  ]),
  phrase("祝前日?", () => [{ kind: "holidays", covers: (day, isHoliday) => isHoliday(day.plus({ days: 1 })) }]),
  phrase("祝(?:[祭休]?日)?", () => [{ kind: "holidays", covers: (day, isHoliday) => isHoliday(day) }]),
  phrase("平日", () => weekdays((day, isHoliday) => day.weekday <= 5 && (isHoliday(day) ? undefined : true))),
  phrase("毎日", () => weekdays(() => true)),
  phrase(`${DAY}~${DAY}`, ([, first, last]) => weekdays((day) => within(day.weekday, weekday(first), weekday(last)))),
  phrase(DAY, ([, name]) => weekdays((day) => day.weekday === weekday(name))),
  phrase("[、,・/;]|及び|および|と(?=[\\d月火水木金土日祝第年])", () => [{ kind: "comma" }]),
  phrase("\\)", () => [{ kind: "bracket" }]),
  phrase("は", () => [{ kind: "topic" }]),
  phrase("[ \\t\\r(:。※]|毎週|毎年|通年|原則(?:として)?|ただし|ランチ|ディナー|昼|夜|拝観|ラストオーダー", () => []),
  // Whatever the reason given, these are closing days without a date.
  phrase(
    "(?:その他、)?(?:[^\\d曜、()※]{0,16}?(?:休止日?|休[み館業園]日?)(?:の場合|する場合)?[あ有]り|[^\\d曜、()※]{1,12}(?:準備|入替)期間|[^\\d曜、()※]{0,4}行事が?[あ有]る(?:とき|時|日))",
    () => [{ kind: "irregular" }],
  ),
];

/** The text with one spelling for digits, dashes and spaces. */
export function plainJapanese(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/ +/g, " ")
    .replace(/ ?[~〜\-−–—] ?/g, "~");
}

/** The tokens of Japanese opening hours, or `undefined` if any word is not known. */
export function japaneseTokens(text: string, isHours: boolean): Token[] | undefined {
  return scan(withoutAsides(plainJapanese(text), isHours), PHRASES);
}

/** Every clock time in plain text, whatever surrounds it. Gives `undefined` without a range, or if a range is unclear. */
export function timesIn(plain: string): number[] | undefined {
  const times: number[] = [];
  let hasRange = false;
  for (const [, from, dash, to] of plain.matchAll(new RegExp(`${TIME}(?:頃?(~|から)${TIME}?)?`, "g"))) {
    const [range] = to ? (span("span", from, to) ?? []) : [];
    if (dash && range?.kind !== "span") return undefined;
    hasRange ||= range !== undefined;
    times.push(...(range?.kind === "span" ? [range.start, range.end] : [minutesOf(from)]));
  }
  return hasRange ? times : undefined;
}
