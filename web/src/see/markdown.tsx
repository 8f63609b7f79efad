import { Fragment, type ReactNode } from "react";
import { type Block, holdsFigures, parseMarkdown, type Span, textOf } from "../../../src/text/markdown.ts";
import { Link } from "./cells.tsx";

/** A time, or a span of times, reads badly when it is broken. */
const TIME = /^\d[\d:–〜～ -]{3,12}$/;

/** The parts never move, so their positions are their keys. */
const inOrder = (parts: readonly ReactNode[]): ReactNode =>
  [...parts.entries()].map(([at, part]) => <Fragment key={at}>{part}</Fragment>);

function inline(spans: readonly Span[]): ReactNode {
  return inOrder(
    spans.map(({ text, isBold, url }) => {
      const linked = <Link url={url}>{text}</Link>;
      return isBold ? <strong key={text}>{linked}</strong> : linked;
    }),
  );
}

/** In letters. A table with words that is wider than this would be squeezed on a phone. */
const ROOM = 56;
const GAP = 2;

const widthOf = (cell: readonly Span[] = []): number => textOf(cell).replace(/[\u2e80-\uff60]/g, "--").length;

function Grid({ header, rows }: Extract<Block, { rows: unknown }>): ReactNode {
  const classes = header.map((_, column) => (holdsFigures(rows, column) ? "figures" : undefined));
  const width = header.reduce(
    (sum, _, column) => sum + GAP + Math.max(0, ...rows.map((row) => widthOf(row[column]))),
    0,
  );
  const isWordy = header.length > 3 && width > ROOM && classes.slice(2).includes(undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, and the keyboard must reach it.
    <div className="worded-table" tabIndex={0}>
      <table className={isWordy ? "wordy" : undefined}>
        <thead>
          <tr>
            {[...header.entries()].map(([column, cell]) =>
              cell.length === 0 ? (
                <td key={column} />
              ) : (
                <th key={column} scope="col" className={classes[column]}>
                  {inline(cell)}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([row, cells]) => (
            <tr key={row}>
              {[...cells.entries()].map(([column, cell]) => (
                <td
                  key={column}
                  data-label={textOf(header[column] ?? [])}
                  data-blank={/^[–—-]?$/.test(textOf(cell)) || undefined}
                  className={classes[column] ?? (TIME.test(textOf(cell)) ? "brief" : undefined)}
                >
                  {inline(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** An answer's `display.markdown`. */
export function Markdown({ text }: { text: string }): ReactNode {
  const blocks = parseMarkdown(text);
  const isTable = (at: number): boolean => "rows" in (blocks[at] ?? {});
  return inOrder(
    blocks.map((block, at) => {
      if ("rows" in block) return Grid(block);
      if (block.line.length === 0 && (isTable(at - 1) || isTable(at + 1))) return null;
      return inOrder([inline(block.line), at < blocks.length - 1 && "\n"]);
    }),
  );
}
