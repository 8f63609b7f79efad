import { resolve } from "node:path";
import { z } from "zod";
import { OptionsError } from "../../runtime/errors.ts";
import { BIGQUERY, DUCKDB, MYSQL, POSTGRES, SQLITE, TRINO } from "../../sql/dialects.ts";
import type { Settings } from "../settings.ts";
import type { Connector } from "./connector.ts";
import type { CsvReader } from "./drivers/google-sheet.ts";
import { Source, type SourceSetup } from "./source.ts";

interface SourceRules {
  /** The only tables that may be seen or read, such as `orders`, `hr.staff` or `sales_*`. */
  readonly tables?: readonly string[];
  /** With `false`, the model is shown no sample values. */
  readonly samples?: boolean;
  /** A result with more rows fails. */
  readonly maxRows?: number;
}

/** A source's URL or connector, alone or with rules. */
export type SourceInput =
  string | Connector | (SourceRules & ({ readonly url: string } | { readonly connector: Connector }));

type Kind = Pick<SourceSetup, "dialect" | "open" | "secrets" | "samplesAtOnce">;

const DEFAULT_MAX_ROWS = 100_000;
const OPERATIONS = ["listSchemas", "listTables", "getMetadata", "getSplits", "getRows"] as const;
const SSL_MODES = /^(disable|prefer|require|verify-ca|verify-full)$/;
const FORMS = "postgres://, mysql://, trino://, bigquery://, sqlite:PATH, a Google Sheets link, or env:VARIABLE";

const ruledSchema = z.strictObject({
  url: z.string().optional(),
  connector: z.unknown().optional(),
  tables: z.array(z.string().trim().min(1)).min(1).optional(),
  samples: z.boolean().default(true),
  maxRows: z.int().min(1).default(DEFAULT_MAX_ROWS),
});

/** Checks every source's address. Nothing is connected to, and no driver is loaded, before the first use. */
export function sourcesFromOptions(
  inputs: Readonly<Record<string, SourceInput>>,
  settings: Settings,
  readCsv: CsvReader,
): { sources: Source[]; secrets: string[] } {
  const setups = Object.entries(inputs).map(([name, input]): SourceSetup => {
    // The name is not quoted, since a URL may have been given in its place.
    if (!/^[\p{L}_][\p{L}\p{N}\p{M}_]{0,63}$/u.test(name))
      throw new OptionsError("A source's name takes letters, digits and _, as in sales.");
    const isRuled = typeof input === "object" && input !== null && ("url" in input || "connector" in input);
    const { data, error } = ruledSchema.safeParse(
      isRuled ? input : { [typeof input === "string" ? "url" : "connector"]: input },
    );
    try {
      if (error) throw new OptionsError(`${error.issues[0]?.path.join(".")} ${error.issues[0]?.message}`.trim());
      const { url, connector, ...rules } = data;
      if (url !== undefined && connector !== undefined) throw new OptionsError("Give `url` or `connector`, not both.");
      return {
        name,
        ...rules,
        ...(url === undefined ? ofConnector(connector) : ofUrl(name, url.trim(), settings, readCsv)),
      };
    } catch (fault) {
      throw fault instanceof OptionsError ? new OptionsError(`Source ${name}: ${fault.message}`) : fault;
    }
  });
  return { sources: setups.map((setup) => new Source(setup)), secrets: setups.flatMap(({ secrets }) => secrets) };
}

function ofConnector(given: unknown): Kind {
  const missing = OPERATIONS.filter((name) => typeof (given as Connector | undefined)?.[name] !== "function");
  if (missing.length > 0) throw new OptionsError(`Give a URL, or a connector with ${missing.join(", ")}.`);
  const open = async () => (await import("./drivers/connector-reader.ts")).readerOf(given as Connector);
  return { dialect: DUCKDB, open, secrets: [] };
}

