import { type CellObject, SSF } from "@e965/xlsx";
import type { Cell } from "../../runtime/values/table.ts";
import { withoutNoise } from "../../text/amount.ts";

const DAY_SECONDS = 86_400;
const DAY_ZERO = Date.UTC(1899, 11, 30);
const DAYS_TO_1904 = 1_462;
const LAST_DAY = 2_958_465;
/** A smaller count of days is a time of day or a duration, whatever its format. */
const FIRST_DATE = 60;
const ERRORS: Readonly<Record<number, string>> = {
  0: "#NULL!",
  7: "#DIV/0!",
  15: "#VALUE!",
  23: "#REF!",
  29: "#NAME?",
  36: "#NUM!",
  42: "#N/A",
};

/** What a number format says of its cells. */
export interface Format {
  readonly kind: "duration" | "moment" | "code" | "number";
  readonly currency?: string;
}

export function formatOf(code: string): Format {
  if (/\[(h+|m+|s+)\]/i.test(code)) return { kind: "duration" };
  if (SSF.is_date(code)) return { kind: "moment" };
  // As for a postcode: 00000 or 000-0000.
  if (/^00+((\\?-|"-")0+)*$/.test(code)) return { kind: "code" };
  // In [$€-407] the dollar sign only opens a locale, and in _$ it stands for a space.
  const currency = /[$€£¥￥₩₹円]/.exec(code.replace(/\[\$|_./g, ""))?.[0];
  return { kind: "number", currency: currency?.replace(/[￥円]/, "¥") };
}

function durationText(days: number): string {
  const seconds = Math.round(Math.abs(days) * DAY_SECONDS * 100) / 100;
  const rest = new Date(Math.round((seconds % 3600) * 1000)).toISOString().slice(13, 22);
  return (days < 0 ? "-" : "") + String(Math.floor(seconds / 3600)).padStart(2, "0") + rest.replace(/\.00$/, "");
}

function momentText(days: number): string {
  return new Date(DAY_ZERO + Math.round(days * DAY_SECONDS) * 1000).toISOString().replace(/(T00:00:00)?\.000Z$/, "");
}

/** A cell's stored value, or the date, duration or code that its format makes of it. */
export function cellOf({ t: type, v: value, z: code }: CellObject, { kind }: Format, countsFrom1904: boolean): Cell {
  if (type === "z") return null;
  if (type === "e") return ERRORS[Number(value)] ?? "#VALUE!";
  if (typeof value !== "number") return typeof value === "string" || typeof value === "boolean" ? value : null;
  if (!Number.isFinite(value)) return null;
  if (kind === "duration" || (kind === "moment" && value >= 0 && value < FIRST_DATE)) return durationText(value);
  if (kind === "moment" && Math.abs(value) <= LAST_DAY) return momentText(value + (countsFrom1904 ? DAYS_TO_1904 : 0));
  if (kind === "code" && Number.isInteger(value) && value >= 0) return SSF.format(code, value);
  // Excel shows 15 digits, and what follows them is noise from its arithmetic.
  return withoutNoise(value);
}
