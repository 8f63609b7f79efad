import { type Command, Option } from "commander";
import { collect, type Flags, wholeNumber } from "./flags.ts";

export interface ServeFlags extends Flags {
  readonly port: number;
  readonly host: string;
  readonly sample?: boolean;
  readonly keys?: string;
  readonly allowKeyless?: boolean;
  readonly allowOrigin?: readonly string[];
  readonly allowHost?: readonly string[];
  readonly concurrency?: number;
  readonly queueSize?: number;
  readonly log?: "off" | "requests" | "content";
  readonly shutdownTimeout?: number;
}

export function withServerFlags(command: Command): Command {
  const log = new Option("--log <detail>", "JSON lines on standard error; content adds questions and programs");
  return command
    .optionsGroup("Serving others:")
    .option("--keys <file>", "a JSON list of API keys, each with its rights and limits")
    .option("--allow-keyless", "listens beyond loopback although there are no keys")
    .option("--allow-origin <origin>", "lets this site's pages call the API; repeatable", collect)
    .option("--allow-host <name>", "answers to this host name besides loopback's; repeatable", collect)
    .option("--concurrency <number>", "requests that work at once (default: 64)", wholeNumber(1, 100_000))
    .option("--queue-size <number>", "requests that may wait (default: 200)", wholeNumber(0, 1_000_000))
    .addOption(log.choices(["off", "requests", "content"]).default("requests"))
    .option("--shutdown-timeout <seconds>", "how long runs may take to finish on SIGTERM", wholeNumber(0, 86_400))
    .optionsGroup("Options:");
}
