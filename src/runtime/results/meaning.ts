import { coordinatesOf, type LatLng } from "../values/place.ts";
import type { Value } from "../values/value.ts";

/** How a column's cells are written for people. */
export interface Meaning {
  readonly kind:
    | "metres"
    | "kilometres"
    | "minutes"
    | "money"
    | "percent"
    | "fraction"
    | "coordinate"
    | "label"
    | "month"
    | "clock"
    | "open"
    | "hours"
    | "direction"
    | "mode"
    | "link"
    | "plain";
  /** A currency's ISO code, or another unit as it is written. */
  readonly unit?: string;
}

const word = (words: string): RegExp => new RegExp(`(^|_)(${words})(_|$)`);

/** By handle. The first that fits decides. */
const KINDS: readonly (readonly [RegExp, Meaning["kind"]])[] = [
  [/(^|_)(lat|lng|lon|latitude|longitude)$|^(緯度|経度)/, "coordinate"],
  [/(^|_)(url|link|website|homepage)$/, "link"],
  [/^(is_)?open(_now)?$/, "open"],
  [/^(opening_)?hours$/, "hours"],
  [/^(closes|last_entry)$/, "clock"],
  [/^direction$/, "direction"],
  [/^mode$/, "mode"],
  [/(^|_)(pct|percent|percentage)(_|$)|パーセント/, "percent"],
  [/(?<!per)(^|_)(year|yr|fy|id|code|zip|postcode|no|phone|tel)$|^(年|年度|西暦)$|(コード|番号|[^前毎]年度)$/, "label"],
  [/(^|_)(count|n|number|num|rank)(_|$)|(件数|順位)$/, "plain"],
  [
    /(distance|nearest|along|radius|walk|walking|drive|travel|leg|route|total|dist|距離)\w*_m$|(^|_)met(re|er)s$/,
    "metres",
  ],
  [/(?<!per)(^|_)km$/, "kilometres"],
  [/(?<!per)(^|_)(minutes|mins)$|(walk|drive|travel|wait|stay|duration|time)_min$|時間_分$/, "minutes"],
];
const RATIO =
  /(^|_)(share|growth|(conversion|return|churn|growth|hit|win)_rate|margin|yoy|achievement|attainment)(_|$)|(率|構成比|割合|シェア|前年比|前年同月比)$/;
const PRICE = word("price|fee|fees|fare|cost|admission|budget");
const JAPANESE_PRICE = /(料金|拝観料|入場料|入館料|運賃|予算)$/;

/** What things are counted in, as the last word of a name such as 販売数_個. */
const COUNTER = /^[個人件店点台本枚回名]$/;

const CURRENCIES: readonly (readonly [RegExp, string])[] = [
  [/^(¥|￥|円|yen|jpy)$/i, "JPY"],
  [/^(\$|us\$|usd)$/i, "USD"],
  [/^(€|eur|euros?)$/i, "EUR"],
  [/^(£|gbp)$/i, "GBP"],
  [/^(₩|krw)$/i, "KRW"],
];

export function currencyOf(unit: Value | undefined): string | undefined {
  if (typeof unit !== "string") return undefined;
  return CURRENCIES.find(([pattern]) => pattern.test(unit))?.[1] ?? (/^[A-Z]{3}$/.test(unit) ? unit : undefined);
}

/** Rough boxes, south, west, north, east, that hold Japan and none of its neighbours' towns. */
const JAPAN = [
  [24, 122.9, 33.9, 146],
  [33.9, 130.95, 41.6, 146],
  [41.3, 139.3, 45.6, 145.85],
] as const;

/** The providers of prices and fares without a currency are all Japanese, so only there is one assumed. */
export function currencyAt(place: Value): string | undefined {
  let point: LatLng | undefined;
  try {
    point = coordinatesOf(place);
  } catch {
    return undefined;
  }
  const { lat = 0, lng = 0 } = point ?? {};
  const isChina = lat > 27 && lng < 127.5;
  const inBox = JAPAN.some(([south, west, north, east]) => lat >= south && lat <= north && lng >= west && lng <= east);
  return inBox && !isChina ? "JPY" : undefined;
}

/**
 * A column's meaning, from its name and the `unit` that its cells were written with. A name such as `share` does not
 * say whether 0.5 is a half or half a per cent, so `scale` has to: it is how the program worked the column out.
 */
export function meaningOf(handle: string, unit?: string, scale?: "percent" | "fraction"): Meaning {
  const named = handle.slice(handle.lastIndexOf("_") + 1);
  const currency = currencyOf(unit) ?? (named === handle ? undefined : currencyOf(named));
  if (currency) return { kind: "money", unit: currency };
  if (unit === "%") return { kind: "percent" };
  if (!unit && named !== handle && COUNTER.test(named ?? "")) return { kind: "plain", unit: named };
  if (!unit && /(?<!per)_m2$/.test(handle)) return { kind: "plain", unit: "m²" };
  const kind = KINDS.find(([pattern]) => pattern.test(handle))?.[1];
  if (kind) return { kind: kind === "percent" ? (scale ?? kind) : kind };
  if (scale === "percent" || (scale && RATIO.test(handle))) return { kind: scale };
  return { kind: !unit && (PRICE.test(handle) || JAPANESE_PRICE.test(handle)) ? "money" : "plain", unit };
}
