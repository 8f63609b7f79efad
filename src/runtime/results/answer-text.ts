import { listText } from "../../text/format.ts";
import { oneLine } from "../../text/markdown.ts";
import { timeText } from "../../text/time-text.ts";
import type { FinishedLine } from "../executing/outcome.ts";
import type { Wording } from "../steps/step.ts";
import { asTable } from "../values/coerce.ts";
import { CustomValue } from "../values/custom-value.ts";
import { type Column, type RowRecord, Table } from "../values/table.ts";
import { isEmpty, isList, isRecord, type Value } from "../values/value.ts";
import { answerTable } from "./answer-table.ts";
import { columnMeaning, type Focus, focusOf } from "./columns.ts";
import { lineageOf, makerOf, textsOf } from "./lineage.ts";
import { type Meaning, meaningOf } from "./meaning.ts";
import { expressionMeaning } from "./value-meaning.ts";
import { nameColumn, type Writer } from "./writer.ts";

/** A longer list is cut to `LISTED` rows, unless it is a series or its length was asked for. */
const WHOLE = 20;
const LISTED = 10;
const LONGEST_SERIES = 100;
const LONGEST_CELL = 200;
const LONGEST_ITEM = 40;
/** Meanings that a reader knows by sight, with no label. */
const EVIDENT: readonly Meaning["kind"][] = ["metres", "minutes", "open", "hours", "direction", "mode", "coordinate"];

function shortened(text: string): string {
  const line = oneLine(text);
  return line.length > LONGEST_CELL ? `${[...line].slice(0, LONGEST_CELL).join("")}…` : line;
}

/** "Sendai, Miyagi" and 宮城県仙台市 repeat the name that they are the address of. */
function withoutName(address: string, name: string): string {
  if (address.startsWith(`${name}, `)) return address.slice(name.length + 2);
  return address.endsWith(name) ? address.slice(0, -name.length).replace(/[\s,、]+$/, "") : address;
}

/** Words one value for a person, with no model call. */
export class AnswerText {
  readonly #value: Value;
  readonly #writer: Writer;
  readonly #maker: FinishedLine | undefined;
  readonly #lines: readonly FinishedLine[];
  readonly #isChosen: boolean;
  readonly #meanings = new Map<string, Meaning>();
  readonly #names: readonly string[];
  #focus: Focus | undefined;
  /** The value, when it has rows. */
  readonly table: Table | undefined;

  /** `source` is the line that gave the value. `columns` are those to say, or with `only: false`, some more to say. */
  constructor(
    value: Value,
    source: FinishedLine | undefined,
    writer: Writer,
    columns: { readonly names: readonly string[]; readonly only: boolean } = { names: [], only: false },
  ) {
    this.#value = value;
    this.#writer = writer;
    this.#isChosen = columns.only;
    this.#maker = makerOf(source);
    this.#lines = lineageOf(this.#maker);
    const hasRows = isRecord(value) ? !(value instanceof CustomValue) : isList(value) && value.every(isRecord);
    const rows = hasRows && !isEmpty(value) ? asTable(value) : value;
    const table = rows instanceof Table ? rows : undefined;
    this.table = table;
    this.#names = columns.names;
    const chosen = columns.only ? columns.names.flatMap((name) => table?.columns[table.require(name)] ?? []) : [];
    const [first, ...rest] = chosen;
    this.#focus = first && { label: first, details: rest };
  }