/** No message here quotes the address, which may hold a password. */
function ofUrl(name: string, given: string, settings: Settings, readCsv: CsvReader): Kind {
  const variable = /^env:(\w+)$/.exec(given)?.[1];
  const address = variable ? settings[variable] : given;
  if (address === undefined) throw new OptionsError(`${variable} is not set.`);
  const file = /^sqlite:(?:\/\/)?(.+)/s.exec(address)?.[1];
  if (file) {
    const path = resolve(file);
    // SQLite starts a process for each query that overlaps another, which takes far longer than a sample.
    return {
      dialect: SQLITE,
      samplesAtOnce: 1,
      open: async () => (await import("./drivers/sqlite.ts")).openSqlite(path),
      secrets: [],
    };
  }
  const url = parseUrl(address);
  const secrets = [decodeURIComponent(url.password), url.password, ...url.searchParams.getAll("password")];
  switch (url.protocol) {
    case "postgres:":
    case "postgresql:":
      return {
        dialect: POSTGRES,
        open: async () => (await import("./drivers/postgres.ts")).openPostgres(url),
        secrets,
      };
    case "mysql:":
    case "mariadb:":
      ensureParameters(url, { ssl: /^(true|false)$/, sslmode: SSL_MODES, sslrootcert: /./ });
      ensureOneSslMode(url.searchParams);
      return { dialect: MYSQL, open: async () => (await import("./drivers/mysql.ts")).openMysql(url), secrets };
    case "trino:":
      ensureParameters(url, { ssl: /^(true|false)$/ });
      if (url.password)
        secrets.push(Buffer.from(`${decodeURIComponent(url.username)}:${secrets[0]}`).toString("base64"));
      return { dialect: TRINO, open: async () => (await import("./drivers/trino.ts")).openTrino(url), secrets };
    case "bigquery:": {
      ensureParameters(url, { max_bytes_billed: /^[1-9]\d{0,14}$/, billing_project: /^[a-z][a-z\d.:-]*$/ });
      const open = async () => (await import("./drivers/bigquery.ts")).openBigQuery(url, settings);
      return { dialect: BIGQUERY, open, secrets: [settings.BIGQUERY_ACCESS_TOKEN ?? ""] };
    }
  }
  // A sheet that is published to the web has an id of another kind, after `e/`.
  const id = /^\/spreadsheets\/(?:u\/\d+\/)?d\/((?:e\/)?[\w-]{2,})/.exec(url.pathname)?.[1];
  if (url.hostname !== "docs.google.com" || !id) throw new OptionsError(`The address must be ${FORMS}.`);
  const open = async () =>
    (await import("./drivers/google-sheet.ts")).openGoogleSheet(name, id, url, settings, readCsv);
  return { dialect: DUCKDB, open, secrets: [id.replace("e/", "")] };
}

function parseUrl(address: string): URL {
  if (!/^\w+:\/\//.test(address)) throw new OptionsError(`The address must be ${FORMS}.`);
  const unreadable = new OptionsError("The address is not a URL. In a password, write # / ? % as %23 %2F %3F %25.");
  try {
    const url = new URL(address);
    decodeURIComponent(url.username + url.password + url.pathname);
    // An @ after the host means that part of a password was taken for the host, which errors would then quote.
    if (!`${url.pathname}${url.hash}${url.username ? "" : url.search}`.includes("@")) return url;
  } catch {
    throw unreadable;
  }
  throw unreadable;
}

/** One parameter must not quietly undo the check that another asks for. */
function ensureOneSslMode(parameters: URLSearchParams): void {
  const mode = parameters.get("sslmode");
  if (mode === null) return;
  if (parameters.has("ssl") || parameters.getAll("sslmode").length > 1)
    throw new OptionsError("Give sslmode once, and without ssl.");
  if (parameters.has("sslrootcert") && !mode.startsWith("verify"))
    throw new OptionsError("With sslrootcert, sslmode must be verify-ca or verify-full.");
  if (mode === "verify-ca" && !parameters.has("sslrootcert")) throw new OptionsError("verify-ca needs sslrootcert.");
}

/** A misspelt `ssl=true` must not quietly leave a connection in the clear. */
function ensureParameters(url: URL, known: Readonly<Record<string, RegExp>>): void {
  if (!url.hostname) throw new OptionsError("The address names no host or project.");
  for (const [name, value] of url.searchParams) {
    if (!Object.hasOwn(known, name))
      throw new OptionsError(`The address takes only ${Object.keys(known).join(", ")} after its "?".`);
    if (!known[name]?.test(value)) throw new OptionsError(`The address has a wrong value for ${name}.`);
  }
}
