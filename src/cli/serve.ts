import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Settings } from "../providers/settings.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import { type ApiKey, createApp } from "../server/index.ts";
import { isLoopback } from "../server/middleware/origins.ts";
import { LONGEST_WAIT_MS } from "../server/middleware/queue.ts";
import type { PageOptions } from "../server/page.ts";
import { removeLeftovers } from "../tables/sql/temp-folder.ts";
import { withEngine } from "./open-engine.ts";
import { PLAIN_SUGGESTIONS, SAMPLE_SUGGESTIONS, withSampleData, withSampleRegion } from "./sample.ts";
import type { ServeFlags } from "./serve-flags.ts";
import { closeOnSignal } from "./shutdown.ts";
import { print, printError } from "./terminal.ts";

/** The time allowed for a whole request to arrive. A large body is not read while it waits for its turn. */
const RECEIVING_MS = LONGEST_WAIT_MS + 60_000;
/** Longer than load balancers keep an idle connection, so that they never send on one that is being closed. */
const KEEP_ALIVE_MS = 65_000;

async function keysIn(file: string | undefined): Promise<ApiKey[]> {
  if (file === undefined) return [];
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    throw new OptionsError(`Cannot read ${file}: ${messageOf(error)}`);
  });
  let keys: unknown;
  try {
    keys = JSON.parse(text.trim());
  } catch {
    // The parser's message would quote the file.
    throw new OptionsError(`${file} is not valid JSON.`);
  }
  if (Array.isArray(keys) && keys.length > 0) return keys;
  throw new OptionsError(`${file} must list at least one key, as in [{"name": "app", "key": "..."}].`);
}

function onlineStreetsOf({
  STEPLINE_ONLINE_STREETS: given,
  STEPLINE_CONTACT: contact,
}: Settings): PageOptions["onlineStreets"] {
  if (given === undefined) return contact ? "on" : undefined;
  if (given === "on" || given === "offer" || given === "off") return given;
  throw new OptionsError("STEPLINE_ONLINE_STREETS must be on, offer or off.");
}

export function serve(flags: ServeFlags): Promise<void> {
  return flags.sample ? withSampleRegion(withSampleData(flags), listen) : listen(flags);
}

async function listen(flags: ServeFlags): Promise<void> {
  const cannotListen = (error: unknown): never => {
    throw new OptionsError(`Cannot listen on ${flags.host} port ${flags.port}: ${messageOf(error)}`);
  };
  // The bound address decides who can connect, not the host name that was given.
  const { address } = await lookup(flags.host || "0.0.0.0").catch(cannotListen);
  const isLocal = isLoopback(address);
  const listed = await keysIn(flags.keys);
  await removeLeftovers();

  return withEngine(flags, async (engine, configuration) => {
    const { settings, services } = configuration;
    const apiKeys = [...listed, ...configuration.apiKeys];
    if (!isLocal && apiKeys.length === 0 && !flags.allowKeyless) {
      throw new OptionsError(
        `On ${address} anyone who reaches this machine could spend your model and read your data. Set STEPLINE_API_KEYS or give --keys, or insist with --allow-keyless.`,
      );
    }
    const write = (entry: object): void => {
      if (flags.log !== "off" || "fault" in entry) process.stderr.write(`${JSON.stringify(entry)}\n`);
    };
    const shutdown = new AbortController();
    const ownName = flags.host === address ? [] : [flags.host];
    const app = createApp(engine, {
      apiKeys,
      allowedOrigins: flags.allowOrigin,
      allowedHosts: isLocal ? [...ownName, ...(flags.allowHost ?? [])] : flags.allowHost,
      concurrency: flags.concurrency,
      queueSize: flags.queueSize,
      log: write,
      logContent: flags.log === "content",
      shutdown: shutdown.signal,
      page: {
        suggestions: flags.sample ? SAMPLE_SUGGESTIONS : PLAIN_SUGGESTIONS,
        hasTriggers: flags.sample,
        mapStyle: settings.STEPLINE_MAP_STYLE,
        onlineStreets: onlineStreetsOf(settings),
        googleMapsBrowserKey: settings.GOOGLE_MAPS_BROWSER_KEY,
      },
    });

    const timeouts = { requestTimeout: RECEIVING_MS, keepAliveTimeout: KEEP_ALIVE_MS };
    const server = createServer(timeouts, getRequestListener(app.fetch, { hostname: "localhost" }));
    await once(server.listen(flags.port, address), "listening").catch(cannotListen);
    const longestRequestMs = Math.min(2 ** 31 - 1, RECEIVING_MS + services.limits.deadlineMs);
    const patienceMs = flags.shutdownTimeout === undefined ? longestRequestMs : flags.shutdownTimeout * 1000;
    const closed = closeOnSignal(server, patienceMs, (inFlight) => {
      shutdown.abort();
      write({ time: new Date().toISOString(), level: "info", event: "shutdown", inFlight });
    });
    const { family, port } = server.address() as AddressInfo;
    if (configuration.region?.routingFault) printError(configuration.region.routingFault);
    print(`Stepline is listening on http://${family === "IPv6" ? `[${address}]` : address}:${port}`);
    await closed;
  });
}
