/** A row's hours as people wrote them. Each is empty where the row does not say. */
export interface HoursText {
  readonly hours: string;
  /** The days on which the place is closed. */
  readonly closed: string;
  /** The days on which it is open, or those on which it is closed after a label such as `休日：`. */
  readonly days: string;
}

const HOURS = "opening_hours hours business_hours open_hours 営業時間 拝観時間 開館時間 開園時間 利用時間".split(" ");
const CLOSED = "closed closed_days 定休日 休館日 休園日 休業日 休日".split(" ");
/** Not 休日, under which a sheet may have its holiday hours or prices. */
const CLOSED_HEADINGS = CLOSED.filter((name) => name !== "休日" && name !== "closed");
const DAYS = "利用可能曜日 営業日 開館日".split(" ");
/** A remark that the place is shut for now, which leaves its usual hours in doubt. */
const SUSPENDED = /休[館業園]中|拝観休止中/;
const ENGLISH_DAYS = /^(?:(?:mo|tu|we|th|fr|sa|su|ph)[a-z]*(?:[ ,-]+|$))+$/i;

/** A heading over several columns that says nothing of whose they are. The hours under 駐車場 are not the place's. */
const GENERAL_HEADING =
  /^(?:(?:基本|詳細|施設|店舗|営業|利用|拝観|開館|ご利用)(?:情報|案内|概要)?|情報|案内|概要|(?:visitor_|general_)?(?:info|information|details)|visiting)_/;
const OPENS = /^(?:開始|開[店館園門])(?:時間|時刻)?$|^(?:opens?|from|start)$/;
const CLOSES = /^(?:終了|閉[店館園門])(?:時間|時刻)?$|^(?:closes?|to|until|end)$/;

type Cells = readonly (readonly [handle: string, text: string])[];

/** The cells in the columns that a header of two rows has under one of these headings. */
function under(cells: Cells, headings: readonly string[]): Cells {
  return cells.flatMap(([handle, text]) => {
    const heading = headings.find((name) => handle.startsWith(`${name}_`));
    return heading ? [[handle.slice(heading.length + 1), text] as const] : [];
  });
}

/** Hours that are spread over columns: an opening and a closing time, or one column for each kind of day. */
function joined(parts: Cells): string {
  const [opens, closes] = [OPENS, CLOSES].map((pattern) => parts.find(([label]) => pattern.test(label)));
  const others = parts.filter((part) => !opens || !closes || (part !== opens && part !== closes));
  const isEnglish = /^[ -~]*$/.test(parts.flat().join(""));
  return [
    ...(opens && closes ? [`${opens[1]}-${closes[1]}`] : []),
    ...others.map(([label, text]) => `${label} ${text}`),
  ].join(isEnglish ? "; " : "\n");
}

export function hoursTextOf(row: Readonly<Record<string, unknown>>): HoursText {
  const cells: Cells = Object.entries(row).flatMap(([handle, cell]) =>
    typeof cell === "string" && cell.trim() !== "" ? [[handle.replace(GENERAL_HEADING, ""), cell.trim()] as const] : [],
  );
  const first = (...handles: string[]): string =>
    handles.map((wanted) => cells.find(([handle]) => handle === wanted)?.[1]).find(Boolean) ?? "";
  const [opens, closes] = [first("開始時間"), first("終了時間")];
  const span = opens && closes ? `${opens}～${closes}` : "";
  const notes = first("利用可能日時特記事項");
  const usual = first(...HOURS) || [span, notes].filter(Boolean).join("\n") || joined(under(cells, HOURS));
  const notice = first("備考")
    .split(/(?<=[。\n])/)
    .find((sentence) => SUSPENDED.test(sentence))
    ?.trim();
  const hours = notice && !usual.includes(notice) ? `${notice}\n${usual}`.trim() : usual;
  const closed =
    first(...CLOSED) ||
    under(cells, CLOSED_HEADINGS)
      .map(([, text]) => text)
      .join("、");
  const days = first(...DAYS);
  // Closing days in English become a rule of OpenStreetMap's syntax, whose reader knows their names.
  if (hours && !days && /^[ -~]+$/.test(hours) && ENGLISH_DAYS.test(closed))
    return { hours: `${hours}; ${closed} off`, closed: "", days };
  return { hours, closed, days };
}

/** A row's hours as one text that means the same when it is read back from an `hours` column. */
export function hoursAsText(row: Readonly<Record<string, unknown>>): string | null {
  const { hours, closed, days } = hoursTextOf(row);
  return (
    [hours, days && (days.includes("休") ? days : `営業日：${days}`), closed && `定休日：${closed}`]
      .filter(Boolean)
      .join("\n") || null
  );
}
