import type { CallContext } from "./steps/context.ts";
import type { LatLng } from "./values/place.ts";
import type { Cell } from "./values/table.ts";

export interface SourceColumn {
  /** As a query writes it, in quotes where it needs them. */
  readonly name: string;
  /** In the source's own words. */
  readonly type: string;
  readonly comment?: string;
  readonly isKey?: boolean;
  /** Where a foreign key leads, by the names that a query writes. */
  readonly references?: { readonly table: string; readonly column: string };
}

export interface SourceTable {
  /** As a query writes it, qualified and quoted where it has to be. */
  readonly name: string;
  readonly comment?: string;
  readonly columns: readonly SourceColumn[];
}

export type SourceCall = Pick<CallContext, "signal" | "timezone" | "now" | "limits" | "warn">;

/** What a planner may know of a source. */
export interface SourceCatalogue {
  readonly name: string;
  /** The SQL that it speaks, such as `PostgreSQL`. */
  readonly dialect: string;
  /** Whether the operator lets its values be shown to a model unasked. */
  readonly showsSamples: boolean;
  /** The tables that are allowed. The same array comes back until the description is read again. */
  tables(call: SourceCall): Promise<readonly SourceTable[]>;
  /** Distinct values from a table's first rows, by column. There are none when samples are off or cannot be read. */
  samples(table: SourceTable, call: SourceCall): Promise<ReadonlyMap<string, readonly Cell[]>>;
}

/** What a planner may know of the caller's own places. */
export interface PlacesSummary {
  readonly count: number;
  /** Some of the places, from south to north. */
  readonly samples: readonly (LatLng & { readonly name: string })[];
  /** Commonest first. */
  readonly kinds: readonly string[];
  /** The columns that a found place has, commonest first, each with one of its cells. */
  readonly columns: readonly { readonly name: string; readonly example: Cell; readonly blankShare: number }[];
}
