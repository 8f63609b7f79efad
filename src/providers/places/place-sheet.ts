import { OptionsError } from "../../runtime/errors.ts";
import { handleOf } from "../../runtime/values/handles.ts";
import { coordinateFault, type LatLng, type Place } from "../../runtime/values/place.ts";
import type { Cell, Row, Table } from "../../runtime/values/table.ts";
import {
  categoriesNamed,
  categoriesTagged,
  isKindOf,
  KIND_KEYS,
  kindCalled,
  kindOfFile,
  servingTags,
  withWider,
} from "./categories.ts";
import { kindToldBy, withFacts } from "./derived-cells.ts";
import { labelColumn, middleOf, type PlaceColumns, placeColumnsIn, pointIn, textIn } from "./place-columns.ts";
import { handlesOfFact, type OwnPlace, tagsImplied } from "./place-facts.ts";
import type { Category } from "./vocabulary.ts";

const OTHER_NAME =
  /^((alt|short|official|old|int|loc)_name|name|名称|名前)(_|$)|^(english_name|英語名|英名|別名|通称|ふりがな|フリガナ|kana)$/;
const NICKNAME = /^(alt|short|old|loc)_name|^(別名|通称)$/;
const BRAND = /^(brand(_en|_ja)?|branch|chain|ブランド)$/;
const OSM_DETAILS = /^(name_en|brand|branch|opening_hours|website|phone|wheelchair|fee|description|addr_full)$/;
/** Shown too, but last. */
const OSM_EXTRAS =
  /^(name_(ja|ja_latn|ja_rm)|brand_en|contact_(phone|website)|charge|toilets|atm|takeaway|outdoor_seating|internet_access|smoking|changing_table)$/;
const MORE_KINDS = /^(サブ)?(ジャンル|カテゴリー?|分類|種別)_?\d*$|^[大中小]分類$|^sub_?category$|^folder$/;
const SCENERY = /^(park|mountain|lake|beach|market|church|hot spring)$/;
const TELLING = /^(利用可能日時特記事項|営業時間|料金(_.+)?)$/;
const OSM_ADDRESS = "province city suburb quarter neighbourhood street block_number housenumber".split(" ");
/** An export of OpenStreetMap with more columns than this is cut to those that say something. */
const MANY_COLUMNS = 30;

/** A row that has coordinates. */
export interface Entry extends LatLng {
  readonly row: Row;
  readonly sheet: PlaceSheet;
}

/** One table of the user's places: which column holds what, and what kind of place each row is. */
export class PlaceSheet {
  readonly name: string;
  readonly table: Table;
  readonly isOsm: boolean;
  readonly #columns: PlaceColumns;
  readonly #names: readonly number[];
  readonly #nicknames: readonly number[];
  readonly #brands: readonly number[];
  readonly #tags: readonly (readonly [column: number, key: string])[];
  readonly #osmAddress: readonly number[];
  readonly #shown: readonly (readonly [column: number, handle: string])[];
  /** Rows share a few ways of stating their kind, so each is read once. */
  readonly #kinds = new Map<string, readonly Category[]>();
  readonly #handles: readonly string[];
  readonly #kindColumns: readonly number[];
  readonly #telling: readonly number[];
  readonly #descriptions: readonly number[];
  /** What the file's name or title says that its rows are. */
  #fileKind: Category | undefined;

