import { z } from "zod";
import { exampleSchema } from "../prompts/examples.ts";
import type { StoredExample } from "../runtime/steps/step.ts";
import { definitionFields, type ProgramDefinition, versionSchema } from "./definition.ts";

/** A program with all its versions. */
export interface ProgramHistory {
  readonly name: string;
  readonly publishedVersion: number | null;
  /** Oldest first, so that a version's number is its position, counted from 1. */
  readonly versions: readonly (ProgramDefinition & { readonly savedAt: string })[];
}

/** A whole store, as JSON. */
export interface StoreContents {
  /** The format of this JSON, which is apart from the database's. */
  readonly steplineStore: 1;
  readonly programs: readonly ProgramHistory[];
  readonly examples: readonly StoredExample[];
}

/** A program or an example that was deleted or replaced, and can be restored. */
export interface DeletedItem {
  readonly id: string;
  /** An ISO time. */
  readonly deletedAt: string;
  readonly program?: ProgramHistory;
  readonly example?: StoredExample;
}

export interface ImportReport {
  /** How many were added or replaced. Those that the store already had are not counted. */
  readonly programs: number;
  readonly examples: number;
  /** How many were left out because the store has something else under their names. */
  readonly skipped: number;
  /** Why a program that was taken in cannot run on this engine. */
  readonly warnings: readonly string[];
}

const allDiffer = (keys: readonly string[]): boolean => new Set(keys).size === keys.length;

export const historySchema = z
  .strictObject({
    name: z.string().regex(/^[A-Z][A-Z0-9_]{0,63}$/, "must be capitals, digits and _"),
    publishedVersion: versionSchema.nullable(),
    versions: z.array(z.strictObject({ ...definitionFields, savedAt: z.iso.datetime() })).min(1),
  })
  .refine(
    ({ publishedVersion, versions }) => (publishedVersion ?? 0) <= versions.length,
    "lacks its published version",
  );

export const contentsSchema = z.strictObject({
  steplineStore: z.literal(1, "must be 1: this is no export of a store, or one from a newer Stepline"),
  programs: z.array(historySchema).refine((all) => allDiffer(all.map(({ name }) => name)), "repeats a name"),
  examples: z
    .array(exampleSchema.required({ id: true }))
    .refine((all) => allDiffer(all.map(({ namespace, id }) => JSON.stringify([namespace, id]))), "repeats an id"),
});
