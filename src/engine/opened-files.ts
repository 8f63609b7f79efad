import type { RunOptions, TableInput } from "../options.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import type { Registry } from "../runtime/steps/registry.ts";
import type { FileOpener } from "../runtime/steps/step.ts";
import type { CustomValue } from "../runtime/values/custom-value.ts";

/** Each is held in memory, decoded, for the whole run. */
const MAX_OPENED = 4;

export function openersIn(registry: Registry): FileOpener[] {
  return [...registry.values()].flatMap(({ step }) => step.opens ?? []);
}

/** Parts a call's files into those that a step opens, such as photos, and the tables. */
export async function openFiles(
  { tables: given = {}, signal }: RunOptions,
  registry: Registry,
): Promise<{ tables: Record<string, TableInput>; opened: Record<string, CustomValue> }> {
  const tables: [string, TableInput][] = [];
  const opened: [string, CustomValue][] = [];
  for (const [name, input] of Object.entries(given)) {
    const isOpener = ({ extensions }: FileOpener): boolean =>
      "bytes" in input && extensions.some((extension) => input.name.toLowerCase().endsWith(extension));
    const opener = openersIn(registry).find(isOpener);
    if (!opener || !("bytes" in input)) {
      tables.push([name, input]);
      continue;
    }
    signal?.throwIfAborted();
    if (opened.length === MAX_OPENED) throw new OptionsError(`At most ${MAX_OPENED} files may be other than tables.`);
    const value = await opener.open(input.bytes).catch((error: unknown) => {
      throw new OptionsError(`File ${name}: ${messageOf(error)}`);
    });
    opened.push([name, value]);
  }
  return { tables: Object.fromEntries(tables), opened: Object.fromEntries(opened) };
}
