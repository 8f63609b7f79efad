import type { Place } from "../../runtime/values/place.ts";
import { entryFee } from "./entry-fee.ts";

/** The handles that each fact goes by, the likeliest first. The Japanese are those of the government's standard data sets. */
const HANDLES = {
  description: "description 説明 概要 紹介 紹介文 説明文 desc summary comment note notes メモ コメント",
  description_en: "description_en 説明_英語",
  phone: "phone tel telephone contact_phone 電話番号 連絡先電話番号 電話",
  url: "url website contact_website homepage ホームページ link google_maps_url",
  fee: "料金_基本 料金_詳細 料金 拝観料 入場料 入館料 入園料 admission entry_fee charge fee",
  name_en: "name_en 名称_英語 名称_英字 english_name 英語名 英名",
  romanised: "name_ja_latn name_ja_rm int_name brand_en",
  reading: "名称_カナ 名称_かな name_ja_hira name_ja_kana ふりがな フリガナ kana",
  access: "バリアフリー情報",
};
const LISTS = new Map(Object.entries(HANDLES).map(([fact, handles]) => [fact, handles.split(" ")]));

type Fact = keyof typeof HANDLES;
type Cells = Readonly<Record<string, unknown>>;

/** The handles of the cells that were worked out from a row's own. A symbol survives spreading, and is never a column. */
export const DERIVED: unique symbol = Symbol("derived");
export type OwnPlace = Place & { readonly [DERIVED]?: readonly string[] };

export function handlesOfFact(fact: Fact): readonly string[] {
  return LISTS.get(fact) ?? [];
}

/** A fact from whichever column has it. */
export function factIn(cells: Cells, fact: Fact): string | undefined {
  for (const handle of handlesOfFact(fact)) {
    const cell = cells[handle];
    if (typeof cell === "number" || (typeof cell === "string" && cell.trim() !== "")) return String(cell).trim();
    // A column of yes and no has been read as booleans.
    if (cell === false && fact === "fee") return "no";
  }
  return undefined;
}

/** What one adult pays to go in. */
export function feeIn(cells: Cells): number | undefined {
  const text = factIn(cells, "fee");
  return text === undefined ? undefined : entryFee(text);
}

/** OpenStreetMap's tags for what the standard data sets say in words. */
export function tagsImplied(cells: Cells): string[] {
  const access = factIn(cells, "access") ?? "";
  const isMarked = (handle: string): boolean =>
    cells[handle] === true || /^(?:有り?|あり|可|○|〇)$/.test(String(cells[handle]));
  return [
    ...(/車(?:椅子|いす|イス)可/.test(access) || isMarked("車椅子可") || isMarked("車椅子使用者用トイレ有無")
      ? ["wheelchair=yes"]
      : []),
    ...(/トイレ[有あ]り/.test(access) || isMarked("トイレ") ? ["toilets=yes"] : []),
    ...(isMarked("乳幼児用設備設置トイレ有無") ? ["changing_table=yes"] : []),
    ...(feeIn(cells) === 0 ? ["fee=no"] : []),
  ];
}