  get focus(): Focus {
    this.#focus ??= this.table
      ? focusOf(this.table, this.#lines, this.#writer.question, this.#names)
      : { label: undefined, details: [] };
    return this.#focus;
  }

  /** The step's own wording, or else the built-in one. Without `headed`, a list has only its rows. */
  text(headed = true): string {
    const value = this.#value;
    const { signature } = this.#maker?.line ?? {};
    // A step that ran for each row returned a table, which is not what its `describe` expects.
    const isOwn =
      !isEmpty(value) && this.#maker?.outcome.value === value && !(signature?.perRow && value instanceof Table);
    const own = isOwn ? signature?.step.describe?.(value, this.#writer.asked, this.#wording(headed)) : undefined;
    return own ?? this.#builtIn(headed);
  }

  /** A numbered line for each row. */
  rows(labelled = this.focus.details.length > 1): string {
    const { table } = this;
    if (!table) return "";
    const lines = this.listed.map((row) => this.#row(row, labelled));
    const key = this.#isSeries ? /^\d|\d$/ : /^\d{4}年|\b\d{4}$/;
    const isSeries = this.listed.every((row) => key.test(this.#name(row)));
    return this.#numbered(lines, table.rowCount, isSeries);
  }

  /** The same rows as a Markdown table, when several of them have several columns to compare. */
  asTable(): string | undefined {
    const { label, details } = this.focus;
    const [rows, total] = [this.listed, this.table?.rowCount ?? 0];
    if (!label || details.length < 2 || total < 2) return undefined;
    const columns = [label, ...details].map(({ handle }) => ({
      handle,
      label: this.#label(handle),
      meaning: this.meaning(handle),
      text: (row: RowRecord) => (handle === label.handle ? this.#name(row) : this.#cell(handle, row)),
    }));
    const rest = total > rows.length ? `\n${this.#writer.words.answer.more(total - rows.length)}` : "";
    return answerTable(columns, rows, this.#writer) + rest;
  }

  /** The rows that the wording has room for. */
  get listed(): RowRecord[] {
    if (!this.table) return [];
    const { head, handles, rowCount } = this.table;
    const isAsked = this.#lines.some(
      ({ line }) =>
        line.arguments.some(({ literal }) => literal === rowCount) ||
        textsOf(line, "sql").some((sql) => new RegExp(`\\blimit\\s+${rowCount}\\b`, "i").test(sql)),
    );
    const isWhole = rowCount < WHOLE || (rowCount <= LONGEST_SERIES && (isAsked || this.#isSeries));
    return head
      .slice(0, isWhole ? rowCount : LISTED)
      .map((row) => Object.fromEntries(handles.map((handle, at) => [handle, row[at] ?? null])));
  }

  meaning(handle: string): Meaning {
    const meaning = this.#meanings.get(handle) ?? columnMeaning(handle, this.#lines);
    this.#meanings.set(handle, meaning);
    return meaning;
  }

  /** Figures by a key, such as sales by month. */
  get #isSeries(): boolean {
    const { label, details } = this.focus;
    const hasFigures = details.some(({ type }) => type === "number" || type === "integer");
    return label !== undefined && hasFigures && details.length + 1 === this.table?.columns.length;
  }

  #builtIn(headed: boolean, heading?: string): string {
    const [value, { table }, { answer }] = [this.#value, this, this.#writer.words];
    if (value === null) return answer.noValue;
    if (isEmpty(value)) return answer.nothingFound;
    if (!table) return isList(value) ? this.#items(value) : this.#writer.cell(expressionMeaning(this.#maker), value);
    const [only, another] = table.columns.filter(({ type }) => type !== "geometry");
    if (only && !another)
      return this.#items(
        this.listed.map((row) => row[only.handle] ?? null),
        this.meaning(only.handle),
        table.rowCount,
      );
    const [first] = this.listed;
    if (table.rowCount === 1 && first) return this.#sentence(first);
    if (!headed) return this.rows();

    const { label, details } = this.focus;
    const [figure, second] = details.map((column) => this.#label(column.handle));
    const isTitled = this.#isSeries && !second && !nameColumn(table.handles);
    const title = isTitled && figure && label ? answer.series(figure, this.#label(label.handle)) : undefined;
    return `${heading ?? title ?? answer.results(table.rowCount)}\n${this.rows(second !== undefined || !(heading ?? title))}`;
  }

  #items(items: readonly Value[], meaning = expressionMeaning(this.#maker), total = items.length): string {
    const shown = items.slice(0, total <= LONGEST_SERIES ? total : LISTED);
    if (items.some((item) => item instanceof Table)) {
      const inputs = [...(this.#maker?.outcome.inputs?.values() ?? [])];
      const sourceOf = (item: Value): FinishedLine | undefined => inputs.find(({ value }) => value === item)?.source;
      return shown.map((item) => new AnswerText(item, sourceOf(item), this.#writer).text()).join("\n\n");
    }
    const texts = shown.map((item) => this.#writer.cell(meaning, item) || "–");
    if (total === 1) return texts[0] ?? "";
    if (total <= LISTED && texts.every((text) => text.length <= LONGEST_ITEM)) return this.#writer.list(texts);
    return `${this.#writer.words.answer.results(total)}\n${this.#numbered(texts.map(shortened), total, false)}`;
  }

  #numbered(lines: readonly string[], total: number, isSeries: boolean): string {
    const rest = total - lines.length;
    const marked = lines.map((line, index) => (total === 1 ? line : `${isSeries ? "-" : `${index + 1}.`} ${line}`));
    return [...marked, ...(rest > 0 ? [this.#writer.words.answer.more(rest)] : [])].join("\n");
  }

  #sentence(row: RowRecord): string {
    const { answer } = this.#writer.words;
    const [name, { details }] = [this.#name(row), this.focus];
    if (!name) {
      const filled = details.filter(({ handle }) => row[handle] !== null);
      return filled.length > 0
        ? answer.figures(filled.map(({ handle }) => [this.#label(handle), this.#cell(handle, row)]))
        : answer.noValue;
    }
    const { lat, lng, address } = row;
    const isPlace = typeof lat === "number" && typeof lng === "number";
    const coordinates = details.filter(({ handle }) => this.meaning(handle).kind === "coordinate");
    if (!isPlace || (coordinates.length < 2 && details.length > 0)) return answer.one(name, this.#details(row, true));
    const where = typeof address === "string" ? withoutName(address, name) : "";
    if (coordinates.length === 0) return answer.placeIn(name, shortened(where));
    return answer.placeAt(name, shortened(where), Number(lat.toFixed(5)), Number(lng.toFixed(5)));
  }

  #row(row: RowRecord, labelled: boolean): string {
    const { answer } = this.#writer.words;
    const [name, details] = [this.#name(row), this.#details(row, labelled)];
    return name && details.length > 0
      ? answer.row(name, answer.details(details))
      : name || answer.details(details) || "–";
  }

  #name(row: RowRecord): string {
    const { label } = this.focus;
    if (!label) return "";
    return label.handle === nameColumn(Object.keys(row))
      ? shortened(this.#writer.name(row))
      : this.#cell(label.handle, row);
  }

  #details(row: RowRecord, labelled: boolean): string[] {
    const { answer } = this.#writer.words;
    return this.focus.details.flatMap(({ handle, type }: Column) => {
      const { kind } = this.meaning(handle);
      const [cell, text] = [row[handle], this.#cell(handle, row)];
      if (kind === "open" && cell === null) return answer.hoursUnknown;
      if (kind === "open" && cell === true && typeof row.closes === "string")
        return answer.openUntil(timeText(row.closes, this.#writer.reader, "clock") ?? row.closes);
      if (!text || (handle === "closes" && this.focus.details.some((other) => other.handle === "open"))) return [];
      if (handle === "closes") return answer.openUntil(text);
      if (handle === "along_m") return answer.along(text);
      if (handle === "distance_m" && "along_m" in row) return answer.offTheWay(text);
      if (kind === "coordinate" && typeof cell === "number") return answer.degrees(cell, /lat|緯度/.test(handle));
      if (kind === "money" && cell === 0 && /^(price|fee)$/.test(handle)) return answer.free;
      const isEvident =
        (EVIDENT.includes(kind) &&
          this.focus.details.filter((other) => this.meaning(other.handle).kind === kind).length === 1) ||
        (type === "text" && !/^[\d\s:.,+T-]*$/.test(String(cell))) ||
        (handle === "price" && /\D/.test(text.replaceAll(",", "")));
      return labelled && !isEvident ? answer.labelled(this.#label(handle), text) : text;
    });
  }

  #cell(handle: string, row: RowRecord): string {
    return shortened(this.#writer.cell(this.meaning(handle), row[handle] ?? null, row));
  }

  #label(handle: string): string {
    const header = this.table?.columns[this.table.indexOf(handle)]?.header || handle;
    // A header that the model wrote for the reader may be a proper name.
    return this.#writer.label(header, meaningOf(handle), this.#isChosen);
  }

  #wording(headed: boolean): Wording {
    const [writer, maker] = [this.#writer, this.#maker];
    const { timezone, now, language } = writer.reader;
    return {
      timezone,
      now,
      cell: (handle, value, row) => writer.cell(this.meaning(handle), value ?? null, row),
      label: (handle) => this.#label(handle),
      name: (place) => {
        const label = this.#isChosen ? "name" : (this.focus.label?.handle ?? "name");
        const isLabelled = isRecord(place) && (!("name" in place) || (label !== "name" && label in place));
        return (isLabelled && this.#name(place as RowRecord)) || writer.name(place);
      },
      list: (items) => listText(items, language),
      time: (iso, only) => timeText(iso, writer.reader, only) ?? iso,
      argument(name) {
        const { literal, expression } = maker?.line.arguments.find(({ parameter }) => parameter?.name === name) ?? {};
        const variable = expression?.kind === "name" ? maker?.outcome.inputs?.get(expression.name)?.value : undefined;
        return maker?.outcome.notes?.places[name] ?? literal ?? variable;
      },
      details: (row) => this.#details(row as RowRecord, true),
      builtIn: (heading) => this.#builtIn(headed, heading),
    };
  }
}
