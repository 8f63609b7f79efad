import { runFields, validate } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Query } from "../store/database.ts";
import { addDeleted } from "../store/deleted-rows.ts";
import { allVersions, removeProgram, type VersionRow } from "../store/program-rows.ts";
import type { ProgramHistory } from "./contents.ts";
import type { ProgramDefinition, ProgramParameter } from "./definition.ts";
import type { Linked } from "./link.ts";
import { typed } from "./parameters.ts";
import { byName } from "./published.ts";

function withTypedDefault(parameter: ProgramParameter): ProgramParameter {
  const { name, type, default: fallback } = parameter;
  if (fallback === undefined || fallback === null) return parameter;
  if (type === "table") throw new OptionsError(`${name} is a table, whose only default is null.`);
  validate(runFields.variables, { default: fallback }, name);
  return { ...parameter, default: typed(parameter, fallback) as typeof fallback };
}

/** A version's definition as it is stored. */
export function bodyOf({ summary = "", parameters = [], ...rest }: ProgramDefinition): string {
  return JSON.stringify({ summary, parameters: parameters.map(withTypedDefault), ...rest });
}

export function historiesOf(rows: readonly VersionRow[]): ProgramHistory[] {
  const histories = new Map<string, ProgramHistory & { versions: unknown[] }>();
  for (const { name, published, body, saved_at } of rows.toSorted((a, b) => a.version - b.version)) {
    const history = histories.get(name) ?? { name, publishedVersion: published, versions: [] };
    history.versions.push({ ...JSON.parse(body), savedAt: saved_at });
    histories.set(name, history);
  }
  return [...histories.values()].sort(byName);
}

export function rowsOf({ name, publishedVersion: published, versions }: ProgramHistory): VersionRow[] {
  return versions.map(({ savedAt, ...definition }, index) => {
    return {
      name,
      version: index + 1,
      saved_at: savedAt,
      body: bodyOf(definition),
      latest: versions.length,
      published,
    };
  });
}

/** Deletes a program so that it can be restored. */
export async function discardProgram(query: Query, revision: number, name: string): Promise<void> {
  const [program] = historiesOf(await allVersions(query, name));
  await addDeleted(query, revision, [{ program }]);
  await removeProgram(query, name);
}

/** A caller may already fail to check here, if it needs a table that only the servers have. Only new faults count. */
export function refuseBrokenCallers(before: Linked, after: Linked, changed: ReadonlySet<string>): void {
  const withoutHint = (fault: string): string => fault.replace(/\. .*/s, ".");
  for (const [caller, faults] of after.faults) {
    const fresh = faults.find((fault) => !before.faults.get(caller)?.map(withoutHint).includes(withoutHint(fault)));
    if (fresh && !changed.has(caller))
      throw new OptionsError(`That would break the published program ${caller}. ${fresh}`);
  }
}
