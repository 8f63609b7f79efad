import type { DuckDBConnection } from "@duckdb/node-api";
import { quoteText } from "../../sql/dialects.ts";
import type { Query } from "./protocol.ts";

export const READS_CLOCK = /\b(now|today|ag[eo])"?\s*\(|current_|localtime|transaction_timestamp/i;

/** Keywords such as `current_date` call these too, and a temporary macro hides the function of its name. */
const CLOCKS = {
  now: "",
  get_current_timestamp: "",
  transaction_timestamp: "",
  today: "::DATE",
  current_date: "::DATE",
  get_current_time: "::TIMETZ",
  current_localtimestamp: "::TIMESTAMP",
  current_localtime: "::TIMESTAMP::TIME",
};

/** Gives a connection the run's time zone, and stops its clock at the run's `now`. */
export async function setClock(connection: DuckDBConnection, { sql, now, timezone = "UTC" }: Query): Promise<void> {
  if (timezone !== "UTC")
    await connection.run(`SET SESSION TimeZone = ${quoteText(timezone.replace(/^(?=[+-])/, "UTC"))}`);
  if (now === undefined || !READS_CLOCK.test(sql)) return;
  const macros = Object.entries(CLOCKS).map(
    ([name, cast]) => `CREATE TEMP MACRO "${name}"() AS ${quoteText(now)}::TIMESTAMPTZ${cast};`,
  );
  await connection.run(`${macros.join(" ")}
    CREATE TEMP MACRO age(since) AS system.main.age(today()::TIMESTAMP, since), (a, b) AS system.main.age(a, b)`);
}
