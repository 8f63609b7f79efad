import { LRUCache } from "lru-cache";
import { hasCatalogue, messages } from "../messages/index.ts";
import { withoutNoise } from "./amount.ts";

/** Making an Intl formatter takes a hundred times as long as using one. */
const formatters = new LRUCache<string, object>({ max: 200 });

/** A cached Intl formatter. English is written the British way: `A, B and C`, `16 Jan`. */
export function intl<Options, Format extends object>(
  Kind: new (locale: string, options: Options) => Format,
  language: string,
  options: Options,
): Format {
  const key = `${Kind.name} ${language} ${JSON.stringify(options)}`;
  const locale = language !== "en" && /^[a-z]{2,3}$/.test(language) ? language : "en-GB";
  const format = (formatters.get(key) as Format | undefined) ?? new Kind(locale, options);
  formatters.set(key, format);
  return format;
}

function formatted(value: number, language: string, options: Intl.NumberFormatOptions): string {
  return intl<Intl.NumberFormatOptions, Intl.NumberFormat>(Intl.NumberFormat, language, options).format(value + 0);
}

/** Grouped and never abbreviated. A number of up to three decimals is exact, and a longer one is rounded. */
export function numberText(value: number, language = "en"): string {
  // Sums gather more noise than one operation does.
  const clean = Number.isInteger(value) ? value : withoutNoise(value, 14);
  if (Number(clean.toFixed(3)) === clean) return formatted(clean, language, { maximumFractionDigits: 3 });
  const digits = Math.abs(clean) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };
  return formatted(clean, language, digits);
}

/** With exactly these decimals. */
export function decimalText(value: number, decimals: number, language: string): string {
  return formatted(value, language, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** `12.5%` for 12.5. */
export function percentText(percent: number, language: string): string {
  const digits = Math.abs(percent) < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 1 };
  return formatted(percent / 100, language, { style: "percent", ...digits });
}

/** `¥1,200` or `1,200円`, for a currency's ISO code. */
export function moneyText(amount: number, currency: string, language: string): string {
  const currencyDisplay = language === "ja" ? "name" : "narrowSymbol";
  const isWhole = Number.isInteger(amount) || (currency === "JPY" && Math.abs(amount) >= 10);
  const digits = { minimumFractionDigits: isWhole ? 0 : 2, maximumFractionDigits: isWhole ? 0 : 2 };
  const text = formatted(amount, language, { style: "currency", currency, currencyDisplay, ...digits });
  return language === "ja" ? text.replace(/\s/g, "") : text;
}

/** `465M` or `4.65億`, and with a currency `¥465M` or `4.65億円`. */
export function shortText(value: number, language: string, currency?: string): string {
  const digits = { maximumSignificantDigits: 3, maximumFractionDigits: 0, roundingPriority: "morePrecision" } as const;
  // Whether British English writes `m` or `M` depends on the version of ICU.
  const text = formatted(value, language, {
    notation: "compact",
    useGrouping: true,
    ...digits,
    ...(currency && { style: "currency", currency, currencyDisplay: language === "ja" ? "name" : "narrowSymbol" }),
  }).replace(/(?<=\d)(k|m|bn|tn)$/, (scale) => (language === "en" ? scale.charAt(0).toUpperCase() : scale));
  return language === "ja" ? text.replace(/\s/g, "") : text;
}

/** `A, B and C`, or with `or`. */
export function listText(items: readonly string[], language: string, joint: "and" | "or" = "and"): string {
  const type = joint === "and" ? "conjunction" : "disjunction";
  return intl<Intl.ListFormatOptions, Intl.ListFormat>(Intl.ListFormat, language, { type }).format(items);
}

/**
 * `1 h 5 min`, to the minute. Any time at all is at least one minute.
 *
 * @example
 * durationText(65, context.language);
 */
export function durationText(minutes: number, language: string): string {
  const whole = minutes > 0 ? Math.max(1, Math.round(minutes)) : 0;
  const [hours, rest] = [Math.floor(whole / 60), whole % 60];
  if (hasCatalogue(language)) return messages(language).units.duration(hours, rest);
  const part = (value: number, unit: string): string => formatted(value, language, { style: "unit", unit });
  return [hours > 0 && part(hours, "hour"), (rest > 0 || hours === 0) && part(rest, "minute")]
    .filter(Boolean)
    .join(" ");
}

/**
 * `850 m`, `1.2 km` or `370 km`.
 *
 * @example
 * distanceText(1234); // "1.2 km"
 */
export function distanceText(metres: number, language = "en"): string {
  if (Math.abs(metres) < 999.5) return `${Math.round(metres)} m`;
  return `${decimalText(metres / 1000, Math.abs(metres) < 99_950 ? 1 : 0, language)} km`;
}
