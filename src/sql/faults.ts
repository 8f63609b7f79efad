import { StepError } from "../runtime/errors.ts";

/** A fault of the query, which rewriting it can mend. */
export function sqlFault(message: string): StepError {
  return new StepError(message, { code: "sql_error" });
}

export function columnFault(message: string): StepError {
  return new StepError(message, { code: "unknown_column" });
}

/** The query names a table that it cannot see. */
export class MissingTable extends StepError {
  readonly table: string;

  constructor(table: string, hint = "") {
    super(`There is no table \`${table}\`. ${hint}`.trim(), { code: "sql_error" });
    this.table = table;
  }
}
