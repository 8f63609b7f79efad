import type { RowRecord, Table } from "../../../kit/values.ts";

export function minutesOf(seconds: number): number {
  return Math.round(seconds / 6) / 10;
}

/** The rows in memory, keyed by handle, for wording that cannot wait for storage. */
export function headRecords({ head, handles }: Table, limit?: number): RowRecord[] {
  return head.slice(0, limit).map((row) => Object.fromEntries(handles.map((handle, at) => [handle, row[at] ?? null])));
}
