import { suggest } from "../../runtime/checking/suggest.ts";
import { StepError } from "../../runtime/errors.ts";
import { MissingTable } from "../../sql/faults.ts";
import { nameOf, type Token } from "../../sql/lexer.ts";
import type { DescribedTable } from "./description.ts";

const TABLES_LISTED = 4;
const COLUMNS_LISTED = 40;
/** How the databases word it. None of them gives the name apart from its message. */
const NO_TABLE =
  /(?:relation|table) ["'`](.*?)["'`] does(?: not|n't) exist|no such table: (\S+)|Not found: Table (\S+)/i;

function missingTable(error: StepError): string | undefined {
  return error instanceof MissingTable ? error.table : NO_TABLE.exec(error.message)?.slice(1).find(Boolean);
}

export function wantsHint(error: unknown): error is StepError {
  return error instanceof StepError && (error.code === "unknown_column" || missingTable(error) !== undefined);
}

/** Adds what the source really has to a complaint about a name, so that one repair is enough. */
export function withHint(error: StepError, tokens: readonly Token[], tables: readonly DescribedTable[]): StepError {
  const { code, message } = error;
  if (code === "unknown_column") {
    const names = new Set(tokens.map((token) => nameOf(token)?.toLowerCase()));
    const named = tables.filter(({ path }) => names.has(path.at(-1)?.toLowerCase())).slice(0, TABLES_LISTED);
    const lists = named.map(({ name, columns }) => {
      const listed = columns.slice(0, COLUMNS_LISTED).map((column) => column.name);
      return `${name} has ${listed.join(", ")}${columns.length > COLUMNS_LISTED ? ", …" : "."}`;
    });
    return new StepError([message, ...lists].join(" "), { code });
  }
  const missing = missingTable(error)?.split(".").at(-1) ?? "";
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
