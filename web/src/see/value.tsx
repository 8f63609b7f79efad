import type { ReactNode } from "react";
import type { Json } from "stepline/client";
import { thumbnailOf } from "../../../src/runtime/results/picture.ts";
import { Cell, isTable } from "./cells.tsx";
import { DataTable } from "./data-table.tsx";
import { Picture } from "./picture.tsx";

export function Fields({ entries }: { entries: readonly (readonly [string, Json | undefined])[] }): ReactNode {
  return (
    <dl className="fields">
      {entries.map(([name, cell]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{isTable(cell) ? <DataTable table={cell} label={name} /> : <Cell cell={cell} handle={name} />}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Any value of a program. */
export function Value({ value, label }: { value: Json; label: string }): ReactNode {
  if (isTable(value)) return <DataTable table={value} label={label} />;
  if (thumbnailOf(value)) return <Picture url={thumbnailOf(value)} label={label} />;
  if (Array.isArray(value)) return <Fields entries={value.map((item, index) => [`[${index}]`, item])} />;
  if (typeof value === "object" && value !== null) return <Fields entries={Object.entries(value)} />;
  return <p className="wording small">{value === null ? "None" : <Cell cell={value} />}</p>;
}
