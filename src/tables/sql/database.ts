import { join } from "node:path";
import {
  DOUBLE,
  type DuckDBConnection,
  DuckDBInstance,
  DuckDBScalarFunction,
  type DuckDBType,
  VARCHAR,
} from "@duckdb/node-api";
import { quoteText } from "../../sql/dialects.ts";
import { findNumber } from "../../text/amount.ts";
import { DATE_ORDERS, findDate, readDate } from "../cells/read-date.ts";
import type { Query } from "./protocol.ts";
import { DECIMAL_MACROS } from "./rewrite/decimals.ts";
import { INSTANT_MACROS } from "./rewrite/instants.ts";
import { NUMERIC_DATE } from "./rewrite/survey.ts";

const SETTINGS = {
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  memory_limit: "512MB",
  max_temp_directory_size: "8GB",
  default_collation: "nocase.nfc",
};

// Cells that a plain cast reads never reach JavaScript, which is a hundred times slower.
const MACROS = String.raw`
  CREATE MACRO num(x) AS CASE
    WHEN typeof(x) IN ('VARCHAR', 'TIME') AND NOT regexp_full_match(x::VARCHAR, '-?\d+(\.\d+)?') THEN find_number(x::VARCHAR)
    ELSE TRY_CAST(x AS DOUBLE) END;
  CREATE MACRO date_of(x) AS CASE
    WHEN regexp_matches(x::VARCHAR, '^\d{4}-\d\d-\d\d') THEN TRY_CAST(left(x::VARCHAR, 10) AS DATE)
    ELSE TRY_CAST(find_date(x::VARCHAR) AS DATE) END;
  CREATE MACRO with_date_order(x, wanted) AS coalesce(date_in_order(wanted || ' ' || x), x);
  CREATE MACRO caseless_contains(whole VARCHAR, part VARCHAR) AS contains(lower(whole), lower(part)),
    (whole, part) AS contains(whole, part);
  CREATE MACRO caseless_starts_with(whole, part) AS starts_with(lower(whole::VARCHAR), lower(part::VARCHAR));
  CREATE MACRO caseless_ends_with(whole, part) AS ends_with(lower(whole::VARCHAR), lower(part::VARCHAR));`;

/** Opens an instance, which is the slow part. It can be had only by saying what it may reach. */
export async function openDatabase(): Promise<(access: Query["access"]) => Promise<DuckDBInstance>> {
  const instance = await DuckDBInstance.create(":memory:", { ...SETTINGS, temp_directory: "" });
  const connection = await instance.connect();
  registerReader(connection, "find_number", DOUBLE, findNumber);
  registerReader(connection, "find_date", VARCHAR, findDate);
  registerReader(connection, "date_in_order", VARCHAR, dateInOrder);
  await connection.run(
    `${MACROS} ${DECIMAL_MACROS} ${INSTANT_MACROS} SET GLOBAL TimeZone = 'UTC'; SET GLOBAL parquet_metadata_cache = true`,
  );
  return async (access) => {
    await lock(connection, access);
    connection.closeSync();
    return instance;
  };
}

/** Leaves an instance the given folder and files and nothing else, with settings that no query can change. */
async function lock(connection: DuckDBConnection, access: Query["access"]): Promise<void> {
  await connection.run(`${access ? `SET temp_directory = ${quoteText(join(access.folder, `spill-${process.pid}`))};` : ""}
    SET allowed_directories = [${access ? quoteText(access.folder) : ""}];
    SET allowed_paths = [${access?.files.map(quoteText).join(", ") ?? ""}];
    SET enable_external_access = false;
    SET allowed_configs = ['TimeZone', 'default_collation'];
    SET lock_configuration = true`);
}

/** Takes an order, a space and a cell, and reads the cell's date if nothing else can. */
function dateInOrder(text: string): string | undefined {
  const [order, cell] = [DATE_ORDERS.find((each) => text.startsWith(each)), text.slice(4)];
  return findDate(cell) ? undefined : readDate(new RegExp(NUMERIC_DATE).exec(cell)?.[0] ?? "", order);
}

function registerReader(
  connection: DuckDBConnection,
  name: string,
  returnType: DuckDBType,
  read: (text: string) => string | number | undefined,
): void {
  const reader = DuckDBScalarFunction.create({
    name,
    returnType,
    parameterTypes: [VARCHAR],
    mainFunction(_info, input, output) {
      const cells = input.getColumnVector(0);
      for (let row = 0; row < input.rowCount; row++) {
        const cell = cells.getItem(row);
        output.setItem(row, (typeof cell === "string" ? read(cell) : undefined) ?? null);
      }
      output.flush();
    },
  });
  connection.registerScalarFunction(reader);
}
