import { type ReactNode, useState } from "react";
import type { TableJson } from "stepline/client";
import { defineTexts } from "../language.ts";
import { isNumeric, roundedText, textOf } from "./cells.tsx";

const useTexts = defineTexts(
  { chart: "Chart", measure: "Column to chart", by: (label: string) => `by ${label}` },
  { chart: "グラフ", measure: "グラフにする列", by: (label) => `（${label}別）` },
);

const MAX_BARS = 60;
const MAX_MEASURES = 4;

interface Grouping {
  readonly labels: readonly number[];
  readonly measures: readonly number[];
}

/** Grouped numbers are one or two columns that tell the rows apart, then a few columns of numbers. */
export function groupingOf({ columns, rows, truncated }: TableJson): Grouping | undefined {
  if (truncated || rows.length < 2 || rows.length > MAX_BARS) return undefined;
  const hasShapes = columns.some(({ type }) => type === "geometry");
  if (!hasShapes && columns.some(({ handle }) => handle === "lat")) return undefined;
  const plain = columns.flatMap((column, index) =>
    column.type === "geometry" || column.handle === "lat" || column.handle === "lng" ? [] : { column, index },
  );
  // The first column is a key even when it holds numbers, such as years.
  const labels = plain.filter(({ column }, place) => place === 0 || !isNumeric(column)).map(({ index }) => index);
  const measures = plain.map(({ index }) => index).filter((index) => !labels.includes(index));
  const keys = new Set(rows.map((row) => JSON.stringify(labels.map((index) => row[index]))));
  const isGrouped = labels.length <= 2 && keys.size === rows.length;
  return isGrouped && measures.length > 0 && measures.length <= MAX_MEASURES ? { labels, measures } : undefined;
}

export function Chart({ table, grouping }: { table: TableJson; grouping: Grouping }): ReactNode {
  const texts = useTexts();
  const { labels, measures } = grouping;
  const [measure = 0, setMeasure] = useState(measures.at(-1));
  const values = table.rows.map((row) => Number(row[measure] ?? 0));
  const least = Math.min(0, ...values);
  const span = Math.max(0, ...values) - least || 1;
  const share = (amount: number): string => `${(100 * amount) / span}%`;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <figure className="chart" aria-label={texts.chart} tabIndex={0}>
      <figcaption className="row small">
        {measures.length > 1 ? (
          <select
            aria-label={texts.measure}
            value={measure}
            onChange={({ target }) => setMeasure(Number(target.value))}
          >
            {measures.map((index) => (
              <option key={index} value={index}>
                {table.header[index]}
              </option>
            ))}
          </select>
        ) : (
          <strong>{table.header[measure]}</strong>
        )}
        <span className="muted">{texts.by(labels.map((index) => table.header[index]).join(", "))}</span>
      </figcaption>
      <ul>
        {table.rows.map((row, position) => {
          const keys = labels.map((index) => row[index]);
          const value = values[position] ?? 0;
          return (
            <li key={JSON.stringify(keys)}>
              <span className="key">{keys.map((key) => textOf(key) || "–").join(" · ")}</span>
              <span
                className="bar"
                style={{ marginLeft: share(Math.min(value, 0) - least), width: share(Math.abs(value)) }}
              />
              <span className="number">{roundedText(row[measure], table.columns[measure]?.handle) || "–"}</span>
            </li>
          );
        })}
      </ul>
    </figure>
  );
}
