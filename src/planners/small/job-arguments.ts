import { choice, optional, type Pattern, rule, sequence } from "../../prompts/grammar-notation.ts";
import type { Parameter, Signature } from "../../runtime/steps/signature.ts";
import type { Table } from "../../runtime/values/table.ts";
import { datesOf, figuresOf, firstFilled, keysOf, timesOf } from "./columns.ts";
import { conditionOf } from "./conditions.ts";
import { isOrder, type Job, jobOf, roleOf } from "./jobs.ts";
import { IDENTIFIER } from "./mentions.ts";
import { groupsOf, mentioned, unbounded } from "./named-columns.ts";
import type { Progress } from "./progress.ts";
import { isUnderstood } from "./reading.ts";

/** What an argument may be, and whether it may be left out. */
export interface Filling {
  readonly pattern: Pattern | undefined;
  readonly isNeeded?: boolean;
}

export const NOTHING: Filling = { pattern: undefined };
export const anyOf = (items: readonly Pattern[]): Pattern | undefined =>
  items.length > 0 ? choice(...items) : undefined;
export const quoted = (inner: Pattern | undefined): Pattern | undefined => inner && sequence('"', inner, '"');
export const needed = (pattern: Pattern | undefined): Filling => ({ pattern, isNeeded: true });

const LABELS = {
  sum: ["total", "合計"],
  avg: ["average", "平均"],
  max: ["highest", "最大"],
  min: ["lowest", "最小"],
} as const;

/** The arguments of a line that does a job on a table, apart from that table. */
export class JobArguments {
  readonly #progress: Progress;
  readonly #signature: Signature;
  readonly #table: Table;

  constructor(progress: Progress, signature: Signature, table: Table) {
    this.#progress = progress;
    this.#signature = signature;
    this.#table = table;
  }

