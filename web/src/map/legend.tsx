import type { ReactNode } from "react";
import { meaningOf } from "../../../src/runtime/results/meaning.ts";
import { defineTexts, useLanguage } from "../language.ts";
import { compact } from "../see/cells.tsx";
import type { MapStyle } from "../see/scene.ts";
import { useView } from "../see/view.tsx";
import type { Marks } from "./marks.ts";

const useTexts = defineTexts({ legend: "Legend", other: "Other or empty" }, { legend: "凡例", other: "その他・空欄" });

export function Legend({ style: { color, size }, marks }: { style: MapStyle; marks: Marks }): ReactNode {
  const [texts, language, { writer }] = [useTexts(), useLanguage(), useView()];
  if (!color?.column && !size) return null;
  // The figures here are bare, so a heading keeps its unit.
  const heading = (column: string): string => writer.label(column, meaningOf(""), true);
  const span = (min: number, max: number): string =>
    min === max ? compact(min, language) : `${compact(min, language)} – ${compact(max, language)}`;
  const hasOthers = marks.features.some(({ properties }) => properties.color === color?.default);
  const entries = [
    ...(color?.ranges ?? []).map((range) => ({ color: range.color, value: span(range.min, range.max) })),
    ...(color?.classes ?? []),
    ...(hasOthers ? [{ color: color?.default, value: texts.other }] : []),
  ];
  return (
    <section className="legend card" aria-label={texts.legend}>
      {color?.column && (
        <>
          <strong>{heading(color.column)}</strong>
          <ul>
            {entries.map((entry) => (
              <li key={entry.color}>
                <span className="swatch" style={{ background: entry.color }} />
                {entry.value}
              </li>
            ))}
          </ul>
        </>
      )}
      {size && (
        <>
          <strong>{heading(size.column)}</strong>
          <p className="row">
            <span className="ring" />
            {span(size.min ?? 0, size.max ?? 0)}
            <span className="ring large" />
          </p>
        </>
      )}
    </section>
  );
}
