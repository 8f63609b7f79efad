import { lower, type Quantity, quantitiesIn } from "../reuse/wording.ts";

/** The columns that a direction or a distance is read from. */
type Axis = "lat" | "lng" | "distance_m";

export interface Bound {
  readonly operator: string;
  /** A number, or what the rows are compared with: the user's position or a place that the question names. */
  readonly value: number | "here" | "place";
  readonly metres?: number;
  readonly axis?: Axis;
  /** Where it stands in the question. */
  readonly at: number;
}

interface Ranking {
  /** Missing where the words do not tell, as with "best". */
  readonly order?: "asc" | "desc";
  readonly axis?: Axis;
  /** It is by age, and `order` is that of the dates. */
  readonly isByAge?: boolean;
  /** How many rows are wanted. Missing for all of them. */
  readonly limit?: number;
  /** The one row that is wanted, as in "the second largest". */
  readonly position?: number;
  readonly at: number;
}

/** What the wording of an English or Japanese question asks for. Other languages give only their numbers. */
export interface Cues {
  readonly bounds: readonly Bound[];
  /** The numbers that are neither a bound nor a count of rows. */
  readonly numbers: readonly Quantity[];
  readonly ranking?: Ranking;
  readonly aggregate?: { readonly name: "sum" | "avg"; readonly at: number };
  readonly counts: boolean;
  readonly groups: boolean;
  /** Where the word for "each" stands. */
  readonly groupsAt: number;
  readonly derives: boolean;
  readonly maps: boolean;
  readonly measures: boolean;
  readonly isFromHere: boolean;
  /** It has cues that one chain of lines cannot all take up, as in "the highest and the lowest". */
  readonly isMuddled: boolean;
  /** The words that are left. */
  readonly rest: string;
}

/** Stands for each character of a place's name, so that the 北 of 北見 is no direction. */
export const PLACE_MARK = "§";

const words = (english: string, japanese: string): RegExp => new RegExp(`\\b(?:${english})\\b|${japanese}`);

