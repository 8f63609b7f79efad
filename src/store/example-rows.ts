import type { StoredExample } from "../runtime/steps/step.ts";
import type { Query } from "./database.ts";

type Identity = Pick<StoredExample, "id" | "namespace">;

export interface ExampleChange {
  readonly digest: string;
  readonly revision: number;
  /** Missing when it was deleted. */
  readonly example?: StoredExample;
}

const ROWS_A_STATEMENT = 200;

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
  const rows = digests.map((digest, index) => [digest, JSON.stringify(examples[index]), revision]);
  for (let start = 0; start < rows.length; start += ROWS_A_STATEMENT) {
    const batch = rows.slice(start, start + ROWS_A_STATEMENT);
    await query(
      `INSERT INTO stepline_examples (digest, body, revision) VALUES ${batch.map(() => "(?, ?, ?)").join(", ")}
       ON CONFLICT (digest) DO UPDATE SET body = excluded.body, revision = excluded.revision`,
      batch.flat(),
    );
  }
}

export async function hasExample(query: Query, example: Identity): Promise<boolean> {
  const sql = "SELECT 1 FROM stepline_examples WHERE digest = ? AND body IS NOT NULL";
  return (await query(sql, await digestsOf([example]))).length > 0;
}

export async function removeExample(query: Query, revision: number, example: Identity): Promise<boolean> {
  if (!(await hasExample(query, example))) return false;
  const sql = "UPDATE stepline_examples SET body = NULL, revision = ? WHERE digest = ?";
  await query(sql, [revision, ...(await digestsOf([example]))]);
  return true;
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
