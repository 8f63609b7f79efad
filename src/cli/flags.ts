import { basename, extname } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { EngineParts } from "../engine/parts.ts";
import {
  ANSWER_FORMS,
  type AskOptions,
  type askFields,
  MOST_ROUNDS,
  planningFields,
  type RunOptions,
  runFields,
  SCHEDULERS,
  STRATEGIES,
  type TableInput,
} from "../options.ts";
import type { NewExample } from "../prompts/examples.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import { handleOf } from "../runtime/values/handles.ts";
import { coordinatesOf, type LatLng } from "../runtime/values/place.ts";
import { type ReadOptions, readOptionsSchema } from "../tables/files/read-options.ts";
import type { OutsideFlags } from "./outside-flags.ts";
import type { SourceFlags } from "./source-flags.ts";

/** A flag with the name of an option of `ask` is passed on as that option, unless it is one of these. */
const NOT_PASSED_ON = ["history", "tables", "variables"] as const;
type OptionFlags = Omit<Pick<AskOptions, keyof typeof askFields>, (typeof NOT_PASSED_ON)[number]>;

export interface Flags extends OptionFlags, ReadOptions, SourceFlags, OutsideFlags {
  readonly allowWrites?: boolean;
  readonly json?: boolean;
  readonly table?: readonly string[];
  readonly places?: readonly string[];
  readonly area?: string;
  readonly steps?: readonly string[];
  /** Set by `--sample`, and by no flag of its own. */
  readonly extraTriggered?: EngineParts["extraTriggered"];
  readonly isShortLived?: boolean;
  readonly examples?: readonly NewExample[];
  readonly config?: string | false;
  readonly store?: string;
  readonly region?: string;
  readonly contact?: string;
  readonly timeout?: number;
  readonly near?: LatLng;
  readonly history?: string;
  readonly export?: string;
  readonly trace?: boolean;
}

export const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

function coordinates(text: string): LatLng {
  let point: LatLng | undefined;
  try {
    point = coordinatesOf(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
  if (!point) throw new InvalidArgumentError("Give LAT,LNG, such as 35.01,135.77.");
  return point;
}

export function withReadingFlags(command: Command): Command {
  return command
    .optionsGroup("Reading table files:")
    .option("--encoding <name>", "such as shift_jis; detected by default")
    .option("--delimiter <character>", "between cells; detected by default")
    .option("--header-row <number>", "the header's line, from 1; 0 for none", wholeNumber(0, 1_000_000))
    .option("--keep-totals", "keeps total rows, which are set aside by default")
    .option("--sheet <name>", "only this sheet of a workbook")
    .addOption(new Option("--date-order <order>", "how to read 01/02/2024").choices(["dmy", "mdy", "ymd"]))
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","]))
    .optionsGroup("Options:");
}

export function withEngineFlags(command: Command): Command {
  command
    .option("--table <NAME=FILE>", "a table that programs can use; may be repeated", collect)
    .option("--places <file>", "your own places, as CSV, GeoJSON, KML or GPX; may be repeated", collect)
    .option("--area <NAME or W,S,E,N>", "the service area, in which names are sought first")
    .option("--steps <module>", "a TypeScript or JavaScript file that exports steps; may be repeated", collect)
    .option("--mcp <NAME=COMMAND or URL>", "an MCP server whose tools become steps; may be repeated", collect)
    .option("--endpoint <NAME=URL>", "a JSON endpoint for HTTP_JSON, with {arguments}; may be repeated", collect)
    .option("--allow-writes", "lets a model call the steps that change something outside")
    .option("--config <file>", "a file that exports the engine's options; stepline.config.ts by default")
    .option("--no-config", "ignores stepline.config.ts")
    .option("--store <file or URL>", "where saved programs and examples are kept; store.db in STEPLINE_HOME by default")
    .option("--region <folder>", "a city's places, streets and timetables, made by `stepline region build`")
    .option("--contact <email or URL>", "turns on the keyless public services, which ask for one")
    .option("--timeout <seconds>", "the deadline of each run", wholeNumber(1, 86_400));
  command
    .optionsGroup("Sources:")
    .option("--source <NAME=URL>", "a database, a Google sheet or a connector's module; may be repeated", collect)
    .option("--source-tables <NAME=A,B>", "the only tables of a source that may be read", collect)
    .option("--source-rows <number>", "the most rows that a source may return", wholeNumber(1, 10_000_000))
    .option("--no-samples", "shows the model none of a source's values")
    .option("--query-timeout <seconds>", "the time for one SQL query", wholeNumber(1, 86_400));
  return withReadingFlags(command);
}

/** Where and when the user is. */
export function withUserFlags(command: Command): Command {
  return withEngineFlags(command)
    .option("--near <LAT,LNG>", "where you are", coordinates)
    .option("--language <tag>", "the answer's language; by default the question's")
    .option("--timezone <name>", "such as Asia/Tokyo; by default this machine's")
    .option("--now <time>", "the present, as an ISO time with an offset");
}

export function withHistoryFlags(command: Command): Command {
  return withUserFlags(command).option("--history <file>", "keeps the conversation in this file, for follow-ups");
}

export function withRunFlags(command: Command): Command {
  return withHistoryFlags(command)
    .option("--export <file>", "writes the result as .csv, .xlsx, .json, .geojson, .kml, .gpx, .ics or .svg")
    .option("--trace", "prints every line's value")
    .option("--json", "prints the whole Result as JSON");
}

export function withPlanningFlags(command: Command): Command {
  return command
    .addOption(new Option("--strategy <name>", "the planner; auto by default").choices(STRATEGIES))
    .addOption(new Option("--scheduler <name>", "orders the agents; finite-state by default").choices(SCHEDULERS))
    .option("--max-rounds <number>", "the most turns that the agents may take", wholeNumber(1, MOST_ROUNDS));
}

export function withQuestionFlags(command: Command): Command {
  return withPlanningFlags(command)
    .addOption(new Option("--answer-form <form>", "answer in this form, not with rows").choices(ANSWER_FORMS))
    .option("--namespace <name>", "also shows the model this namespace's examples")
    .option("--instructions <text>", "guidance for the model");
}

function valuesOf(flags: Flags, fields: object): object {
  const isOption = (name: string): boolean => name in fields && !NOT_PASSED_ON.some((each) => each === name);
  return Object.fromEntries(Object.entries(flags).filter(([name]) => isOption(name)));
}

export const readOptionsOf = (flags: Flags): ReadOptions => valuesOf(flags, readOptionsSchema.shape);
export const runOptionsOf = (flags: Flags): RunOptions => ({ ...valuesOf(flags, runFields), location: flags.near });
export const planningOptionsOf = (flags: Flags): AskOptions => valuesOf(flags, planningFields);

/** `--table shops.csv`, with no name, gives `SHOPS`. */
export function tablesOf(flags: Flags): Record<string, TableInput> {
  const tables = new Map<string, TableInput>();
  for (const flag of flags.table ?? []) {
    const [, given, path = flag] = /^([^=/\\]+)=(.*)$/s.exec(flag) ?? [];
    const name = given ?? (handleOf(basename(path, extname(path))).toUpperCase() || "T");
    if (tables.has(name))
      throw new OptionsError(`Two tables are named ${name}. Name each one, as in --table NAME=FILE.`);
    tables.set(name, { path, ...readOptionsOf(flags) });
  }
  return Object.fromEntries(tables);
}
