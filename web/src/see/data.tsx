import { type ReactNode, useMemo, useState } from "react";
import type { Result } from "stepline/client";
import { Icon } from "../icon.tsx";
import { defineTexts, useLanguage } from "../language.ts";
import { Chart, groupingOf } from "./chart.tsx";
import { DataTable } from "./data-table.tsx";
import { Downloads } from "./downloads.tsx";
import { hasTable } from "./prose.ts";
import { hasCards } from "./scene.ts";
import { shownTable } from "./shown-table.ts";
import { VegaChart } from "./vega-chart.tsx";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  {
    result: "Result",
    table: (rows: number) => `Table · ${rows.toLocaleString()} ${rows === 1 ? "row" : "rows"}`,
    all: (more: number) => `All columns (+${more})`,
  },
  { result: "結果", table: (rows) => `表 · ${rows.toLocaleString()}行`, all: (more) => `すべての列（+${more}）` },
);

interface Props {
  readonly result: Result;
  readonly withCards: boolean;
  readonly isUnderAnswer: boolean;
}

/** The answer's table, its chart and its downloads. It starts closed where cards, a lone shape or a table above it say the same. */
export function Data({ result, withCards, isUnderAnswer }: Props): ReactNode {
  const [texts, language, { scene, selection }] = [useTexts(), useLanguage(), useView()];
  const isLoneShape = scene.kind === "shapes" && scene.rows.length === 1;
  const [isOpen, setOpen] = useState(
    !withCards || !(hasCards(scene) || isLoneShape || (isUnderAnswer && hasTable(result))),
  );
  const [isWhole, setWhole] = useState(false);
  const { table, kind } = scene;
  const shown = useMemo(
    () => table && shownTable(table, result, kind, language, isWhole),
    [table, result, kind, language, isWhole],
  );
  if (result.value === null || result.status === "empty") return null;
  const isTied = kind !== "behind" && kind !== "none";
  const grouping = table && groupingOf(table);
  return (
    <div className="data">
      {result.chart && <VegaChart spec={result.chart} />}
      <div className="data-head">
        {shown && (
          <button type="button" className="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Icon name="right" />
            {texts.table(shown.table.rowCount)}
          </button>
        )}
        {shown && isOpen && shown.hidden > 0 && (
          <label className="row small muted">
            <input type="checkbox" checked={isWhole} onChange={({ target }) => setWhole(target.checked)} />
            {texts.all(shown.hidden)}
          </label>
        )}
        <Downloads result={result} isWhole={isWhole} />
      </div>
      {shown && isOpen && (
        <div className="data-body">
          <DataTable
            key={String(isWhole)}
            table={shown.table}
            label={texts.result}
            selection={isTied ? selection : undefined}
            numbers={scene.numbers}
          />
          {table && grouping && !result.chart && <Chart table={table} grouping={grouping} />}
        </div>
      )}
    </div>
  );
}
