import { suggest } from "../../runtime/checking/suggest.ts";
import { StepError } from "../../runtime/errors.ts";
import { type Lexeme, nameOf } from "../../sql/lexer.ts";
import type { DescribedTable } from "./description.ts";

const TABLES_LISTED = 4;
const COLUMNS_LISTED = 40;
const NO_TABLE =
  /(?:relation|table) ["'`](.*?)["'`] does(?: not|n't) exist|no such table: (\S+)|no table `(.*?)`|Not found: Table (\S+)/i;

export function wantsHint(error: unknown): error is StepError {
  return error instanceof StepError && (error.code === "unknown_column" || NO_TABLE.test(error.message));
}

/** Adds what the source really has to a complaint about a name, so that one repair is enough. */
export function withHint(error: StepError, lexemes: readonly Lexeme[], tables: readonly DescribedTable[]): StepError {
  const { code, message } = error;
  if (code === "unknown_column") {
    const names = new Set(lexemes.map((lexeme) => nameOf(lexeme)?.toLowerCase()));
    const named = tables.filter(({ path }) => names.has(path.at(-1)?.toLowerCase())).slice(0, TABLES_LISTED);
    const lists = named.map(({ name, columns }) => {
      const listed = columns.slice(0, COLUMNS_LISTED).map((column) => column.name);
      return `${name} has ${listed.join(", ")}${columns.length > COLUMNS_LISTED ? ", …" : "."}`;
    });
    return new StepError([message, ...lists].join(" "), { code });
  }
  const missing = NO_TABLE.exec(message)?.slice(1).find(Boolean)?.split(".").at(-1) ?? "";
  const same = tables.find(({ path }) => path.at(-1)?.toLowerCase() === missing.toLowerCase());
  if (same?.name === missing)
    return new StepError(`Write the table as \`${same.name}\`, with no schema before it.`, { code });
  const hint = same
    ? `Did you mean \`${same.name}\`?`
    : suggest(
        missing,
        tables.map(({ name }) => name),
      );
  return new StepError(`There is no table \`${missing}\`. ${hint ?? ""}`.trim(), { code });
}
