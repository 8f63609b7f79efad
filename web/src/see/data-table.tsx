import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { TableJson } from "stepline/client";
import { IconButton } from "../icon.tsx";
import { defineTexts } from "../language.ts";
import { Cell, isNumeric } from "./cells.tsx";
import { orderOf, type Sort } from "./order.ts";
import type { Scene, Selection } from "./scene.ts";

const useTexts = defineTexts(
  {
    range: (from: string, to: string, all: string) => `${from}–${to} of ${all}`,
    cut: (held: string, all: string) => `Only the first ${held} of ${all} rows are here.`,
    previous: "Previous page",
    next: "Next page",
    row: "Row",
    select: (number?: number) => (number ? `Select number ${number}` : "Select this row"),
  },
  {
    range: (from, to, all) => `${all}行中 ${from}–${to}`,
    cut: (held, all) => `全${all}行のうち、最初の${held}行だけを表示しています。`,
    previous: "前のページ",
    next: "次のページ",
    row: "行",
    select: (number) => (number ? `${number} 番を選択` : "この行を選択"),
  },
);

const PAGE_ROWS = 50;

interface Props {
  readonly table: TableJson;
  readonly label: string;
  /** A remark under each column's header. */
  readonly notes?: readonly string[];
  readonly selection?: Selection;
  /** Each row's number on the map. */
  readonly numbers?: Scene["numbers"];
}

export function DataTable({ table, label, notes, selection, numbers }: Props): ReactNode {
  const texts = useTexts();
  const [sort, setSort] = useState<Sort>();
  const [page, setPage] = useState(0);
  const order = useMemo(() => orderOf(table, sort), [table, sort]);
  const scroller = useRef<HTMLElement>(null);
  const selected = selection?.row;
  const held = table.rows.length;

  useEffect(() => {
    if (selected !== undefined) setPage(Math.floor(order.positionOf(selected) / PAGE_ROWS));
  }, [selected]);
  useEffect(() => {
    const box = scroller.current;
    const row = box?.querySelector<HTMLElement>("tr.selected");
    if (!box || (row && row.offsetTop > box.scrollTop + 30 && row.offsetTop < box.scrollTop + box.clientHeight - 30))
      return;
    box.scrollTop = row ? row.offsetTop - box.clientHeight / 2 : 0;
  }, [selected, page]);

  function sortBy(column: number): void {
    const direction = sort?.column === column ? sort.direction : undefined;
    setSort(direction === "descending" ? undefined : { column, direction: direction ? "descending" : "ascending" });
    setPage(0);
  }

  const columns = table.columns.map((column, index) => ({ ...column, index }));
  const [from, to] = [page * PAGE_ROWS, Math.min((page + 1) * PAGE_ROWS, held)];
  return (
    <div className="table">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section ref={scroller} className="scroller" aria-label={label} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {selection && <th aria-label={texts.row}>#</th>}
              {columns.map((column) => (
                <th
                  key={column.index}
                  className={isNumeric(column) ? "number" : undefined}
                  aria-sort={sort?.column === column.index ? sort.direction : undefined}
                >
                  <button type="button" onClick={() => sortBy(column.index)}>
                    {table.header[column.index] || column.handle}
                  </button>
                  {notes && <small>{notes[column.index]}</small>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {order.slice(from, to).map((row) => (
              <tr
                key={row}
                className={row === selected ? "selected" : undefined}
                onClick={() => selection?.select(row)}
              >
                {selection && (
                  <td className="pick">
                    <button type="button" aria-label={texts.select(numbers?.[row])} aria-pressed={row === selected}>
                      {numbers?.[row] ?? "·"}
                    </button>
                  </td>
                )}
                {columns.map((column) => (
                  <td key={column.index} className={isNumeric(column) ? "number" : undefined}>
                    <Cell cell={table.rows[row]?.[column.index]} handle={column.handle} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {(table.truncated || held > PAGE_ROWS) && (
        <div className="pager row muted small">
          <span className="grow">
            {table.truncated && texts.cut(held.toLocaleString(), table.rowCount.toLocaleString())}
          </span>
          {held > PAGE_ROWS && (
            <>
              {texts.range((from + 1).toLocaleString(), to.toLocaleString(), held.toLocaleString())}
              <IconButton icon="left" label={texts.previous} disabled={page === 0} onClick={() => setPage(page - 1)} />
              <IconButton icon="right" label={texts.next} disabled={to === held} onClick={() => setPage(page + 1)} />
            </>
          )}
        </div>
      )}
    </div>
  );
}