const MORE = "more|greater|higher|larger|bigger|longer|taller|heavier|later|newer|farther|further";
const LESS = "less|fewer|lower|smaller|shorter|cheaper|lighter|earlier|closer|nearer";
const MORE_JA = "多|大き|高[いくか]|長[いく]|広[いく]|重[いく]|新し";
const LESS_JA = "少な|小さ|安[いくか]|低[いくか]|短[いく]|狭[いく]|軽[いく]";
/** The words before a number and after it that make it a bound. The first that fits is taken. */
const BOUNDS: readonly (readonly [operator: string, before: string, after: string])[] = [
  [">=", `at least|no (?:${LESS}) than|minimum of|since|>=`, `\\+|(?:or|and) (?:${MORE}|up|above|over)|以上|以降`],
  ["<=", `at most|no (?:${MORE}) than|up to|within|<=`, `(?:or|and) (?:${LESS}|below|under)|以下|以内|以前|圏内|まで`],
  [
    ">",
    `over|above|beyond|after|exceed(?:s|ing)?|(?:${MORE})(?: \\w+)? than|>`,
    `を?[超越上]|より、?(?:${MORE_JA}|遠|上|後)`,
  ],
  ["<", `under|below|before|(?:${LESS})(?: \\w+)? than|<`, `未満|を?下回|を切|より、?(?:${LESS_JA}|近|下|前)`],
];
const DIRECTIONS: Readonly<Record<string, readonly [Axis, "asc" | "desc"]>> = {
  north: ["lat", "desc"],
  south: ["lat", "asc"],
  east: ["lng", "desc"],
  west: ["lng", "asc"],
};
const DIRECTIONS_JA: Readonly<Record<string, string>> = { 北: "north", 南: "south", 東: "east", 西: "west" };
const SIDE = "north|south|east|west";
const HERE = words(
  "(?<=(?:near|to|from|around|of|than) )(?:me|us)|here|my (?:current )?(?:location|position)|am i|i am|i'?m",
  "ここ|現在地|現在位置|今いる|いまいる|どこにいる|この辺|このへん",
);
const REFERENCE = `(${PLACE_MARK}+|${HERE.source}|(?:the )?equator|赤道|(?:\\w+itude |[北南]緯|[東西]経|[緯経]度)?-?[\\d.]+(?: ?°|度| degrees)?(?: ?[nsew]\\b| (?:${SIDE})\\b)?)`;
const BESIDE = new RegExp(
  `\\b(${SIDE}) (?:of|than) (?:where )?${REFERENCE}|${REFERENCE}(?:よりも?|以|の)([北南東西])|\\b(north|south)ern hemisphere|([北南])半球`,
  "g",
);
const DIRECTION = new RegExp(`\\b(${SIDE})(?:ern|erly)?(?:most)?\\b|[北南東西](?![緯経口])`);
const NEAR = words("closest|nearest|closer|nearer", "近い|最寄");
const FAR = words("f[au]rthest|f[au]rther", "遠い");
const HIGH = words(
  `most|top|max(?:imum)?|descending|high to low|(?:high|larg|bigg|long|tall|great|heavi|prici|busi)est|${MORE}`,
  `${MORE_JA}|最[大高多長]|上位|トップ|ベスト|降順|上から`,
);
const LOW = words(
  `least|bottom|min(?:imum)?|ascending|low to high|(?:low|few|small|cheap|short|light)est|${LESS}`,
  `${LESS_JA}|最[小安低少短]|下位|ワースト|昇順|下から`,
);
const OLD = words("oldest|older|earliest", "古[いく]|最古|年上|最年長");
const NEW = words("newest|newer|latest|youngest|younger|(?:most )?recent(?:ly)?", "新し|最新|若い|最年少");
const EXTREME = words("(?:fast|slow|b)est|worst|\\w+most", "一番|いちばん|最|もっとも|どちら|どっち|端");
const SORTS = words(
  "sort(?:ed)?|order (?:by|them|the)|in order|rank(?:ed)?|\\w+ending|\\w+(?:est|most) to \\w+(?:est|most)|(?<!the )first(?=\\W*$|,)|(?:high|low) to (?:high|low)",
  "順|並べ|ランキング",
);
const ACROSS = new RegExp(`\\b(?:${SIDE}) to (?:${SIDE})\\b`);
const POSITIONS = ["second", "third", "fourth", "fifth"];
const POSITION = new RegExp(`\\b(${POSITIONS.join("|")})\\b|(\\d+)(?:nd|rd|th|番目)`);
const SUM = words(
  "total(?:s|led)?|sum|combined|altogether|in all|add(?:ed)? (?:up|together)",
  "合計|総[額数計量]|全部で|ぜんぶで|計は|合わせ|あわせ|足[すし]|トータル",
);
const AVERAGE = words("average|avg|mean", "平均");
const COUNT = words(
  "how many(?! (?:min|hour|day|k|met|mile))|count|number of|often|frequent(?:ly)?|common",
  "いくつ|(?:何|なん)(?:[件個軒社店校台冊本人名つ]|[かヶカ箇]所|都市)|件数|回数|数え|の数",
);
const EACH = words("each|per|every", "ごと|別|それぞれ|毎|各");
const RATIO = words("per|ratio|rate|density|times|share|difference", "あたり|当たり|率|密度|割合|掛け|かけた|×|差");
const MAP = words(
  "maps?|plot|pins?|where(?: is| are|'?s|abouts)|show (?:me )?where|locate|location|coordinates",
  "地図|マップ|場所|位置|座標|緯度と?経度",
);
const DISTANCE = words("how far|distance|away|straight line|crow flies", "距離|離れ|直線");
const ANY_CUE = new RegExp(
  [SORTS, DIRECTION, NEAR, FAR, OLD, NEW, HIGH, LOW, EXTREME, SUM, AVERAGE, COUNT, EACH, MAP, DISTANCE, HERE]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const KANJI_DIGITS = "一二三四五六七八九";
const LONGEST_LIMIT = 100;

const blank = (text: string, start: number, length: number): string =>
  text.slice(0, start) + " ".repeat(length) + text.slice(start + length);

/** Reads a question in which the names of places, columns and cells have been covered up. */
export function readCues(question: string): Cues {
  let text = lower(question).replace(
    /[二三四五六七八九](?=[つ件個人か番])/g,
    (digit) => `${KANJI_DIGITS.indexOf(digit) + 1}`,
  );
  // Only lengths are read with their units, so in "100kg" the unit is dropped.
  text = text
    .replace(/(?<=\d)k\b/g, "千")
    .replace(/(?<=\d)(?!k?m\b|st|nd|rd|th|[ap]m)[a-z]+/g, (unit) => " ".repeat(unit.length));
  const isFromHere = HERE.test(text);
  const bounds: Bound[] = [];
  for (const match of text.matchAll(BESIDE)) {
    bounds.push(boundBeside(match));
    text = blank(text, match.index, match[0].length);
  }
  const position = POSITION.exec(text);
  if (position) text = blank(text, position.index, position[0].length);
  const numbers: Quantity[] = [];
  for (const quantity of quantitiesIn(text.replace(/1番/g, "一番"))) {
    const found = boundAt(text, quantity, bounds.at(-1));
    if (found) {
      bounds.push(found.bound);
      text = blank(text, found.start, found.end - found.start);
    } else numbers.push(quantity);
  }
  const rows = numbers.find((quantity) => countsRows(text, quantity));
  const ranking = rankingIn(
    text,
    rows?.value,
    position ? Number(position[2] ?? POSITIONS.indexOf(position[1] ?? "") + 2) : undefined,
  );
  const [average, sum] = [text.search(AVERAGE), text.search(SUM)];
  return {
    bounds,
    numbers: numbers.filter((quantity) => !ranking || quantity !== rows),
    ranking,
    aggregate: average >= 0 ? { name: "avg", at: average } : sum >= 0 ? { name: "sum", at: sum } : undefined,
    counts: COUNT.test(text),
    groups: EACH.test(text),
    groupsAt: text.search(EACH),
    derives: RATIO.test(text),
    maps: MAP.test(text),
    measures:
      DISTANCE.test(text) ||
      ranking?.axis === "distance_m" ||
      (bounds.some(({ metres }) => metres) && (isFromHere || text.includes(PLACE_MARK))),
    isFromHere,
    isMuddled: isMuddled(text, ranking) || (position !== null && !ranking),
    rest: (ranking && rows ? blank(text, rows.start, rows.digits.length) : text).replace(ANY_CUE, (cue) =>
      " ".repeat(cue.length),
    ),
  };
}

function isMuddled(text: string, ranking: Ranking | undefined): boolean {
  const once = text.replace(/\bmost (?=recent)|\btop\b| to \w+(?:est|most)\b| to (?:high|low)\b/g, " ");
  const rankings = [NEAR, OLD, NEW, HIGH, LOW].filter((pattern) => pattern.test(once)).length;
  const isByDirection = ranking?.axis === "lat" || ranking?.axis === "lng";
  if (SUM.test(text) && AVERAGE.test(text)) return true;
  if (COUNT.test(text) && (SUM.test(text) || AVERAGE.test(text)) && / and |と/.test(text)) return true;
  if (ranking?.limit === 1 && /\bhow many\b/.test(text) && /\bhave\b/.test(text)) return true;
  if (!isByDirection) return DIRECTION.test(text) || rankings + Number(FAR.test(once)) > 1;
  const sides = new Set(text.replace(ACROSS, "").match(new RegExp(`${SIDE}|[北南東西]`, "g")));
  return sides.size > 1 || [NEAR, OLD, NEW, HIGH, LOW].some((each) => each.test(once.replace(/\bmo(?:st|re)\b/g, "")));
}

function directionOf(word: string): readonly [Axis, "asc" | "desc"] {
  return DIRECTIONS[DIRECTIONS_JA[word] ?? word] ?? ["lat", "desc"];
}

/** "North of Lyon", "ここより西", "south of the equator". */
function boundBeside(match: RegExpExecArray): Bound {
  const [, side, after, before, sideJa, half, halfJa] = match;
  const [axis, order] = directionOf(side ?? sideJa ?? half ?? halfJa ?? "");
  const reference = after ?? before ?? "";
  const degrees =
    Number(/-?[\d.]+/.exec(reference)?.[0] ?? 0) * (/南緯|西経|[\d °](?:[sw]|south|west)$/.test(reference) ? -1 : 1);
  const value = reference.includes(PLACE_MARK) ? "place" : HERE.test(match[0]) ? "here" : degrees;
  return { operator: order === "desc" ? ">" : "<", value, axis, at: match.index };
}

function boundAt(
  text: string,
  { start, digits, value, length }: Quantity,
  last: Bound | undefined,
): { bound: Bound; start: number; end: number } | undefined {
  const end = start + (length?.text ?? digits).length;
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  const axis = /(?:latitude|緯度?).{0,12}$/.test(head)
    ? "lat"
    : /(?:longitude|経度?).{0,12}$/.test(head)
      ? "lng"
      : undefined;
  const found = (operator: string, before = "", after = "") => ({
    bound: { operator, value, metres: length?.metres, axis, at: start } as const,
    start: start - before.length,
    end: end + after.length,
  });
  if ((/\bbetween \W?$/.test(head) && /^(?: \w+)? and \W?\d/.test(tail)) || /^\D{0,2}[〜~]\d/.test(tail))
    return found(">=");
  if (last?.operator === ">=" && /(?:\bbetween\s+(?:\w+ )?and \W?|[〜~])$/.test(head)) return found("<=");
  for (const [operator, before, after] of BOUNDS) {
    const lead = new RegExp(`(?<![a-z])(?:${before}) ?(?:\\w+itude |[$€£¥])?$`).exec(head);
    const trail = new RegExp(`^(?: [a-z]+ |[^\\d、。,]{0,4}?)(?:${after})`).exec(tail);
    if (lead || trail) return found(operator, lead?.[0], lead ? "" : trail?.[0]);
  }
  return undefined;
}

/** "The top 3", "3 biggest", "上位3", "3つ". */
function countsRows(text: string, { start, digits, value, length }: Quantity): boolean {
  if (length || !Number.isInteger(value) || value > LONGEST_LIMIT) return false;
  const [head, tail] = [text.slice(0, start), text.slice(start + digits.length)];
  if (/\b(?:these|those|of the) $|[こそ]の$/.test(head) || /^.{1,2}の(?:うち|中|なか|合計|平均)/.test(tail))
    return false;
  return (
    /(?:\b(?:top|bottom|first|the|which|\w+est|\w+most) |[上下]位|トップ|ベスト|ワースト|から|順に)$/.test(head) ||
    /^(?: (?:\w+est|\w*most|least)\b| \w+ with\b|[つ件個人名社店校軒]|[かヶカ箇]所|都市)/.test(tail)
  );
}

function rankingIn(text: string, rows: number | undefined, position: number | undefined): Ranking | undefined {
  const sorts = SORTS.test(text) || ACROSS.test(text);
  const extreme = text.search(EXTREME);
  const limit = position ? undefined : (rows ?? (sorts ? undefined : 1));
  const direction = DIRECTION.exec(text);
  if (
    direction &&
    (sorts || extreme >= 0 || rows || position || FAR.test(text) || /\b(?:more|most)\b|[ほ方寄]/.test(text))
  ) {
    const [axis, order] = directionOf(direction[1] ?? direction[0]);
    return { axis, order, limit, position, at: direction.index };
  }
  // In "smallest to largest", the first word tells the order.
  const [first] = [NEAR, FAR, OLD, NEW, HIGH, LOW]
    .map((pattern) => ({ pattern, at: text.search(pattern) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!first) return sorts || extreme >= 0 ? { limit, position, at: Math.max(0, extreme) } : undefined;
  const { pattern, at } = first;
  const axis = pattern === NEAR || pattern === FAR ? "distance_m" : undefined;
  return {
    axis,
    isByAge: pattern === OLD || pattern === NEW,
    order: [NEAR, OLD, LOW].includes(pattern) ? "asc" : "desc",
    limit,
    position,
    at,
  };
}
