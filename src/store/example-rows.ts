import type { StoredExample } from "../runtime/steps/step.ts";
import { inBatches, type Query } from "./database.ts";

type Identity = Pick<StoredExample, "id" | "namespace">;

interface ExampleChange {
  readonly digest: string;
  readonly revision: number;
  /** Missing when it was deleted. */
  readonly example?: StoredExample;
}

/** An id may be a whole question, which is too long for an index and should not outlive its example. */
async function digestsOf(examples: readonly Identity[]): Promise<string[]> {
  const { createHash } = await import("node:crypto");
  return examples.map(({ namespace, id }) =>
    createHash("sha256")
      .update(JSON.stringify([namespace ?? null, id]))
      .digest("hex"),
  );
}

/** The examples must differ in namespace or id. */
export async function putExamples(query: Query, revision: number, examples: readonly StoredExample[]): Promise<void> {
  const digests = await digestsOf(examples);
  await inBatches(
    query,
    (values) => `INSERT INTO stepline_examples (digest, body, revision) VALUES ${values}
       ON CONFLICT (digest) DO UPDATE SET body = excluded.body, revision = excluded.revision`,
    digests.map((digest, index) => [digest, JSON.stringify(examples[index]), revision]),
  );
}

/** For each, the example that is stored under its namespace and id. */
export async function findExamples(
  query: Query,
  examples: readonly Identity[],
): Promise<(StoredExample | undefined)[]> {
  const digests = await digestsOf(examples);
  const rows = await inBatches<{ digest: string; body: string }>(
    query,
    (values) => `SELECT digest, body FROM stepline_examples WHERE body IS NOT NULL AND digest IN (${values})`,
    digests.map((digest) => [digest]),
  );
  const found = new Map(rows.map(({ digest, body }) => [digest, JSON.parse(body)]));
  return digests.map((digest) => found.get(digest));
}

export async function removeExample(query: Query, revision: number, example: Identity): Promise<void> {
  const sql = "UPDATE stepline_examples SET body = NULL, revision = ? WHERE digest = ?";
  await query(sql, [revision, ...(await digestsOf([example]))]);
}

/** Oldest first. Writers take turns, so no change can later appear with a revision below the last one here. */
export async function exampleChanges(query: Query, since: number): Promise<ExampleChange[]> {
  const rows = await query<{ digest: string; body: string | null; revision: unknown }>(
    "SELECT digest, body, revision FROM stepline_examples WHERE revision > ? ORDER BY revision, digest",
    [since],
  );
  return rows.map(({ digest, body, revision }) => ({
    digest,
    revision: Number(revision),
    example: body === null ? undefined : JSON.parse(body),
  }));
}
