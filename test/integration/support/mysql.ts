import { type ChildProcess, execFile, spawn } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import mysql from "mysql2/promise";
import { endProcess, freePort, serverHome, untilReady } from "./servers.ts";

/** Starts a MariaDB server of its own on loopback. Its `root` has no password. */
export async function startMariadb() {
  const home = await serverHome("mariadb");
  const common = ["--no-defaults", `--datadir=${join(home.cwd, "data")}`, "--innodb-log-file-size=4M"];
  const setup = ["--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve"];
  await promisify(execFile)("/usr/bin/mariadb-install-db", [...common, ...setup], home);
  return serve("/usr/sbin/mariadbd", [...common, "--skip-name-resolve", "--character-set-server=utf8mb4"], home);
}

/** The same for MySQL 8, with its stock ways to sign in and a certificate of its own making. */
export async function startMysql() {
  const installed = process.env.STEPLINE_TEST_MYSQL;
  if (!installed) throw new Error("Set STEPLINE_TEST_MYSQL to the folder given to scripts/install-databases.sh.");
  // Another user may be unable to reach the program, and MySQL agrees to run as root when told to.
  const home = { cwd: await mkdtemp(join(tmpdir(), "stepline-mysql-")) };
  const [program, data] = [join(installed, "bin/mysqld"), join(home.cwd, "data")];
  const common = [
    "--no-defaults",
    `--user=${userInfo().username}`,
    `--datadir=${data}`,
    "--innodb-redo-log-capacity=8M",
  ];
  await promisify(execFile)(program, [...common, "--initialize-insecure"], home);
  // As in Oracle's builds. conda-forge's has another default.
  const collation = ["--character-set-server=utf8mb4", "--collation-server=utf8mb4_0900_ai_ci"];
  const quick = ["--mysqlx=OFF", "--skip-log-bin", "--innodb-flush-log-at-trx-commit=0"];
  return { ...(await serve(program, [...common, ...collation, ...quick], home)), data };
}

async function serve(program: string, flags: readonly string[], home: { cwd: string }) {
  const port = await freePort();
  let server: ChildProcess;

  async function sql(text: string) {
    const connection = await mysql.createConnection({
      host: "127.0.0.1",
      port,
      user: "root",
      multipleStatements: true,
    });
    try {
      return (await connection.query(text))[0];
    } finally {
      await connection.end();
    }
  }

  async function start(): Promise<void> {
    const address = ["--bind-address=127.0.0.1", `--port=${port}`, `--socket=${join(home.cwd, "socket")}`];
    server = spawn(program, [...flags, ...address], { ...home, stdio: ["ignore", "ignore", "pipe"] });
    await untilReady(server, () => sql("SELECT 1"));
  }

  await start();
  return {
    port,
    sql,
    start,
    kill: () => endProcess(server, "SIGKILL"),
    async stop() {
      await endProcess(server, "SIGKILL");
      await rm(home.cwd, { recursive: true, force: true });
    },
  };
}
