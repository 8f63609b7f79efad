import type { Cell, Column, ColumnSpec, Row, Table } from "../../runtime/values/table.ts";
import { withoutNoise } from "../../text/amount.ts";
import type { Rows } from "./protocol.ts";

/** A result's columns. One that carries an input's handle gets back that column's header, and a type that SQL lacks. */
export function resultColumns({ columns }: Rows, inputs: readonly Table[]): ColumnSpec[] {
  return columns.map(({ name, type, unit }) => {
    const input = inputColumn(name, inputs);
    const isDisguised =
      (input?.type === "timestamp" && type === "text") || (input?.type === "geometry" && type === "json");
    return {
      header: input?.header ?? (name === "count_star()" ? "count" : name),
      type: isDisguised ? input.type : type,
      unit,
      ...(input?.carried && { carried: true }),
    };
  });
}

/** Rounds computed numbers to 15 digits, so that 0.1 + 0.2 is 0.3. Cells that only pass through are left alone. */
export function resultRows({ columns, rows }: Rows, inputs: readonly Table[]): readonly Row[] {
  const computed = columns.map(
    ({ name, type, isExact }) => inputs.length > 0 && type === "number" && !isExact && !inputColumn(name, inputs),
  );
  if (!computed.includes(true)) return rows;
  const round = (cell: Cell): Cell => (typeof cell === "number" ? withoutNoise(cell) : cell);
  return rows.map((row) => row.map((cell, index) => (computed[index] ? round(cell) : cell)));
}

function inputColumn(handle: string, inputs: readonly Table[]): Column | undefined {
  return inputs.flatMap(({ columns }) => columns).find((column) => column.handle === handle);
}
