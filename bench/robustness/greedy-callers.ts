// Each of these keeps misbehaving until its signal aborts, and counts how its requests ended.
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { utils, write } from "@e965/xlsx";

export interface Caller {
  readonly url: string;
  readonly signal: AbortSignal;
  readonly note: (outcome: string) => void;
}

/** Prepares its payload first, so that this is not timed. */
type Greedy = () => Promise<(caller: Caller) => Promise<unknown>>;

const JSON_TYPE = "application/json";
const json = (program: string): Buffer => Buffer.from(JSON.stringify({ program }));
const rows = <Row>(count: number, row: (n: number) => Row): Row[] => Array.from({ length: count }, (_, n) => row(n));

/** Speaks HTTP on a bare socket, which costs the measuring process next to nothing. */
function sending(body: Buffer, { route = "run", type = JSON_TYPE, callers = 1, reads = true, missing = 0 } = {}) {
  return ({ url, signal, note }: Caller): Promise<unknown> =>
    Promise.all(
      rows(callers, async () => {
        while (!signal.aborted) {
          const socket = connect({ port: Number(new URL(url).port), host: "127.0.0.1", signal });
          const head = `POST /v1/${route} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer greedy\r\nconnection: close`;
          socket.on("error", () => {});
          socket.write(`${head}\r\ncontent-type: ${type}\r\ncontent-length: ${body.length + missing}\r\n\r\n`);
          socket.write(body);
          socket.once("data", (data) => {
            note(data.toString("latin1", 9, 12));
            if (!reads) socket.pause();
          });
          await once(socket, "close").catch(() => {});
          await sleep(50);
        }
      }),
    );
}

async function uploading(name: string, content: string | Buffer) {
  const form = new FormData();
  form.set("program", "A=EVAL(expr=len(T))");
  form.set("T", new File([typeof content === "string" ? content : new Uint8Array(content)], name));
  const encoded = new Response(form);
  return sending(Buffer.from(await encoded.arrayBuffer()), { type: encoded.headers.get("content-type") ?? "" });
}

const sale = (n: number) => ({
  id: n,
  shop: `Shop ${n % 500}`,
  day: `2026-01-${10 + (n % 20)}`,
  amount: (n * 7) % 9_973,
});
const LARGE_RESULT = json(`A=SQL(query="SELECT range AS n, repeat('x', 2000) AS text FROM range(10000)")`);
const DOUBLING = `T=SQL(query="SELECT range AS a, range AS b FROM range(10000)")\nL=EVAL(expr=[T,T])${"\nL=EVAL(expr=L+L)".repeat(15)}`;
const SLOW_SQL = 'A=SQL(query="SELECT sum(hash(range)) FROM range(100000000000)")\n';
const CROWD = `T=SQL(query="SELECT 'n' || range AS name, 35.0 AS lat, 135.0 AS lng FROM range(20000)")\nA=NEAREST(table=T, among=T, radius_m=500)`;

export const GREEDY: Readonly<Record<string, Greedy>> = {
  doubling: async () => sending(json(DOUBLING)),
  "large-result": async () => sending(LARGE_RESULT),
  unread: async () => sending(LARGE_RESULT, { callers: 22, reads: false }),
  "slow-sql": async () => sending(json(SLOW_SQL.repeat(32))),
  "many-slow": async () => sending(json(SLOW_SQL), { callers: 100 }),
  "slow-senders": async () => sending(Buffer.from("{"), { callers: 300, missing: 100 }),
  nearest: async () => sending(json(CROWD)),
  csv: () => uploading("t.csv", `id,shop,day,amount\n${rows(210_000, (n) => Object.values(sale(n))).join("\n")}`),
  json: () => uploading("t.json", JSON.stringify(rows(480_000, sale))),
  async inline() {
    const T = { header: Object.keys(sale(0)), rows: rows(250_000, (n) => Object.values(sale(n))) };
    return sending(Buffer.from(JSON.stringify({ program: "A=EVAL(expr=len(T))", tables: { T } })));
  },
  async export() {
    const value = { header: Object.keys(sale(0)), rows: rows(200_000, (n) => Object.values(sale(n))) };
    const result = { value, valueType: "table", geojson: null, attributions: [] };
    return sending(Buffer.from(JSON.stringify(result)), { route: "export/xlsx" });
  },
  workbook() {
    const book = utils.book_new(utils.json_to_sheet(rows(100_000, sale), { dense: true }), "Sales");
    return uploading("t.xlsx", write(book, { type: "buffer", compression: true }));
  },
};
