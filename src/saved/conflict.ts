import { z } from "zod";
import { ConflictError } from "../runtime/errors.ts";
import type { StoredExample } from "../runtime/steps/step.ts";
import { type SavedProgram, versionSchema } from "./definition.ts";

/** What a change to a program was based on. If that no longer holds, it is refused with a `ConflictError`. */
export interface ProgramBase {
  /** The `latestVersion` that the caller saw, or 0 for a name that was free. */
  readonly baseVersion?: number;
  /** The `publishedVersion` that the caller saw. */
  readonly basePublished?: number | null;
}

export interface ExampleBase {
  /** The program that the caller saw under this id, or `null` for none. Another one there is a `ConflictError`. */
  readonly baseProgram?: string | null;
}

export interface OnConflict {
  /** What to do when something else is stored under the same name or id. What is replaced can be restored. */
  readonly onConflict?: "refuse" | "skip" | "replace";
}

export const programBaseFields = {
  baseVersion: versionSchema.or(z.literal(0)).optional(),
  basePublished: versionSchema.nullish(),
};
export const exampleBaseFields = { baseProgram: z.string().nullish() };
export const onConflictFields = { onConflict: z.enum(["refuse", "skip", "replace"]).optional() };

const MOST_NAMED = 5;

export function checkProgramBase(name: string, current: SavedProgram | undefined, base: ProgramBase): void {
  const { latestVersion = 0, publishedVersion = null } = current ?? {};
  const { baseVersion = latestVersion, basePublished = publishedVersion } = base;
  if (baseVersion === latestVersion && basePublished === publishedVersion) return;
  if (!current) throw new ConflictError(`${name} has been deleted. Nothing was changed.`);
  const live = publishedVersion === null ? "none is" : `version ${publishedVersion} is`;
  const what = baseVersion === 0 ? "already exists" : "has changed";
  throw new ConflictError(
    `${name} ${what}: its latest version is ${latestVersion}, and ${live} published. Nothing was changed.`,
  );
}

export function checkExampleBase(id: string, current: StoredExample | undefined, { baseProgram }: ExampleBase): void {
  if (baseProgram === undefined || baseProgram === (current?.program ?? null)) return;
  const what = current ? "is stored with another program" : "has been deleted";
  throw new ConflictError(`The example "${id}" ${what}. Nothing was changed.`);
}

export function refuseConflicts(names: readonly string[]): void {
  if (names.length === 0) return;
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  const listed = names.slice(0, MOST_NAMED).join(", ") + more;
  throw new ConflictError(`The store has something else under ${listed}. Nothing was changed: skip or replace those.`);
}
