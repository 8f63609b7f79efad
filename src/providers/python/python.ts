import type { NamedTables } from "../../runtime/sql.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { Value } from "../../runtime/values/value.ts";

/** Runs code that nobody has vouched for. */
export interface Python {
  readonly name: string;
  /** Gives the value of the code's last expression, or else of its variable `result`. */
  run(code: string, tables: NamedTables, context: CallContext): Promise<Value>;
}