  constructor(name: string, table: Table, title = "") {
    const { handles } = table;
    const columns = placeColumnsIn(handles);
    if ((columns.lat < 0 || columns.lng < 0) && !table.columns.some(({ type }) => type === "geometry")) {
      const found = table.columns.slice(0, 12).map(({ header }) => header);
      throw new OptionsError(
        `${name} has no coordinate columns. Name them lat and lng (or latitude and longitude, 緯度 and 経度). It has: ${found.join(", ")}.`,
      );
    }
    const matching = (pattern: RegExp): number[] => handles.flatMap((handle, at) => (pattern.test(handle) ? at : []));
    this.name = name;
    this.table = table;
    this.isOsm = handles.some((handle) => /^(amenity|tourism|railway|leisure|highway)$/.test(handle));
    this.#columns = columns;
    const label = this.isOsm ? columns.name : labelColumn(table, columns);
    this.#names = [...new Set([label, ...matching(OTHER_NAME)])];
    this.#nicknames = matching(NICKNAME);
    this.#brands = matching(BRAND);
    this.#handles = handles;
    this.#kindColumns = [...new Set([columns.kind, ...matching(MORE_KINDS)])];
    this.#telling = matching(TELLING);
    this.#descriptions = [...handlesOfFact("description"), ...handlesOfFact("description_en")]
      .map((handle) => handles.indexOf(handle))
      .filter((at) => at >= 0);
    this.#fileKind = this.isOsm ? undefined : [title, name.replace(/\.\w+$/, "")].map(kindOfFile).find(Boolean);
    this.#tags = [...KIND_KEYS]
      .map(([handle, key]) => [handles.indexOf(handle), key] as const)
      .filter(([at]) => at >= 0);
    this.#osmAddress = OSM_ADDRESS.map((part) => handles.indexOf(`addr_${part}`)).filter((at) => at >= 0);
    const keepsAll = !this.isOsm || handles.length <= MANY_COLUMNS;
    this.#shown = [...handles.entries()].filter(
      ([at, handle]) =>
        ![columns.lat, columns.lng, columns.name, columns.address].includes(at) &&
        !/^(name|lat|lng|address|geometry|wkt)$/.test(handle) &&
        !this.#osmAddress.includes(at) &&
        (keepsAll || at === columns.kind || isOsmDetail(handle)),
    );
  }

  /** The rows that can be placed, and what became of the others. */
  async read(): Promise<{ entries: Entry[]; warnings: string[] }> {
    const entries: Entry[] = [];
    const faults: string[] = [];
    const blank: string[] = [];
    for (const [index, row] of (await this.table.rows()).entries()) {
      const point = pointIn(row, this.#columns) ?? middleOf(row[this.#handles.indexOf("geometry")]);
      const fault = point && coordinateFault(point);
      if (!point) blank.push(this.namesOf(row)[0] ?? `row ${index + 1}`);
      else if (fault)
        faults.push(`row ${index + 1}${this.namesOf(row)[0] ? ` (${this.namesOf(row)[0]})` : ""}: ${fault}`);
      else entries.push({ lat: point.lat, lng: point.lng, row, sheet: this });
    }
    if (faults.length > entries.length) throw new OptionsError(`${this.name}, ${faults[0]}`);
    if (blank.length > 0 && entries.length === 0)
      throw new OptionsError(`${this.name}: no row has coordinates in decimal degrees, such as 35.0116 and 135.7681.`);
    // Where some rows state the file's kind, the others are something else.
    const fileKind = this.#fileKind;
    if (fileKind && entries.some(({ row }) => this.statedKinds(row)?.includes(fileKind))) this.#fileKind = undefined;
    const leftOut = (count: number, what: string): string =>
      `${this.name}: left out ${count} of ${this.table.rowCount} rows for ${what}`;
    const warnings = [
      ...(this.table.rowCount === 0 ? [`${this.name} has no rows.`] : []),
      ...(blank.length > 0 ? [leftOut(blank.length, `having no coordinates, such as ${blank[0]}.`)] : []),
      ...(faults.length > 0 ? [leftOut(faults.length, `impossible coordinates, such as ${faults[0]}`)] : []),
    ];
    return { entries, warnings };
  }

  /** The main name first. */
  namesOf(row: Row): string[] {
    const [main = "", ...others] = this.#names.map((column) => textIn(row, column));
    return [main, ...others.flatMap((names) => names.split(";"))].filter(Boolean);
  }

  /** Names that the place has had, or shares with others, as opposed to its name in another language. */
  nicknamesOf(row: Row): string[] {
    return this.#nicknames.flatMap((column) => textIn(row, column).split(";"));
  }

  /** Brand, branch and the row's own word for its kind. */
  labelsOf(row: Row): string[] {
    return [...this.#brands, this.#columns.kind].map((column) => textIn(row, column)).filter(Boolean);
  }

  addressOf(row: Row): string {
    const parts = this.#osmAddress.map((column) => textIn(row, column));
    return textIn(row, this.#columns.address) || parts.filter(Boolean).join(" ");
  }

  /** The categories that a row's tags or its kind column give, with the wider ones; `undefined` when it has neither. */
  statedKinds(row: Row): readonly Category[] | undefined {
    const words = this.#kindColumns.map((column) => textIn(row, column)).filter(Boolean);
    const kind = words.join("|");
    const tags = this.tagsOf(row);
    if (kind === "" && tags.length === 0) return undefined;
    const key = tags.length === 0 ? kind : `${kind}\n${tags}`;
    let kinds = this.#kinds.get(key);
    if (!kinds) {
      const called = [...words, ...kind.split(/[/,;、・|]/)].flatMap((word) => kindCalled(word) ?? []);
      kinds = [...new Set([...called, ...categoriesTagged(tags)].flatMap(withWider))];
      this.#kinds.set(key, kinds);
    }
    // A folder called "Day 1" says nothing of kinds, whereas a kind column that says "office" does.
    return kinds.length > 0 || tags.length > 0 || textIn(row, this.#columns.kind) ? kinds : undefined;
  }

  /** The `key=value` tags that say what the row is. */
  tagsOf(row: Row): string[] {
    return this.#tags.flatMap(([column, key]) => valuesIn(row, column).map((value) => `${key}=${value}`));
  }

  descriptionOf(row: Row): string {
    return this.#descriptions.map((column) => textIn(row, column)).join("\n");
  }

  /** Whether the row has a facility, or serves as a category that it is not. */
  offers(row: Row, category: Category): boolean {
    const tags = servingTags(category);
    if (tags.length === 0) return false;
    const isTagged = tags.some((tag) => {
      const [key = "", value = ""] = tag.split("=");
      return valuesIn(row, this.#handles.indexOf(key)).includes(value);
    });
    if (isTagged || this.isOsm) return isTagged;
    const cells = Object.fromEntries(this.#handles.map((handle, column) => [handle, row[column]]));
    return tagsImplied(cells).some((tag) => tags.includes(tag));
  }

  /** Whether `kindsOf` can say more of a row than its stated kinds and narrower ones. */
  get hasFileKind(): boolean {
    return this.#fileKind !== undefined;
  }

  /** The stated categories, and those that the row's name, its other cells and the file's name add. */
  kindsOf(row: Row): readonly Category[] {
    const stated = this.statedKinds(row);
    const named = categoriesNamed(this.namesOf(row)[0] ?? "", stated);
    const own = [...named.flatMap(withWider), ...(stated ?? [])];
    if (own.length === 0 && !stated) {
      const text = [...this.#telling.map((column) => textIn(row, column)), this.descriptionOf(row)].join("\n");
      const told = kindToldBy(text);
      if (told) own.push(...categoriesNamed(this.namesOf(row)[0] ?? "", [told]), told);
    }
    const ofFile = this.#fileKind;
    // A school in a list of shelters is a shelter, but a car park in a list of sights is no sight.
    const applies = ofFile && (!isKindOf(ofFile, "sight") || own.every(({ id }) => SCENERY.test(id)));
    return applies ? [...own, ...withWider(ofFile)] : own;
  }

  placeOf(entry: Entry): OwnPlace {
    const place = this.#ownCells(entry);
    const kinds = place.category && this.isOsm ? [] : this.kindsOf(entry.row);
    const isCut = this.isOsm && this.#handles.length > MANY_COLUMNS;
    return withFacts(
      place,
      kinds,
      this.#handles,
      isCut ? Object.keys(place).filter((key) => OSM_EXTRAS.test(key)) : [],
    );
  }

  #ownCells({ row, lat, lng }: Entry): Place {
    const category = this.statedKinds(row)?.[0]?.id;
    const name =
      textIn(row, this.#columns.name) || (this.namesOf(row)[0] ?? this.labelsOf(row)[0] ?? category ?? `${lat},${lng}`);
    const place: Record<string, Cell> & Place = { name, lat, lng };
    const address = this.addressOf(row);
    if (address) Object.assign(place, { address });
    if (category) place.category = category;
    for (const [column, handle] of this.#shown) {
      const cell = row[column] ?? "";
      if (cell !== "") place[handle] = cell;
    }
    return place;
  }
}

/** OpenStreetMap separates a tag's values with semicolons. */
export function valuesIn(row: Row, column: number): string[] {
  const cell = row[column];
  const text = typeof cell === "boolean" ? (cell ? "yes" : "no") : textIn(row, column);
  return text === ""
    ? []
    : text
        .toLowerCase()
        .split(";")
        .map((value) => value.trim());
}

/** Whether a tag is among the few of OpenStreetMap's thousands that a result shows. */
export function isOsmDetail(key: string): boolean {
  const handle = handleOf(key);
  return (
    KIND_KEYS.has(handle) ||
    OSM_DETAILS.test(handle) ||
    OSM_EXTRAS.test(handle) ||
    OSM_ADDRESS.some((part) => handle === `addr_${part}`)
  );
}
