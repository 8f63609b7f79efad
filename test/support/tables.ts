import { afterAll } from "vitest";
import { tableSteps } from "../../src/interpreters/table/index.ts";
import { Table } from "../../src/runtime/values/table.ts";
import { Workspace } from "../../src/tables/sql/workspace.ts";
import { run } from "./run.ts";

export const tableOf = (header, ...rows) => new Table(header, rows);

/** Runs programs with the table steps, on one DuckDB for the whole test file. */
export function tableRunner(shared = {}) {
  const workspace = new Workspace();
  afterAll(() => workspace.close());
  const runTables = (program, options = {}) =>
    run(program, {
      steps: tableSteps,
      openSql: () => workspace.open(),
      ...options,
      variables: { ...shared, ...options.variables },
    });
  async function rowsOf(program, options) {
    const { value, error } = await runTables(program, options);
    if (error) throw new Error(error.message);
    return value.rows;
  }
  return { workspace, runTables, rowsOf };
}
