import { once } from "node:events";
import { Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { askOptionsSchema, validate } from "../options.ts";
import { createMcpServer } from "../tools/mcp-server.ts";
import { type Flags, planningOptionsOf, runOptionsOf } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { printError } from "./terminal.ts";

/** Takes standard output for the protocol. Whatever a step or a config file prints goes to standard error. */
function claimStandardOutput(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk, _encoding, done) => void write(chunk, done) });
}

export function mcp(flags: Flags): Promise<void> {
  const output = claimStandardOutput();
  const [runOptions, planning] = [runOptionsOf(flags), planningOptionsOf(flags)];
  validate(askOptionsSchema, { ...runOptions, ...planning }, "options");
  return withEngine(flags, async (engine, { allowWrites, published, sources }) => {
    const setup = {
      allowWrites,
      tables: published.tables,
      sources: sources.map(({ name }) => name),
      runOptions,
      planning,
    };
    const transport = new StdioServerTransport(process.stdin, output);
    const serving = serveStdio(() => createMcpServer(engine, setup), {
      transport,
      onerror: ({ message }) => printError(`error: ${message}`),
    });
    // The transport closes at the end of the input, and also on a message past its size limit.
    const closed = new Promise<void>((resolve) => {
      const { onclose } = transport;
      transport.onclose = () => {
        onclose?.();
        resolve();
      };
    });
    await Promise.race([closed, once(process, "SIGINT"), once(process, "SIGTERM")]);
    await serving.close();
    process.stdin.destroy();
  });
}
