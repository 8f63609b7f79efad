import type { Query } from "./database.ts";

export interface VersionRow {
  readonly name: string;
  readonly version: number;
  readonly saved_at: string;
  /** The definition, as JSON. */
  readonly body: string;
  readonly latest: number;
  readonly published: number | null;
}

const VERSIONS = `SELECT v.name, v.version, v.saved_at, v.body, p.latest, p.published
  FROM stepline_programs p JOIN stepline_versions v ON v.name = p.name`;

/** For each program its published version, or else its latest. */
export function currentVersions(query: Query): Promise<VersionRow[]> {
  return query(`${VERSIONS} WHERE v.version = COALESCE(p.published, p.latest)`);
}

export function everyVersion(query: Query): Promise<VersionRow[]> {
  return query(VERSIONS);
}

/** Newest first. */
export function allVersions(query: Query, name: string): Promise<VersionRow[]> {
  return query(`${VERSIONS} WHERE p.name = ? ORDER BY v.version DESC`, [name]);
}

/** By default, the current one. */
export async function oneVersion(query: Query, name: string, version?: number): Promise<VersionRow | undefined> {
  const sql = `${VERSIONS} WHERE p.name = ? AND v.version = COALESCE(?, p.published, p.latest)`;
  return (await query<VersionRow>(sql, [name, version ?? null]))[0];
}

export async function addVersion(query: Query, row: VersionRow): Promise<void> {
  const { name, version, saved_at, body, published } = row;
  const values = [name, version, saved_at, body];
  await query("INSERT INTO stepline_versions (name, version, saved_at, body) VALUES (?, ?, ?, ?)", values);
  await query(
    `INSERT INTO stepline_programs (name, latest) VALUES (?, ?)
     ON CONFLICT (name) DO UPDATE SET latest = excluded.latest`,
    [name, version],
  );
  if (published === version) await setPublished(query, name, version);
}

export async function setPublished(query: Query, name: string, version: number | null): Promise<void> {
  await query("UPDATE stepline_programs SET published = ? WHERE name = ?", [version, name]);
  await query("UPDATE stepline_store SET programs_revision = revision");
}

export async function removeProgram(query: Query, name: string): Promise<void> {
  await setPublished(query, name, null);
  await query("DELETE FROM stepline_versions WHERE name = ?", [name]);
  await query("DELETE FROM stepline_programs WHERE name = ?", [name]);
}
