import { OptionsError } from "../runtime/errors.ts";
import type { Json } from "../runtime/values/table.ts";
import { PARAMETER_TYPES, type ProgramParameter, type SavedProgram } from "../saved/definition.ts";
import type { Trigger } from "../saved/triggers.ts";
import { answer } from "./answer.ts";
import { readText } from "./files.ts";
import type { Flags } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { counted } from "./store.ts";
import { print, printError, printJson } from "./terminal.ts";

interface SaveFlags extends Flags {
  readonly trigger?: readonly string[];
  readonly param?: readonly string[];
  readonly summary?: string;
  readonly publish?: boolean;
  readonly baseVersion?: number;
}

/** `NAME` or `NAME@2`. */
function reference(text: string): [name: string, version: number | undefined] {
  const [, name = text, version] = /^(.*)@(\d+)$/s.exec(text) ?? [];
  return [name, version === undefined ? undefined : Number(version)];
}

/** A list is written as JSON, or with commas. The engine reads every other type from text. */
function argumentOf(text: string, type: ProgramParameter["type"] | undefined): Json {
  if (type === "table") throw new OptionsError("Give a table as --table NAME=FILE.");
  if (type !== "list") return text;
  if (!text.trimStart().startsWith("[")) return text.split(",").map((item) => item.trim());
  try {
    return JSON.parse(text);
  } catch {
    throw new OptionsError(`${text} is not a JSON list.`);
  }
}

function parameterOf(flag: string): ProgramParameter {
  const [, name, written, fallback] = /^([^:=]+):([^=]+)(?:=(.*))?$/s.exec(flag) ?? [];
  const choices = written?.includes("|") ? written.split("|") : undefined;
  const type = choices ? "text" : PARAMETER_TYPES.find((known) => known === written);
  if (!name || !type) {
    throw new OptionsError(`--param ${flag}: write NAME:TYPE, where TYPE is ${PARAMETER_TYPES.join(", ")} or a|b|c.`);
  }
  return { name, type, choices, default: fallback && (fallback === "None" ? null : argumentOf(fallback, type)) };
}

function triggerOf(flag: string): Trigger {
  try {
    return JSON.parse(flag);
  } catch {
    throw new OptionsError(`--trigger ${flag}: write JSON, as in '{"hours": "11:30-13:30"}'.`);
  }
}

/** As `--param` takes it. */
export function parameterText({ name, type, choices, default: fallback }: ProgramParameter): string {
  const shown = typeof fallback === "string" ? fallback : fallback === null ? "None" : JSON.stringify(fallback);
  return `${name}:${choices?.join("|") ?? type}${fallback === undefined ? "" : `=${shown}`}`;
}

function heading({ name, version, parameters, publishedVersion, summary }: SavedProgram): string {
  const state = version === publishedVersion ? "published" : "not published";
  return `${name}@${version}(${parameters.map(parameterText).join(", ")}), ${state}${summary && `: ${summary}`}`;
}

function report(flags: Flags, json: object, text: string): void {
  if (flags.json) printJson(json);
  else print(text);
}

export async function save(name: string, file: string, flags: SaveFlags): Promise<void> {
  const parameters = flags.param?.map(parameterOf);
  const triggers = flags.trigger?.map(triggerOf);
  const program = await readText(file);
  await withEngine(flags, async ({ programs }) => {
    const { summary, publish, baseVersion } = flags;
    const saved = await programs.save(name, { program, parameters, triggers, summary, publish, baseVersion });
    report(flags, saved, `Saved ${heading(saved)}`);
  });
}

export function run(target: string, words: readonly string[], flags: Flags): Promise<void> {
  const [name, version] = reference(target);
  return answer(flags, {
    question: "",
    source: target,
    waiting: "running",
    async start({ programs }, options) {
      const { parameters } = await programs.get(name, version);
      const given = new Map<string, Json>();
      for (const word of words) {
        const [, key, text = ""] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
        if (!key) throw new OptionsError(`Write each argument as name=value, not as ${word}.`);
        if (given.has(key)) throw new OptionsError(`\`${key}\` is given twice.`);
        given.set(
          key,
          argumentOf(text, parameters.find((each) => each.name.toLowerCase() === key.toLowerCase())?.type),
        );
      }
      return programs.run(name, { ...options, version, arguments: Object.fromEntries(given) });
    },
  });
}

export const list = (flags: Flags): Promise<void> =>
  withEngine(flags, async (engine) => {
    const programs = await engine.programs.list();
    report(flags, { programs }, programs.map(heading).join("\n") || "There are no saved programs.");
  });

export const show = (target: string, flags: Flags): Promise<void> =>
  withEngine(flags, async ({ programs }) => {
    const saved = await programs.get(...reference(target));
    const triggers = (saved.triggers ?? []).map((trigger) => `# --trigger '${JSON.stringify(trigger)}'`);
    report(flags, saved, [`# ${heading(saved)}`, ...triggers, saved.program.trimEnd()].join("\n"));
  });

export const versions = (name: string, flags: Flags): Promise<void> =>
  withEngine(flags, async ({ programs }) => {
    const all = await programs.versions(name);
    report(flags, { versions: all }, all.map((saved) => `${saved.savedAt}  ${heading(saved)}`).join("\n"));
  });

export const publish = (target: string, flags: Flags): Promise<void> =>
  withEngine(flags, async ({ programs }) => {
    const [name, version] = reference(target);
    print(heading(await programs.publish(name, version ?? (await programs.get(name)).latestVersion)));
  });

export const unpublish = (name: string, flags: Flags): Promise<void> =>
  withEngine(flags, async ({ programs }) => print(heading(await programs.publish(name, null))));

export const remove = (name: string, flags: Flags): Promise<void> =>
  withEngine(flags, async ({ programs, examples }) => {
    if (!(await programs.delete(name))) throw new OptionsError(`There is no saved program ${name}.`);
    print(`Deleted ${name}.`);
    const callers = await examples.calling(name);
    if (callers.length === 0) return;
    printError(`${counted(callers.length, "example")} cannot be used without it, such as: ${callers[0]?.question}`);
    printError(`To undo this: stepline store restore ${name}`);
  });
