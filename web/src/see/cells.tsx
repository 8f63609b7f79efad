import type { ReactNode } from "react";
import type { Json, TableJson } from "stepline/client";
import { meaningOf } from "../../../src/runtime/results/meaning.ts";
import { numberText } from "../../../src/text/format.ts";
import { isWebAddress } from "../../../src/text/markdown.ts";

export type Column = TableJson["columns"][number];

export function isTable(value: Json | undefined): value is TableJson {
  const { header, columns, rows } = (value ?? {}) as Partial<TableJson>;
  return Array.isArray(header) && Array.isArray(columns) && Array.isArray(rows);
}

export const isNumeric = ({ type }: Column): boolean => type === "integer" || type === "number";

const ISO_TIME = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::00)?(Z|[+-]\d\d:\d\d)?$/;
const GROUPED = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });
const WHOLE = new Intl.NumberFormat("en");
const COMPACT = {
  en: new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }),
  ja: new Intl.NumberFormat("ja", { notation: "compact", maximumSignificantDigits: 3 }),
};

/** Short enough for a legend. */
export const compact = (value: number, language: "en" | "ja"): string =>
  Math.abs(value) < 100_000 ? textOf(value) : COMPACT[language].format(value);

export function textOf(cell: Json | undefined, handle = ""): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "object") return "coordinates" in cell ? String(cell.type) : JSON.stringify(cell);
  if (typeof cell !== "number") return String(cell);
  // Years and codes take no thousands separator.
  if (!Number.isInteger(cell)) return GROUPED.format(cell);
  return Math.abs(cell) < 10_000 || /(^|_)(id|code|no|zip)$|コード|番号/i.test(handle)
    ? String(cell)
    : WHOLE.format(cell);
}

/** For the eye, so an endless quotient is rounded. Downloads keep every digit. */
export function roundedText(cell: Json | undefined, handle = ""): string {
  const isEndless = typeof cell === "number" && !Number.isInteger(cell) && Number(cell.toPrecision(12)) !== cell;
  return isEndless && meaningOf(handle).kind !== "coordinate" ? numberText(cell) : textOf(cell, handle);
}

/** Only a web address becomes a link. Anything else, `javascript:` too, stays text. */
export function Link({ url, children }: { url: string | undefined; children?: ReactNode }): ReactNode {
  if (!url || !isWebAddress(url)) return children ?? url;
  return (
    <a href={url} title={url} target="_blank" rel="noreferrer">
      {children ?? `${new URL(url).host} ↗`}
    </a>
  );
}

export function Cell({ cell, handle }: { cell: Json | undefined; handle?: string }): ReactNode {
  const text = roundedText(cell, handle);
  const [, day, time, offset] = ISO_TIME.exec(text) ?? [];
  if (day)
    return (
      <span>
        {day} {time} <span className="muted">{offset}</span>
      </span>
    );
  return (
    <span>
      <Link url={text} />
    </span>
  );
}