  /** Nothing for an argument that the job leaves to the rules for any step. */
  of(job: Job, parameter: Parameter): Filling | undefined {
    const role = roleOf(this.#signature, parameter);
    if (job === "filter") return this.#filter(parameter, role === "condition");
    if (job === "rank") return this.#rank(parameter, role === "column");
    if (job === "aggregate")
      return role === "aggregate" ? this.#aggregates() : role === "column" ? this.#groups() : NOTHING;
    if (job === "pick") return role === "column" ? this.#picked() : undefined;
    if (job === "locate") return role === "column" ? this.#placeColumn() : undefined;
    if (job === "join")
      return role === "key"
        ? needed(quoted(anyOf(this.#others().flatMap(([, other]) => keysOf(this.#table, other)))))
        : parameter.kind === "table"
          ? needed(anyOf(this.#others().map(([name]) => name)))
          : this.#progress.openFor(this.#table).due === "join"
            ? NOTHING
            : undefined;
    return role === "formula" ? needed(quoted(this.#formula())) : undefined;
  }

  #others(): [string, Table][] {
    return [...this.#progress.unused].filter(
      ([, other]) => other !== this.#table && keysOf(this.#table, other).length > 0,
    );
  }

  #filter({ kind }: Parameter, isCondition: boolean): Filling | undefined {
    const { reading } = this.#progress;
    const certain = this.#progress.testsOn(this.#table);
    const position = certain.length === 0 && this.#progress.has("rank") ? reading.ranking?.position : undefined;
    if (position) return kind === "list" ? needed(`[${position}]`) : NOTHING;
    if (isCondition)
      return {
        pattern: quoted(conditionOf(certain, reading)),
        isNeeded: certain.length > 0,
      };
    if (certain.length > 0) return NOTHING;
    return kind === "list"
      ? { pattern: /\b(?:first|last)\b|最[初後]/.test(reading.question) ? choice("[1]", "[-1]") : undefined }
      : undefined;
  }

  /** The figures that the last line worked out, which are what the next is about. */
  #madeFigures(): string[] {
    const { line, outcome } = this.#progress.lines.at(-1) ?? {};
    const job = line && jobOf(line.signature);
    return outcome && (job === "aggregate" || job === "derive") ? figuresOf(this.#table).slice(-1) : [];
  }

  /** The nearest to a cue of the columns that the question names, unless a bound has a better claim on it. */
  #likely(handles: readonly string[], at: number | undefined): readonly string[] {
    const { reading, ownColumns } = this.#progress;
    const free = unbounded(handles, reading, at);
    const own = handles.filter((handle) => ownColumns.has(handle));
    return firstFilled(this.#madeFigures(), at === undefined ? free : free.slice(0, 1), own, handles);
  }

  #rank(parameter: Parameter, isColumn: boolean): Filling {
    const { reading } = this.#progress;
    const { ranking } = reading;
    const table = this.#table;
    const times = ranking?.isByAge ? timesOf(table) : [];
    if (isColumn && times.length > 0) return needed(quoted(anyOf(this.#likely(times, ranking?.at))));
    const ages =
      ranking?.isByAge && times.length === 0 ? figuresOf(table).filter((handle) => /^age$|年齢|年数/.test(handle)) : [];
    if (isColumn && ages.length > 0) return needed(quoted(anyOf(ages)));
    // The oldest has the earliest date, and the greatest age.
    if (isOrder(parameter) && ages.length > 0) return needed(ranking?.order === "asc" ? '"desc"' : '"asc"');
    if (isColumn) {
      const texts = ranking?.order ? [] : mentioned(table.handles, reading);
      const sortable = firstFilled(
        [...new Set([...figuresOf(table), ...datesOf(table), ...(ranking?.limit ? [] : texts)])],
        table.handles,
      );
      return needed(
        quoted(anyOf(ranking?.axis ? [ranking.axis] : this.#likely(sortable, ranking?.order && ranking.at))),
      );
    }
    if (isOrder(parameter)) return needed(quoted(anyOf(ranking?.order ? [ranking.order] : ["asc", "desc"])));
    if (parameter.kind !== "number") return NOTHING;
    if (ranking) return ranking.limit ? needed(String(ranking.limit)) : NOTHING;
    return {
      pattern: anyOf(
        [...new Set([1, ...reading.numbers.map(({ value }) => value).filter(Number.isInteger)])].map(String),
      ),
    };
  }

  #groups(): Filling {
    const { reading, ranksFirst } = this.#progress;
    const { ranking, groups, aggregate, counts, maps, placeColumns } = reading;
    const isGrouped = groups || (ranking !== undefined && !ranksFirst);
    if (!isGrouped && (aggregate || counts)) return NOTHING;
    const keys = groupsOf(this.#table, reading);
    // People know a thing by its name, so its number is for when there is nothing else.
    const names = keys.filter((handle) => !IDENTIFIER.test(handle));
    const named = mentioned(names, reading, reading.groupsAt);
    const places = maps ? keys.filter((handle) => placeColumns.includes(handle)) : [];
    return {
      pattern: quoted(
        anyOf(
          firstFilled(
            groups ? named.slice(0, 1) : [],
            places,
            named.filter((handle) => this.#progress.labels.includes(handle)),
            named,
            names,
            keys,
          ),
        ),
      ),
      isNeeded: isGrouped,
    };
  }

  #aggregates(): Filling {
    const { aggregate, counts, groups, ranking, isJapanese } = this.#progress.reading;
    const figures = this.#likely(figuresOf(this.#table), aggregate?.at);
    const extreme = ranking?.order === "asc" ? "min" : "max";
    const guesses = isUnderstood(this.#progress.reading) ? (["sum"] as const) : (["sum", "avg"] as const);
    const names = aggregate ? [aggregate.name] : groups && ranking?.limit === 1 ? ([extreme, "sum"] as const) : guesses;
    const isNamed = mentioned(figures, this.#progress.reading).length > 0;
    if (counts && !aggregate && !isNamed) return NOTHING;
    const calls = names.flatMap((name) =>
      figures.map((handle) => `${name}(${handle}) AS ${LABELS[name][isJapanese ? 1 : 0]}`),
    );
    return {
      pattern: quoted(anyOf(calls)),
      isNeeded: calls.length > 0 && (isNamed || isUnderstood(this.#progress.reading)),
    };
  }

  #picked(): Filling {
    const { reading } = this.#progress;
    const named = mentioned(this.#table.handles, reading).filter(
      (handle) => !reading.cells.some(({ column }) => column === handle),
    );
    return needed(named.length > 0 ? `[${named.map((handle) => `"${handle}"`).join(", ")}]` : undefined);
  }

  #placeColumn(): Filling {
    const { reading } = this.#progress;
    const columns = this.#table.handles.filter((handle) => reading.placeColumns.includes(handle));
    return columns.length > 0 ? needed(quoted(anyOf(firstFilled(mentioned(columns, reading), columns)))) : NOTHING;
  }

  #formula(): Pattern | undefined {
    const column = anyOf(figuresOf(this.#table));
    const operation = column && sequence(choice(" * ", " / ", " + ", " - "), choice(column, rule("NUMBER")));
    return column && operation && sequence(column, operation, optional(operation));
  }
}
