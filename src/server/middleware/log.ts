import type { Result, Usage } from "../../runtime/results/result.ts";

/** One for each `/v1` request, written when it has ended. */
export interface LogEntry {
  readonly time: string;
  readonly level: "info" | "warn" | "error";
  readonly event: "request";
  /** Also in the `Stepline-Run-Id` header, and on the run's span. */
  readonly runId: string;
  readonly method: string;
  /** The route's pattern, without the names or the query that the caller gave. */
  readonly route: string;
  /** 499 when the caller hung up. A streamed run has the status that it would have had otherwise. */
  readonly status: number;
  readonly ms: number;
  readonly queuedMs?: number;
  /** The key's name. */
  readonly key?: string;
  readonly code?: string;
  readonly outcome?: Result["status"];
  readonly strategy?: string | null;
  readonly steps?: readonly string[];
  readonly usage?: Usage & { readonly providerCalls: number };
  /** For a fault of the server: the kind of error, and where it was thrown. */
  readonly fault?: string;
  /** These three only with `logContent`. */
  readonly question?: string;
  readonly program?: string;
  readonly message?: string;
}

export interface Logging {
  readonly log?: (entry: LogEntry) => void;
  readonly logContent: boolean;
}

/** An error's message may quote the request, so only the frames below it are kept. */
export function faultOf(reason: unknown): string {
  if (!(reason instanceof Error)) return typeof reason;
  const { name, message, stack = "" } = reason;
  const frames = stack.replace(message, "").match(/^ {4}at .*$/gm) ?? [];
  return [name, ...frames].join("\n");
}

/** Where nobody has asked for a log, a fault of the server must still not pass in silence. */
export function logFaults(entry: LogEntry): void {
  if (entry.fault) console.error(JSON.stringify(entry));
}
