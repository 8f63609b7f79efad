import { isDeepStrictEqual } from "node:util";
import type { StoredExample } from "../runtime/steps/step.ts";
import type { Query } from "../store/database.ts";
import { addDeleted } from "../store/deleted-rows.ts";
import { findExamples, putExamples } from "../store/example-rows.ts";

interface ExampleChange {
  readonly example: StoredExample;
  /** What the store has under its id, if that differs. */
  readonly replaces: StoredExample | undefined;
  readonly isStored: boolean;
}

export async function compareExamples(query: Query, examples: readonly StoredExample[]): Promise<ExampleChange[]> {
  const found = await findExamples(query, examples);
  return examples.map((example, index) => {
    const isStored = isDeepStrictEqual(found[index], JSON.parse(JSON.stringify(example)));
    return { example, isStored, replaces: isStored ? undefined : found[index] };
  });
}

export function conflictingExamples(changes: readonly ExampleChange[]): string[] {
  return changes.flatMap(({ replaces }) => (replaces ? JSON.stringify(replaces.id.slice(0, 80)) : []));
}

/** What they replace can be restored. */
export async function writeExamples(query: Query, revision: number, changes: readonly ExampleChange[]): Promise<void> {
  const replaced = changes.flatMap(({ replaces }) => (replaces ? { example: replaces } : []));
  await addDeleted(query, revision, replaced);
  await putExamples(
    query,
    revision,
    changes.map(({ example }) => example),
  );
}
