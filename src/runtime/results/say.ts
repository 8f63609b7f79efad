import { childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import { columnsIn, type Field, FORMAT, fieldsIn, splitTemplate, spokenParts } from "../../parser/template.ts";
import { decimalText, moneyText, numberText } from "../../text/format.ts";
import { escapeMarkdown, escapeUrl, isEnclosed, isWebAddress, oneLine } from "../../text/markdown.ts";
import { namesDay, timeText } from "../../text/time-text.ts";
import type { CheckedLine } from "../checking/checker.ts";
import { StepError } from "../errors.ts";
import { evaluate, type Scope } from "../executing/evaluate.ts";
import { ensureLength, invalid } from "../executing/operators.ts";
import type { FinishedLine } from "../executing/outcome.ts";
import type { CallContext } from "../steps/context.ts";
import { handleOf } from "../values/handles.ts";
import { Table } from "../values/table.ts";
import { isEmpty, isList, isRecord, unwrap, type Value, type ValueRecord } from "../values/value.ts";
import { AnswerText } from "./answer-text.ts";
import { branchOf } from "./branch.ts";
import type { Meaning } from "./meaning.ts";
import { type Said, saidOf } from "./said.ts";
import { expressionMeaning } from "./value-meaning.ts";
import { nameColumn, type Writer } from "./writer.ts";

/** The most items in `A, B and C`. */
const LONGEST_RUN = 30;
/** `short` leaves a smaller figure whole. */
const SHORTEST = 100_000;
/** Units that an author wrote after a placeholder, although it brings its own. */
const UNIT_AFTER: Readonly<Partial<Record<Meaning["kind"], RegExp>>> = {
  metres: /^ ?(?:(?:k?m|met(?:re|er)s?|kilomet(?:re|er)s?)(?!\p{Script=Latin})|メートル|キロ|미터|米|ｍ)/iu,
  kilometres: /^ ?(?:(?:km|kilomet(?:re|er)s?)(?!\p{Script=Latin})|キロ(?:メートル)?)/iu,
  minutes: /^[ -]?(?:min(?:ut\p{L}+|s)?(?!\p{L})|分[間钟鐘]?|분|мин\p{L}*)/iu,
  money: /^ ?(?:[円€元원엔]|ドル|ユーロ|(?:yen|euros?|dollars?|pounds?|JPY|EUR|USD|GBP)\b)/iu,
  percent: /^ ?(?:[%％]|per ?cent|パーセント|ポイント|(?:percentage )?points?)/i,
  fraction: /^ ?(?:[%％]|per ?cent|パーセント)/i,
};

/** The argument in which a line words the answer. */
export function wordingOf(line: CheckedLine): Expression | undefined {
  const argument = line.arguments.find(({ parameter }) => parameter?.kind === "wording");
  return argument?.literal === null ? undefined : argument?.expression;
}

/** The columns that a line's wording speaks of. */
export function columnsSaid(line: CheckedLine): string[] {
  const named = (node: Expression): string[] => [
    ...(node.kind === "field" ? [node.name] : []),
    ...childrenOf(node).flatMap(named),
  ];
  const wording = wordingOf(line);
  return (wording ? fieldsIn(wording) : [])
    .flatMap(({ expression, format }) => [...(expression ? named(expression) : []), ...columnsIn(format)])
    .map(handleOf);
}

/** Fills in a line's wording. It fails with a `StepError` when a placeholder is missing or empty. */
export async function say(
  wording: Expression,
  finished: FinishedLine,
  writer: Writer,
  warn: CallContext["warn"],
): Promise<Said> {
  const sayer = new Sayer(finished, writer);
  let text = (await sayer.say(wording)).trim();
  if (sayer.skippedPrices)
    warn("prices_unknown", "A total in `say` passes over blank prices.", { text: writer.words.answer.knownPricesOnly });
  if (/[:：]$/.test(text)) {
    // It leads into a list, and leaves the list out.
    const { value } = finished.outcome;
    if (isEmpty(value)) throw invalid("The value is empty.");
    text += `\n${escapeMarkdown(new AnswerText(value, finished, writer).text(false))}`;
  }
  // One list may be the start of another.
  const tabled = [...sayer.tables]
    .sort(([a], [b]) => b.length - a.length)
    .reduce((all, [list, table]) => all.replaceAll(list, () => table), text);
  const said = saidOf(text, tabled, sayer.urls, writer);
  if (!said.text) throw invalid("It is empty.");
  return said;
}

/** Writes Markdown, in which only the wording's own text may format. */
class Sayer {
  readonly #finished: FinishedLine;
  readonly #writer: Writer;
  readonly #scope: Scope;
  #lastDay: string | undefined;
  /** A total of prices was given, although some of them are unknown. */
  skippedPrices = false;
  /** The addresses that placeholders gave as the targets of links. */
  readonly urls = new Set<string>();
  /** For each list of chosen columns, the same rows as a table. */
  readonly tables = new Map<string, string>();

  constructor(finished: FinishedLine, writer: Writer) {
    this.#finished = finished;
    this.#writer = writer;
    this.#scope = new Map([...(finished.outcome.inputs ?? [])].map(([name, { value }]) => [name, value]));
  }

  async say(node: Expression): Promise<string> {
    if (node.kind !== "text")
      return this.#field({ source: "", expression: node, format: "" }, "", "").then(([text]) => text);
    const parts = splitTemplate(node.value);
    let text = "";
    for (const [index, part] of parts.entries()) {
      if (typeof part === "string") text += part;
      else {
        const next = parts[index + 1] ?? "";
        const [filled, rest] = await this.#field(part, text, typeof next === "string" ? next : "…");
        const start = text.lastIndexOf("\n") + 1;
        text = isEnclosed(text.slice(start), rest) ? filled.slice(0, start) + oneLine(filled.slice(start)) : filled;
        if (next && typeof next === "string") parts[index + 1] = rest;
      }
      ensureLength(text.length);
    }
    return text;
  }

  /** The text up to the end of a placeholder, and what is left of the text after it. */
  async #field(field: Field, before: string, after: string): Promise<[string, string]> {
    const { expression: node, format } = field;
    const missing = (): StepError => invalid(field.source ? `{${field.source}} is empty.` : "It is empty.");
    if (!node) throw missing();
    const instead = (expression: Expression): Promise<[string, string]> =>
      this.#field({ ...field, expression }, before, after);
    if (before.endsWith("](") && !before.endsWith("\\](")) return [before + (await this.#link(node)), after];
    if (node.kind === "text") return [before + (await this.say(node)), after];
    if (node.kind === "conditional") {
      const branch = await branchOf(node, this.#finished, this.#scope);
      if (!branch) throw missing();
      return instead(branch);
    }
    if (node.kind === "binary" && node.operator === "or" && node.right.kind === "text")
      return instead(node.left).catch((error: unknown) =>
        error instanceof StepError ? instead(node.right) : Promise.reject(error),
      );
    if (node.kind === "binary" && node.operator === "+" && hasText(node))
      return [before + (await this.say(node.left)) + (await this.say(node.right)), after];

    const given = await evaluate(node, this.#scope);
    const value = unwrap(isList(given) && given.length === 1 ? (given[0] ?? null) : given);
    if (isEmpty(value) || value === "") throw missing();
    if (value instanceof Table || (isRecord(value) && !FORMAT.test(format)))
      return this.#rows(value, node, format, before, after);

    const meaning = expressionMeaning(this.#finished, node);
    const row = await this.#rowOf(node);
    if (meaning.kind === "money") this.skippedPrices ||= await this.#sumsBlanks(node);
    if (typeof value === "number") return this.#number(value, meaning, row, format, before, after);
    const isDayKnown = this.#isDayKnown(String(value), `${before.split("\n").at(-1)} ${after.split(/[\n。.]/)[0]}`);
    const time = FORMAT.exec(format)?.groups?.time ?? (isDayKnown && "time");
    const part = time && timeText(String(value), this.#writer.reader, time === "time" ? "clock" : "date");
    const text = part || this.#run(await this.#named(node, value), meaning, row);
    if (!text.trim()) throw missing();
    return [before + escapeMarkdown(text), after];
  }

  /** A link to a page that is unknown stays only words. */
  async #link(node: Expression): Promise<string> {
    const url = unwrap(await evaluate(node, this.#scope).catch(() => null));
    if (typeof url !== "string" || !isWebAddress(url) || expressionMeaning(this.#finished, node).kind !== "link")
      return "";
    this.urls.add(url);
    return escapeUrl(url);
  }

  /** Whether a time falls on the day of the one before it, or on a day that the words around it, or the question, name. */
  #isDayKnown(iso: string, around: string): boolean {
    const [last, day] = [this.#lastDay, /^([\d-]{10})[T ]\d\d:[^Z]*$/.exec(iso)?.[1]];
    if (day === undefined) return false;
    this.#lastDay = day;
    return day === last || namesDay(day, `${around} ${last ? "" : this.#writer.question}`, this.#writer.reader);
  }

  #run(value: Value, meaning: Meaning, row: ValueRecord | undefined): string {
    if (!isList(value)) return this.#writer.cell(meaning, value, row);
    const texts = value.slice(0, LONGEST_RUN).map((item) => this.#writer.cell(meaning, item, row));
    const rest = value.length - texts.length;
    return this.#writer.list([...texts.filter(Boolean), ...(rest > 0 ? [this.#writer.words.answer.others(rest)] : [])]);
  }

  async #sumsBlanks(node: Expression): Promise<boolean> {
    const [items] = node.kind === "function" && node.name === "sum" ? node.items : [];
    const cells = items && (await evaluate(items, this.#scope));
    if (isList(cells)) return cells.includes(null);
    return node.kind === "binary" && ((await this.#sumsBlanks(node.left)) || this.#sumsBlanks(node.right));
  }

  /** For a column of names, the rows themselves, which may have a name in the reader's language. */
  async #named(node: Expression, value: Value): Promise<Value> {
    if (node.kind !== "field" || !["name", "destination"].includes(node.name)) return value;
    const target = await evaluate(node.target, this.#scope);
    // A leg of a route carries the other names of its end.
    if (node.name === "destination") return isRecord(target) ? { ...target, name: value } : value;
    if (isRecord(target)) return target;
    return target instanceof Table && target.rowCount <= LONGEST_RUN ? target.records() : value;
  }

  /** The row that a figure comes from, or else the value's first, which may tell its currency. */
  async #rowOf(node: Expression): Promise<ValueRecord | undefined> {
    const field = (each: Expression): Expression | undefined =>
      each.kind === "field" ? each.target : childrenOf(each).map(field).find(Boolean);
    const target = field(node);
    const rows = target ? await evaluate(target, this.#scope).catch(() => null) : this.#finished.outcome.value;
    if (isRecord(rows)) return rows;
    return rows instanceof Table ? (await rows.records({ limit: 1 }))[0] : undefined;
  }

  #number(
    value: number,
    meaning: Meaning,
    row: ValueRecord | undefined,
    format: string,
    before: string,
    after: string,
  ): [string, string] {
    const { language } = this.#writer.reader;
    const { sign, decimals, type, currency } = FORMAT.exec(format)?.groups ?? {};
    const lead = before + (sign && value > 0 ? "+" : "");
    const [unit = ""] = UNIT_AFTER[meaning.kind]?.exec(after) ?? [];
    const fixed = (figure: number, most: number): string =>
      decimals ? decimalText(figure, Number(decimals), language) : numberText(Number(figure.toFixed(most)), language);
    const hasPercent = UNIT_AFTER.percent?.test(after);
    if (type === "short" && Math.abs(value) >= SHORTEST && ["money", "plain"].includes(meaning.kind)) {
      const isWritten = /\p{Sc}$/u.test(before) || UNIT_AFTER.money?.test(after);
      return [lead + escapeMarkdown(this.#writer.short(isWritten ? { kind: "plain" } : meaning, value, row)), after];
    }
    if (currency)
      return [
        lead.replace(/[¥￥$€£]$/, "") + moneyText(value, currency, language),
        after.replace(UNIT_AFTER.money ?? "", ""),
      ];
    if (type === "%" || hasPercent) {
      const isFraction = meaning.kind === "fraction" || (type === "%" && meaning.kind !== "percent");
      return [`${lead}${fixed(isFraction ? value * 100 : value, 1)}${hasPercent ? "" : "%"}`, after];
    }
    // "A 12-minute walk" reads better as written, and "135 minutes" or "12,345 m" does not.
    if (meaning.kind === "minutes" && unit && (Math.abs(value) < 60 || unit.startsWith("-")))
      return [lead + numberText(value > 0 ? Math.max(1, Math.round(value)) : Math.round(value), language), after];
    const isYen = /[¥￥]$/.test(before) || /^ ?(円|yen\b)/.test(after);
    const hasCurrency = isYen || /[$€£₩]$/.test(before) || UNIT_AFTER.money?.test(after);
    if (hasCurrency)
      return [
        lead +
          (isYen || Number.isInteger(value) ? fixed(value, 0) : decimalText(value, Number(decimals ?? 2), language)),
        after,
      ];
    const hasOwnUnit = meaning.kind === "metres" || meaning.kind === "minutes";
    if ((decimals || (type && type !== "short")) && !hasOwnUnit)
      return [lead + fixed(value, type === "d" ? 0 : 2), after];
    const isWritten = meaning.kind === "plain" && meaning.unit && after.trimStart().startsWith(meaning.unit);
    const text = this.#writer.cell(isWritten ? { kind: "plain" } : meaning, value, row);
    return [lead + escapeMarkdown(text), after.slice(unit.length)];
  }

  /** Rows stand as a list of their own after a colon or a full stop, and as their names within a sentence. */
  async #rows(
    value: Table | ValueRecord,
    node: Expression,
    format: string,
    before: string,
    after: string,
  ): Promise<[string, string]> {
    const source = node.kind === "name" ? this.#finished.outcome.inputs?.get(node.name)?.source : undefined;
    const names =
      FORMAT.test(format) && !(value instanceof Table && value.indexOf(format) >= 0) ? [] : columnsIn(format);
    const wording = new AnswerText(value, source, this.#writer, { names, only: true });
    const { table, focus } = wording;
    const standsAlone = /(^|[:：.。!！?？\n])\s*$/.test(before) && /^[ .。]*(\n|$)|^[.。]/.test(after);
    const isNamed = nameColumn(table?.handles ?? []) !== undefined;
    if (
      !standsAlone &&
      names.length === 0 &&
      table &&
      focus.label &&
      (isNamed || !source?.line.signature.step.describe)
    ) {
      const rows =
        isNamed && table.rowCount <= LONGEST_RUN ? await table.records() : await table.column(focus.label.handle);
      return [before + escapeMarkdown(this.#run(rows, wording.meaning(focus.label.handle), undefined)), after];
    }
    const isListed = names.length > 0 || (isNamed && table?.rowCount === 1);
    const text = escapeMarkdown(isListed ? wording.rows() : wording.text(false));
    const tabled = names.length > 0 && wording.asTable();
    if (tabled) this.tables.set(text, tabled);
    if (!text.includes("\n")) return [before + (/^[.。]/.test(after) ? text.replace(/[.。]$/, "") : text), after];
    const rest = after.replace(/^[ .。]+/, "");
    return [
      `${before.replace(/ +$/, "")}${/(^|\n) *$/.test(before) ? "" : "\n"}${text}`,
      rest && !rest.startsWith("\n") ? `\n${rest}` : rest,
    ];
  }
}

function hasText(node: Expression): boolean {
  return node.kind === "text" || spokenParts(node).some(hasText);
}
