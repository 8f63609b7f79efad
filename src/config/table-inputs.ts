import { basename } from "node:path";
import type { LoadedTables } from "../engine/parts.ts";
import type { TableInput } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { RunWarning, Warning } from "../runtime/results/result.ts";
import { handlesOf } from "../runtime/values/handles.ts";
import { Table } from "../runtime/values/table.ts";
import type { RowSetAside } from "../tables/files/typed-table.ts";
import type { OwnedSession } from "../tables/sql/workspace.ts";

interface NamedTable {
  readonly name: string;
  readonly table: Table;
  readonly units: readonly (string | undefined)[];
  readonly warnings: readonly Warning[];
  readonly title?: string;
  readonly setAside: readonly RowSetAside[];
}

/** Typing more would keep a server's other callers waiting. */
const MOST_CELLS_TYPED_HERE = 10_000;

/** One table for inline rows, and one for each sheet of a file. */
export async function readInput(
  input: TableInput,
  session: OwnedSession,
  isServed = false,
): Promise<readonly NamedTable[]> {
  if ("header" in input) {
    const { header, rows, ...options } = input;
    if (isServed && header.length * rows.length > MOST_CELLS_TYPED_HERE) {
      const { readApart } = await import("../tables/files/read-upload.ts");
      return (await readApart({ inline: { header, rows }, options }, session)) ?? [];
    }
    const { readInlineTable } = await import("../tables/files/inline-table.ts");
    return [{ name: "table", ...readInlineTable({ header, rows }, options) }];
  }
  if ("path" in input) {
    const { readTables } = await import("../tables/files/read-tables.ts");
    const { path, ...options } = input;
    return readTables({ path }, options, session);
  }
  const { name, bytes, ...options } = input;
  const { readUpload } = await import("../tables/files/read-upload.ts");
  return readUpload({ name: basename(name), bytes }, options, session);
}

/** Reads tables into variables. A workbook's first sheet takes the name, and each other one is `NAME_SHEET`. */
export async function loadTables(
  inputs: Readonly<Record<string, TableInput>>,
  session: OwnedSession,
  shared?: LoadedTables,
  isServed = false,
): Promise<LoadedTables> {
  const tables = new Map(shared?.tables);
  const warnings: RunWarning[] = [...(shared?.warnings ?? [])];
  for (const [given, input] of Object.entries(inputs)) {
    const name = given.normalize("NFKC");
    const sheets = await readInput(input, session, isServed).catch((error: unknown) => {
      throw error instanceof OptionsError ? new OptionsError(`Table ${name}: ${error.message}`) : error;
    });
    const names = handlesOf(sheets.map((sheet) => `sheet ${sheet.name}`)).map(
      (handle) => name + handle.slice("sheet".length).toUpperCase(),
    );
    for (const [index, sheet] of sheets.entries()) {
      const own = index === 0 ? name : (names[index] ?? name);
      const { columns, storage, head, style } = sheet.table;
      const withUnits = columns.map((column, at) => ({ ...column, unit: sheet.units[at] }));
      tables.set(own, new Table(withUnits, storage ?? head, style, { caption: input.caption }));
      warnings.push(
        ...sheet.warnings.map(({ code, message }) => ({ code, message: `${own}: ${message}`, concerns: [own] })),
      );
    }
    if (sheets.length > 1) {
      const message = `${name} is the sheet "${sheets[0]?.name}". The other tables are ${names.slice(1).join(", ")}.`;
      warnings.push({ code: "several_sheets", message, concerns: [name] });
    }
  }
  return { tables, warnings, session };
}
