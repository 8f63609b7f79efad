import { readFile } from "node:fs/promises";
import type { Duplex } from "node:stream";
import type { Connection, ConnectionOptions, QueryError } from "mysql2";
import { CANCEL_MS, CONNECT_MS, untilAborted } from "../driver.ts";
import { loadDriver } from "../load-driver.ts";

const ADVICE: Readonly<Record<string, string>> = {
  HANDSHAKE_SSL_ERROR:
    "For a server that made its own certificate, give its ca.pem as sslrootcert, with sslmode=verify-ca. sslmode=require encrypts without a check.",
  HANDSHAKE_NO_SSL_SUPPORT: "The address asks for TLS.",
};

/**
 * Opens connections. Unless the address says otherwise, they use TLS if the server can, without checking its
 * certificate, as MySQL's own client does. A check that was asked for is never given up.
 */
export async function mysqlConnector(url: URL): Promise<(signal: AbortSignal) => Promise<Connection>> {
  const { default: mysql } = await loadDriver("mysql2", () => import("mysql2"));
  const [authority, ssl] = [url.searchParams.get("sslrootcert"), url.searchParams.get("ssl")];
  const implied = authority || ssl === "true" ? "verify-full" : ssl === "false" ? "disable" : "prefer";
  const mode = url.searchParams.get("sslmode") ?? implied;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const options: ConnectionOptions = {
    host,
    port: Number(url.port || 3306),
    user: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
    database: decodeURIComponent(url.pathname.slice(1)) || undefined,
    charset: "utf8mb4",
    connectTimeout: CONNECT_MS,
    flags: ["-LOCAL_FILES"],
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
    rowsAsArray: true,
  };
  const tls = {
    ca: authority ? await readFile(authority) : undefined,
    rejectUnauthorized: mode.startsWith("verify"),
    verifyIdentity: mode === "verify-full",
  };
  // Remembered, since a server blocks a host after many broken handshakes.
  let usesTls = mode !== "disable";

  async function connect(signal: AbortSignal): Promise<Connection> {
    const isSecure = usesTls;
    // The query under way gets the same error.
    const connection = mysql.createConnection({ ...options, ssl: isSecure ? tls : undefined }).on("error", () => {});
    // Given an IP address, mysql2 has Node check the certificate against "localhost".
    Object.assign(streamOf(connection), { _host: host });
    try {
      await untilAborted(connection.promise().connect(), signal);
      return connection;
    } catch (error) {
      streamOf(connection).destroy();
      const { code = "", message } = error as QueryError;
      if (code === "PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED")
        throw new Error("This account can sign in only over TLS, which the address or the server has turned off.");
      if (!Object.hasOwn(ADVICE, code)) throw error;
      if (mode !== "prefer" || !isSecure) throw new Error(`${message}. ${ADVICE[code]}`);
      usesTls = false;
      return connect(signal);
    }
  }
  return connect;
}

const streamOf = (connection: Connection): Duplex => (connection as Connection & { stream: Duplex }).stream;

/** Says goodbye, since a server counts broken connections against their host, but does not wait for the reply. */
export function hangUp(connection: Connection): void {
  connection.end(() => {});
  const stream = streamOf(connection);
  if (stream.isPaused()) stream.destroy();
  else setTimeout(() => stream.destroy(), CANCEL_MS).unref();
}
