/** Parts of a temple or a museum, whose hours are never those of the whole. */
const ANNEX =
  "宝物[殿館]|霊宝館|収蔵庫|授与所|社務所|寺務所|納経所?|[ご御]?朱印|[ご御]?祈祷|[ご御]?祈願|お守り|特別(?:参拝|拝観)|法堂|御殿|資料[室館]|展示室|図書[室館]|売店|ミュージアムショップ|駐車場|トイレ|足湯";
/** These may be the place's main business, so they count as a part only in brackets or a footnote. */
const SIDELINE =
  "喫茶|茶房|茶室|カフェ|レストラン|食堂|飲食|ショップ|体験|貸出|返却|会議室|建物内部?|内部|堂内|本堂|内拝観|団体|電話|朝食";
const ABOUT = `(?:ただし、?)?[^\\d()※\\n、]{0,8}?(?:${ANNEX}|${SIDELINE})`;
const HAS_HOURS = /\d(?:時|:\d\d)|自由|終日|常時/;

const ASIDES = [
  new RegExp(`\\(${ABOUT}[^()]*\\)`, "g"),
  new RegExp(`※${ABOUT}[^※\\n]*|※[^※\\n]*は[^※\\n]{0,6}(?:${ANNEX})[をは][^※\\n]*`, "g"),
  new RegExp(`(?<=[時分由日で)。] ?)(?:${ANNEX})[^※\\n休]*(?=$|※|\\n)`, "g"),
  // A named building or activity with hours of its own.
  /(?<=[時分由で)。] ?)※?(?:ただし、?)?(?![開閉休全本])[^\d\s()※、~曜期季]{1,12}?(?:(?<![開閉入来])[館殿堂庵室苑亭]|写経|坐禅|体験)(?:拝観)?(?: |は)\d\d?時[^※\n休]*(?=$|※|\n)/g,
];

/** Hours without the remarks on a part of the place, such as its treasure hall, which come after those of the whole. */
export function withoutAsides(plain: string, isHours: boolean): string {
  return ASIDES.slice(0, isHours ? undefined : 2).reduce(
    (text, aside) =>
      text.replace(aside, (match, at: number) => {
        const isAfterMain = isHours
          ? HAS_HOURS.test(text.slice(0, at))
          : /[日休\d]/.test(text.slice(0, at).replace(/^休日 ?:/, ""));
        // "Only the main hall" and "the hall too" are about the whole.
        return isAfterMain && !/のみ(?:営業|開|拝観|見学)|全館|含む/.test(match) ? "" : match;
      }),
    plain,
  );
}
