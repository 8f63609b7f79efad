import { type Command, Option } from "commander";
import { collect, wholeNumber, withEngineFlags, withRunFlags } from "./flags.ts";

const programs = () => import("./programs.ts");
const examples = () => import("./examples.ts");
const store = () => import("./store.ts");

function command(parent: Command, usage: string, description: string): Command {
  return withEngineFlags(parent.command(usage).description(description));
}

const withJson = (plain: Command): Command => plain.option("--json", "prints JSON");
const withNamespace = (plain: Command): Command =>
  plain.option("--namespace <name>", "by default, the examples that serve every namespace");
const withOnConflict = (plain: Command, fallback: string): Command =>
  plain.addOption(
    new Option("--on-conflict <action>", `when something else has the name; ${fallback} by default`).choices([
      "refuse",
      "skip",
      "replace",
    ]),
  );

function addPrograms(group: Command): void {
  withJson(command(group, "list", "list the saved programs")).action(async (flags) => (await programs()).list(flags));
  withJson(command(group, "save <name> <file>", "save a new version; - reads standard input"))
    .option("--param <NAME:TYPE[=DEFAULT]>", "text, number, boolean, list, place or table; may be repeated", collect)
    .option("--trigger <JSON>", "when to suggest it: {hours, near, movedM, ahead}; may be repeated", collect)
    .option("--summary <text>", "one line that tells the model what it does")
    .option("--publish", "publishes this version; by default only the first is")
    .option("--no-publish", "does not publish it, even if it is the first")
    .option(
      "--base-version <number>",
      "refuses if the latest version is another; 0 for a new name",
      wholeNumber(0, 2 ** 31 - 1),
    )
    .action(async (name, file, flags) => (await programs()).save(name, file, flags));
  withRunFlags(
    group.command("run <name[@version]> [argument=value...]").description("run one, with no planning"),
  ).action(async (name, given, flags) => (await programs()).run(name, given, flags));
  withJson(command(group, "show <name[@version]>", "print one")).action(async (name, flags) =>
    (await programs()).show(name, flags),
  );
  withJson(command(group, "versions <name>", "list its versions")).action(async (name, flags) =>
    (await programs()).versions(name, flags),
  );
  command(group, "publish <name[@version]>", "publish a version, by default the latest").action(async (name, flags) =>
    (await programs()).publish(name, flags),
  );
  command(group, "unpublish <name>", "withdraw it, and keep its versions").action(async (name, flags) =>
    (await programs()).unpublish(name, flags),
  );
  command(group, "delete <name>", "delete it with all its versions").action(async (name, flags) =>
    (await programs()).remove(name, flags),
  );
}

function addExamples(group: Command): void {
  const scoped = (usage: string, description: string): Command => withNamespace(command(group, usage, description));
  withJson(scoped("list", "list the stored examples")).action(async (flags) => (await examples()).list(flags));
  withJson(scoped("search <question...>", "find the nearest examples"))
    .option("--limit <number>", "how many; 5 by default", wholeNumber(1, 1_000))
    .action(async (words, flags) => (await examples()).search(words.join(" "), flags));
  scoped("upsert <question> <file>", "store a question with its program; - reads standard input")
    .option("--id <id>", "by default, the question")
    .action(async (question, file, flags) => (await examples()).upsert(question, file, flags));
  scoped("keep <question> <file>", "store a good run, from the Result that --json printed").action(
    async (question, file, flags) => (await examples()).keep(question, file, flags),
  );
  scoped("delete <id>", "delete one; its id is its question unless it was given another").action(async (id, flags) =>
    (await examples()).remove(id, flags),
  );
  withOnConflict(scoped("import <file>", "store every example of a Question: / Program: text"), "replace").action(
    async (file, flags) => (await examples()).importText(file, flags),
  );
  scoped("export", "print them as such a text").action(async (flags) => (await examples()).exportText(flags));
}

function addStore(group: Command): void {
  command(group, "export [file]", "write every program, version and example as JSON").action(async (file, flags) =>
    (await store()).exportAll(file, flags),
  );
  withOnConflict(
    command(group, "import <file>", "take in all of such a file; - reads standard input"),
    "refuse",
  ).action(async (file, flags) => (await store()).importAll(file, flags));
  withJson(command(group, "deleted", "list what was deleted or replaced in the last 30 days")).action(async (flags) =>
    (await store()).deleted(flags),
  );
  withOnConflict(
    withNamespace(command(group, "restore <name-or-id>", "bring back a program or an example")),
    "refuse",
  ).action(async (target, flags) => (await store()).restore(target, flags));
  command(group, "purge <id>", "erase a deleted item for good").action(async (id, flags) =>
    (await store()).purge(id, flags),
  );
}

export function addSavedCommands(root: Command): void {
  addPrograms(root.command("programs").description("save, publish and run programs"));
  addExamples(root.command("examples").description("manage the examples that the model is shown"));
  addStore(root.command("store").description("move a whole store, and restore what was deleted"));
  withJson(withNamespace(command(root, "mine", "propose programs to save, from lines that recur among the examples")))
    .option("--min-count <number>", "in how many examples; 3 by default", wholeNumber(2, 1_000_000))
    .action(async (flags) => (await examples()).mine(flags));
}
