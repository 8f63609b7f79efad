import { OptionsError } from "../runtime/errors.ts";
import type { OnConflict } from "../saved/conflict.ts";
import type { DeletedItem, ImportReport, StoreContents } from "../saved/contents.ts";
import { readText, replaceFile } from "./files.ts";
import type { Flags } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { print, printError, printJson } from "./terminal.ts";

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function report(verb: string, { programs, examples, skipped, warnings }: ImportReport): void {
  const left = skipped > 0 ? ` Skipped ${skipped}.` : "";
  print(`${verb} ${counted(programs, "program")} and ${counted(examples, "example")}.${left}`);
  for (const warning of warnings) printError(warning);
}

export const exportAll = (file: string | undefined, flags: Flags): Promise<void> =>
  withEngine(flags, async ({ store }) => {
    const contents = await store.export();
    if (file === undefined) printJson(contents);
    else await replaceFile(file, `${JSON.stringify(contents, null, 2)}\n`);
  });

export async function importAll(file: string, flags: Flags & OnConflict): Promise<void> {
  const text = await readText(file);
  if (text.includes("\ufffd")) throw new OptionsError(`${file} is not UTF-8 text. Nothing was imported.`);
  let contents: StoreContents;
  try {
    contents = JSON.parse(text);
  } catch {
    throw new OptionsError(`${file} is not JSON. Make one with: stepline store export`);
  }
  await withEngine(flags, async ({ store }) =>
    report("Imported", await store.import(contents, { onConflict: flags.onConflict })),
  );
}

function itemText({ id, deletedAt, program, example }: DeletedItem): string {
  const place = example?.namespace === undefined ? "" : ` in ${example.namespace}`;
  return `${id}  ${deletedAt}  ${program ? `program ${program.name}` : `example${place}: ${example?.question}`}`;
}

export const deleted = (flags: Flags): Promise<void> =>
  withEngine(flags, async ({ store }) => {
    const items = await store.deleted();
    if (flags.json) printJson({ items });
    else print(items.map(itemText).join("\n") || "Nothing was deleted in the last 30 days.");
  });

export const restore = (target: string, flags: Flags & OnConflict): Promise<void> =>
  withEngine(flags, async ({ store }) => {
    const named = (await store.deleted()).find(
      ({ program, example }) =>
        program?.name === target.toUpperCase().replaceAll("-", "_") ||
        (example?.id === target && example.namespace === flags.namespace),
    );
    report("Restored", await store.restore(named?.id ?? target, { onConflict: flags.onConflict }));
  });

export const purge = (id: string, flags: Flags): Promise<void> =>
  withEngine(flags, async ({ store }) => {
    if (!(await store.purge(id))) throw new OptionsError("No deleted program or example has that id.");
    print("Erased.");
  });
