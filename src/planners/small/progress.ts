import { printInvocation } from "../../parser/print.ts";
import type { Pattern } from "../../prompts/grammar-notation.ts";
import type { FinishedLine } from "../../runtime/executing/outcome.ts";
import { isMappable } from "../../runtime/results/geojson.ts";
import { Table } from "../../runtime/values/table.ts";
import type { Value } from "../../runtime/values/value.ts";
import { datesOf, figuresOf, keysOf } from "./columns.ts";
import { type Filter, filtersOf } from "./conditions.ts";
import { type Job, jobOf, measuredRows, takesQuery } from "./jobs.ts";
import { labelOf } from "./mentions.ts";
import { groupsOf, mentioned, unbounded } from "./named-columns.ts";
import { isUnderstood, type Reading } from "./reading.ts";

/** A variable that the next line may work on. */
export interface Input {
  readonly name: string;
  readonly value: Value;
}

/** The jobs open to the next line. While one is `due`, the program may not end. */
export interface Open {
  readonly due?: Job;
  readonly jobs: readonly Job[];
}

/** How far a program has got with what its question asks. */
export class Progress {
  readonly reading: Reading;
  readonly lines: readonly FinishedLine[];
  /** The caller's tables that no line has used. */
  readonly unused: ReadonlyMap<string, Table>;
  /** The line that the next must use, so that none leads nowhere. */
  readonly current: Input | undefined;
  /** The line that found the place which rows are to be compared with. */
  readonly anchor: string | undefined;
  /** The columns of the caller's tables, as opposed to those that steps add. */
  readonly ownColumns: ReadonlySet<string>;
  /** The columns that hold their rows' names. */
  readonly labels: readonly string[];
  readonly #hasData: boolean;
  readonly #done: ReadonlySet<Job | undefined>;
  readonly #filters: readonly Filter[];

  constructor(reading: Reading, tables: ReadonlyMap<string, Table>, lines: readonly FinishedLine[]) {
    this.reading = reading;
    this.lines = lines;
    this.#hasData = tables.size > 0;
    this.labels = [...tables.values()].flatMap((table) => labelOf(table) ?? []);
    this.ownColumns = new Set([...tables.values()].flatMap(({ handles }) => handles));
    const used = lines.flatMap(({ line }) => line.uses);
    this.unused = new Map([...tables].filter(([name]) => !used.includes(name)));
    this.anchor = this.reference === undefined ? undefined : lines[0]?.line.call.variable;
    const own = lines.slice(this.anchor ? 1 : 0);
    const last = own.at(-1);
    this.current = last && { name: last.line.call.variable, value: last.outcome.value };
    this.#done = new Set(own.map(({ line }) => jobOf(line.signature)));
    // The 1 of `limit=1` is not the question's.
    const written = own
      .filter(({ line }) => jobOf(line.signature) !== "rank")
      .map(({ line }) => printInvocation(line.call));
    this.#filters = filtersOf(reading, [...tables.values()]).filter((filter) => !filter.isMet(written.join("\n")));
  }

  /** The place in "north of Lyon". */
  get reference(): string | undefined {
    const { bounds, places } = this.reading;
    const bound = bounds.find(({ value }) => value === "place");
    return bound && places.find(({ start }) => start >= bound.at)?.value;
  }

  has(job: Job): boolean {
    return this.#done.has(job);
  }

  /** For each filter that is left and fits the table, the ways to write it. */
  testsOn(table: Table): Pattern[][] {
    return this.#filters.map((filter) => filter.testsOn(table, this.anchor)).filter((tests) => tests.length > 0);
  }

