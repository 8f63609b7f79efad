import { type Messages, messages } from "../../messages/index.ts";
import {
  decimalText,
  distanceText,
  durationText,
  listText,
  moneyText,
  numberText,
  percentText,
  shortText,
} from "../../text/format.ts";
import { type Reader, timeText } from "../../text/time-text.ts";
import type { RunInput } from "../executing/run.ts";
import { Table } from "../values/table.ts";
import { fieldOf, isList, isRecord, numberOf, type Value, type ValueRecord } from "../values/value.ts";
import { currencyAt, currencyOf, type Meaning, meaningOf } from "./meaning.ts";

const NAME = /^(name|名称|名前|title)$/;
const LIKE_A_NAME = /(?<!^nearest)_name$|(?<![県村国])名$|名称$/;
const JAPANESE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;

/** The handle of the column that names each row. */
export function nameColumn(handles: readonly string[]): string | undefined {
  return handles.find((handle) => NAME.test(handle)) ?? handles.find((handle) => LIKE_A_NAME.test(handle));
}

function entry(catalogue: Readonly<Record<string, string>>, key: string): string {
  return Object.hasOwn(catalogue, key) ? (catalogue[key] ?? key) : key;
}

function currencyIn(row: ValueRecord | undefined): string | undefined {
  return row && (currencyOf(fieldOf(row, "currency")) ?? currencyAt(row));
}

function stationName(name: string, words: Messages): string {
  if (/駅|停留|station|asema|bahnhof|\bgare\b/i.test(name)) return name;
  return (JAPANESE.test(name) ? messages("ja") : words).answer.station(name);
}

/** Writes cells and names for one reader. */
export class Writer {
  readonly reader: Reader;
  readonly words: Messages;
  /** The language that was asked for, which the built-in wording may lack. */
  readonly asked: string;
  readonly question: string;
  readonly #here: Value;

  constructor(
    { variables, timezone, now, language: asked }: Pick<RunInput, "variables" | keyof Reader>,
    language: string,
  ) {
    this.reader = { language, timezone, now };
    this.words = messages(language);
    this.asked = asked;
    this.question = String(variables.get("QUESTION") ?? "");
    this.#here = variables.get("GPS") ?? null;
  }

  list(items: readonly string[], joint?: "or"): string {
    return listText(items, this.reader.language, joint);
  }

  /** What to call a column: its header in words, without the unit that its cells will bring. */
  label(header: string, { kind, unit }: Meaning, keepsCase = false): string {
    const { labels } = this.words;
    const [, aggregate, inner] = /^(sum|avg|mean|min|max|median|count)(?:_star)?\((.*)\)$/i.exec(header) ?? [];
    if (aggregate?.toLowerCase() === "count") return entry(labels, "count");
    if (aggregate && inner) {
      const of = inner.replaceAll('"', "");
      return this.words.answer.aggregate(entry(labels, aggregate.toLowerCase()), this.label(of, meaningOf(of)));
    }
    const hasUnit = unit !== undefined || ["metres", "kilometres", "percent"].includes(kind);
    const words = hasUnit
      ? header.replace(
          /_(m|km|pct|percent|yen|jpy|usd|eur|(?<!per_)m2|\p{Script=Han})$|\s*[(（][^()（）]{1,3}[)）]$/iu,
          "",
        )
      : header;
    if (Object.hasOwn(labels, words.toLowerCase())) return entry(labels, words.toLowerCase());
    const label = words.replaceAll("_", " ").replace(/\bm2$/, "m²");
    return keepsCase ? label : label.replace(/^[A-Z](?=[a-z]+( [a-z]+)*$)/, (letter) => letter.toLowerCase());
  }

  /** A row's name in the reader's language, where it has one. */
  name(place: Value | undefined): string {
    if (!isRecord(place)) return this.cell({ kind: "label" }, place ?? null);
    const { language } = this.reader;
    const own = this.cell({ kind: "label" }, place[nameColumn(Object.keys(place)) ?? ""] ?? null);
    const foreign = language !== "ja" && JAPANESE.test(own) ? (place.name_en ?? place.名称_英語) : undefined;
    const local = language === "ja" && JAPANESE.test(own) ? undefined : (place[`name_${language}`] ?? foreign);
    const name = (typeof local === "string" && local.trim()) || own;
    // Maps name a station after its town, and "leave 京都" would not tell which is meant.
    if (name && place.category === "station") return stationName(name, this.words);
    // Branches of a chain share a name.
    const branch = name === own && typeof place.branch === "string" && !name.includes(place.branch) ? place.branch : "";
    if (name) return `${name} ${branch}`.trim();
    return this.#isHere(`${place.lat},${place.lng}`) ? this.words.answer.here : "";
  }

  /** Empty for a blank. */
  cell(meaning: Meaning, value: Value, row?: ValueRecord): string {
    if (value === null) return "";
    if (value instanceof Table)
      return this.cell(
        meaning,
        value.head.map(([first]) => first ?? null),
      );
    if (isList(value)) return this.list(value.map((item) => this.cell(meaning, item)).filter(Boolean));
    if (isRecord(value)) return this.name(value) || this.#fields(value);
    if (typeof value === "number") return this.#number(meaning, value, row);
    const { answer, route } = this.words;
    if (typeof value === "boolean")
      return meaning.kind === "open" ? answer[value ? "open" : "closed"] : answer[value ? "yes" : "no"];
    if (meaning.kind === "direction") return entry(answer.compass, value);
    if (meaning.kind === "mode") return entry(route.mode, value);
    if (meaning.kind === "hours") return answer.hours(value);
    if (meaning.kind === "clock") return timeText(value, this.reader, "clock") ?? value;
    if (this.#isHere(value)) return answer.here;
    const amount = meaning.kind === "money" && value.length < 16 ? numberOf(value) : undefined;
    if (amount !== undefined) return this.#number(meaning, amount, row);
    return timeText(value, this.reader, meaning.kind === "month" ? "month" : undefined) ?? value;
  }

  /** A large figure, rounded. */
  short({ kind, unit }: Meaning, value: number, row: ValueRecord | undefined): string {
    const { language } = this.reader;
    if (kind === "money") return shortText(value, language, unit ?? currencyIn(row));
    return unit ? this.words.units.amount(shortText(value, language), unit) : shortText(value, language);
  }

  #fields(record: ValueRecord): string {
    const texts = Object.entries(record).map(([key, item]) => this.cell(meaningOf(key), item, record));
    return this.words.answer.details(texts.filter(Boolean));
  }

  #isHere(text: string): boolean {
    return isRecord(this.#here) && text === `${this.#here.lat},${this.#here.lng}`;
  }

  #number({ kind, unit }: Meaning, value: number, row: ValueRecord | undefined): string {
    const { language } = this.reader;
    switch (kind) {
      case "metres":
        return distanceText(value, language);
      case "kilometres":
        return `${numberText(Number(value.toFixed(2)), language)} km`;
      case "minutes":
        return (value < 0 ? "-" : "") + durationText(Math.abs(value), language);
      case "percent":
      case "fraction":
        return percentText(kind === "percent" ? value : value * 100, language);
      case "coordinate":
        return String(Number(value.toFixed(5)));
      case "label":
        return String(value);
      case "money": {
        const currency = unit ?? currencyIn(row);
        if (currency) return moneyText(value, currency, language);
        return Number.isInteger(value) || Math.abs(value) < 1
          ? numberText(value, language)
          : decimalText(value, 2, language);
      }
      default:
        return unit ? this.words.units.amount(numberText(value, language), unit) : numberText(value, language);
    }
  }
}
