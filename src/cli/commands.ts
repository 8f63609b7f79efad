import { Command } from "commander";
import { VERSION } from "../runtime/version.ts";
import {
  collect,
  type Flags,
  wholeNumber,
  withEngineFlags,
  withHistoryFlags,
  withPlanningFlags,
  withQuestionFlags,
  withReadingFlags,
  withRunFlags,
  withUserFlags,
} from "./flags.ts";
import { addSavedCommands } from "./saved-commands.ts";
import { withServerFlags } from "./serve-flags.ts";

/** Each command's code is loaded when it is called, so that none pays for another's imports. */
export function createCommands(): Command {
  const root = new Command("stepline")
    .description("Answers questions about places and tables with a short program that you can read and rerun.")
    .version(VERSION)
    .exitOverride();
  const command = (usage: string, description: string): Command => root.command(usage).description(description);

  withQuestionFlags(withRunFlags(command("ask <question...>", "have the model write a program, and run it"))).action(
    async (words: string[], flags: Flags) => (await import("./answer.ts")).ask(words.join(" "), flags),
  );
  withRunFlags(command("run <file>", "check a program and run it; - reads standard input")).action(
    async (file: string, flags: Flags) => (await import("./answer.ts")).run(file, flags),
  );
  withEngineFlags(command("check <file>", "find a program's faults without running it"))
    .option("--json", "prints the diagnostics as JSON")
    .action(async (file: string, flags: Flags) => (await import("./check.ts")).check(file, flags));
  withServerFlags(withEngineFlags(command("serve", "serve the app, and answer over HTTP")))
    .option("--sample", "adds sample places, shops and streets, and suggests questions about them")
    .option("--port <number>", "0 picks a free one", wholeNumber(0, 65_535), 8787)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .action(async (flags) => (await import("./serve.ts")).serve(flags));
  withQuestionFlags(withUserFlags(command("mcp", "serve ask, run and the saved programs as MCP tools"))).action(
    async (flags: Flags) => (await import("./mcp.ts")).mcp(flags),
  );
  withUserFlags(command("suggest", "run the saved programs whose triggers are due"))
    .option("--state <file>", "remembers what has fired, so that each suggestion comes once")
    .option("--json", "prints the reply as JSON")
    .action(async (flags) => (await import("./suggest.ts")).suggest(flags));
  withEngineFlags(command("steps [name]", "list the steps, or explain one"))
    .option("--json", "prints them as JSON")
    .action(async (name: string | undefined, flags: Flags) => (await import("./steps.ts")).steps(name, flags));
  command("new", "scaffold a file")
    .command("step <name>")
    .description("write a working step and its test into this folder")
    .action(async (name: string) => (await import("./new-step.ts")).newStep(name));
  withQuestionFlags(
    withHistoryFlags(command("explain <question...>", "show the examples and the prompt for a question")),
  )
    .option("--json", "prints them as JSON, with the grammar")
    .action(async (words: string[], flags: Flags) => (await import("./explain.ts")).explain(words.join(" "), flags));
  withReadingFlags(command("describe <file>", "show how a table file is read"))
    .option("--json", "prints the report as JSON")
    .action(async (file: string, flags: Flags) => (await import("./describe.ts")).describe(file, flags));
  withPlanningFlags(withEngineFlags(command("eval <file>", "measure accuracy on a JSON Lines set of questions")))
    .option("--journal <file>", "records each answer, so that a stopped run resumes")
    .option("--limit <number>", "only the first cases", wholeNumber(1, 10_000_000))
    .option("--concurrency <number>", "how many cases are asked at once; 1 by default", wholeNumber(1, 256))
    .option("--json", "prints the summary as JSON")
    .action(async (file: string, flags) => (await import("./eval.ts")).evaluateSet(file, flags));
  command("judge <journal> [other]", "have a model judge the conversations of an eval journal, or compare two blind")
    .option("--rubric <file>", "what makes an answer acceptable, in your own words")
    .option("--seed <number>", "decides which side is shown first; 1 by default", wholeNumber(0, 1_000_000_000))
    .option("--verdicts <file>", "records each verdict, so that a stopped run resumes")
    .option("--concurrency <number>", "how many conversations are judged at once; 1 by default", wholeNumber(1, 256))
    .option("--config <file>", "a file that exports the engine's options; stepline.config.ts by default")
    .option("--no-config", "ignores stepline.config.ts")
    .option("--json", "prints the figures and every verdict as JSON")
    .action(async (file: string, other: string | undefined, flags) =>
      (await import("./judge.ts")).judge(file, other, flags),
    );
  withEngineFlags(command("doctor", "show what is set up, whether it answers, and what to do"))
    .option("--json", "prints the findings as JSON")
    .action(async (flags: Flags) => (await import("./doctor.ts")).doctor(flags));
  command("region", "keep a city on this machine")
    .command("build <folder>")
    .description("build a region for --region from an OpenStreetMap extract, GTFS feeds or both")
    .option("--osm <file>", "an .osm.pbf extract: places, addresses, streets and the map")
    .option("--gtfs <zip>", "a timetable; may be repeated", collect)
    .action(async (folder: string, flags) => (await import("./region.ts")).build(folder, flags));
  addSavedCommands(root);
  return root;
}