  /** Whether the question said something of the rows that no line took up. */
  get hasLooseEnds(): boolean {
    const { ranking, aggregate } = this.reading;
    const value = this.current?.value;
    const isLeftOut = (ranking && !this.has("rank") && !this.has("aggregate")) || (aggregate && !this.has("aggregate"));
    return (
      (this.#filters.length > 0 || Boolean(isLeftOut && value instanceof Table && value.rowCount > 1)) &&
      this.lines.every(({ line }) => jobOf(line.signature) ?? measuredRows(line.signature))
    );
  }

  /** Whether rows are ranked and then totalled, as in "the sum of the top three". */
  get ranksFirst(): boolean {
    const { ranking, aggregate, groups, isJapanese } = this.reading;
    if (!ranking || !aggregate || groups) return false;
    const isAfter = isJapanese ? aggregate.at > ranking.at : aggregate.at < ranking.at;
    return ranking.axis !== undefined || ((ranking.limit ?? 1) > 1 && isAfter);
  }

  /** Jobs come in an order in which none drops a row or a column that a later one needs. */
  openFor(value: Value | undefined): Open {
    const { measures, ranking, maps, kinds, listed, places } = this.reading;
    if (this.reference !== undefined && !this.anchor) return { due: "locate", jobs: ["locate"] };
    if (value === undefined) {
      const named = listed.length + places.length;
      const job = measures && named > (ranking ? 1 : 0) ? "measure" : "locate";
      // "Cafes near Lyon" is a search, and Lyon is not what it asks for.
      const isSure = (named > 0 || maps) && (kinds.length === 0 || listed.length > 0);
      return { due: isSure ? job : undefined, jobs: [job] };
    }
    if (!(value instanceof Table) || this.lines.some(({ line }) => takesQuery(line.signature))) return { jobs: [] };
    const open = this.#openOn(value);
    const others = [...this.unused].filter(([, other]) => other !== value && keysOf(value, other).length > 0);
    if (others.length === 0 || this.has("join") || open.due === "filter") return open;
    if (others.some(([name, other]) => this.#isNeeded(name, other, value))) return { due: "join", jobs: ["join"] };
    // Rows that are known only by a code get their names.
    const isNameless = !open.due && this.has("filter") && labelOf(value) === undefined;
    if (isNameless && others.some(([, other]) => labelOf(other))) return { due: "join", jobs: ["join"] };
    // A needless join would repeat the rows of a plain total.
    const isTotal = open.due === "aggregate" && !this.reading.ranking && !this.reading.groups;
    return isTotal ? open : { ...open, jobs: [...open.jobs, "join"] };
  }

  /** Whether a table has something that the question speaks of and the one at hand lacks. */
  #isNeeded(name: string, other: Table, table: Table): boolean {
    const { reading } = this;
    const keys = keysOf(table, other).flatMap((key) => key.split("="));
    const extra = other.handles.filter((handle) => !table.handles.includes(handle) && !keys.includes(handle));
    const lacks = (of: (table: Table) => string[]): boolean => of(table).length === 0 && of(other).length > 0;
    const placesOf = ({ handles }: Table): string[] =>
      handles.filter((handle) => reading.placeColumns.includes(handle));
    return (
      this.testsOn(other).length > 0 ||
      mentioned(extra, reading).length > 0 ||
      (reading.counts &&
        reading.tables.includes(name) &&
        other.rowCount > table.rowCount &&
        labelOf(other) === undefined) ||
      (reading.ranking !== undefined &&
        (reading.tables.includes(name) || this.has("rank")) &&
        extra.includes(labelOf(other) ?? "")) ||
      (Boolean(reading.aggregate || (reading.ranking && !reading.ranking.axis)) && lacks(figuresOf)) ||
      ((reading.maps || this.#needsPoints) && lacks(placesOf))
    );
  }

  get #needsPoints(): boolean {
    const { ranking, bounds, measures } = this.reading;
    return measures || ranking?.axis !== undefined || bounds.some(({ axis }) => axis);
  }

  #openOn(table: Table): Open {
    const { reading } = this;
    const { ranking, aggregate, counts, groups, maps, measures, bounds } = reading;
    const unless = (job: Job, isWanted: boolean): Job[] => (isWanted && !this.has(job) ? [job] : []);
    const due = (job: Job, ...others: Job[]): Open => ({ due: job, jobs: [job, ...others] });
    const figures = figuresOf(table);
    const named = unbounded(figures, reading);
    const canLocate =
      !isMappable(table) &&
      !this.has("locate") &&
      table.handles.some((handle) => reading.placeColumns.includes(handle) || (!this.#hasData && handle === "name"));
    const derive = unless(
      "derive",
      this.#hasData &&
        figures.length > 1 &&
        (reading.derives || named.length > 1) &&
        !this.has("aggregate") &&
        !this.has("rank"),
    );
    const canGroup = groupsOf(table, reading).length > 0 && !this.has("aggregate");

    // A bound may be on each group's total, and not on the rows.
    if (this.testsOn(table).length > 0)
      return due("filter", ...unless("aggregate", canGroup && groups && bounds.length > 0));
    if (table.rowCount === 0) return counts ? due("count") : { jobs: [] };
    if (this.#needsPoints && canLocate) return due("locate");
    if (
      measures &&
      isMappable(table) &&
      !table.handles.includes("distance_m") &&
      !this.has("measure") &&
      !this.has("aggregate")
    )
      return due("measure");

    const canRank = ranking?.axis ? table.handles.includes(ranking.axis) : this.#hasData;
    const ranks = ranking !== undefined && canRank && !this.has("rank") && table.rowCount > 1;
    if (!this.has("aggregate") && !(ranks && this.ranksFirst)) {
      if (aggregate && figures.length > 0 && (canGroup || !ranks)) return due("aggregate", ...derive);
      const isSorted = figures.length + datesOf(table).length > 0;
      if (canGroup && ((counts && (groups || (ranks && named.length === 0))) || (ranks && !ranking.axis && !isSorted)))
        return due("aggregate");
    }
    if (ranks) {
      const isKeyNamed = mentioned(groupsOf(table, reading), reading).length > 0;
      const mayGroup = canGroup && !ranking.axis && !this.has("derive") && (isKeyNamed || labelOf(table) === undefined);
      // A join repeats each driver once for each ride, so the top driver is not in the top row.
      if (mayGroup && isKeyNamed && this.has("join") && named.length === 0) return due("aggregate");
      return due("rank", ...unless("aggregate", mayGroup), ...(ranking.axis ? [] : derive));
    }
    if (ranking?.position && this.has("rank") && table.rowCount > 1) return due("filter");
    const isCounted = counts && !this.has("aggregate") && !ranking;
    // "How many beds" asks for a cell or a sum, and "how many with over 20 beds" for a count.
    if (isCounted && named.length === 0 && (this.#hasData || this.has("filter"))) return due("count");
    if (isCounted && named.length > 0 && table.rowCount > 1) return due("aggregate");
    if (maps && canLocate) return due("locate");
    const guessed: Job[] = isUnderstood(reading) ? [] : ["rank", "aggregate", "count", "derive", "locate", "pick"];
    return {
      jobs: [
        ...guessed.filter(
          (job) =>
            !this.has(job) &&
            !this.has("pick") &&
            (job === "locate" ? canLocate : job === "pick" || table.rowCount > 1),
        ),
        ...unless("count", isCounted && named.length === 0),
        ...unless("aggregate", this.#hasData && groups && canGroup),
      ],
    };
  }
}
