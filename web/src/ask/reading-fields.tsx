import type { ReactNode } from "react";
import type { ReadOptions } from "stepline/client";
import { defineTexts } from "../language.ts";
import { useSession } from "../session.ts";
import type { Upload } from "./use-uploads.ts";

const useTexts = defineTexts(
  {
    legend: "How to read it",
    labels: {
      encoding: "Encoding",
      delimiter: "Separator",
      headerRow: "Header row",
      dateOrder: "Date order",
      decimal: "Decimal mark",
      sheet: "Sheet",
      keepTotals: "Total rows",
    },
    auto: "Automatic",
    allSheets: "All",
    noHeader: "0 for none",
    separators: { ",": "Comma", ";": "Semicolon", tab: "Tab", "|": "Bar" },
    orders: { dmy: "Day, month, year", mdy: "Month, day, year", ymd: "Year, month, day" },
    totals: { aside: "Set aside", kept: "Keep as data" },
    advice: (labels: readonly string[]) => `Check ${labels.map((label) => `“${label}”`).join(" and ")} above.`,
  },
  {
    legend: "読み込み方",
    labels: {
      encoding: "文字コード",
      delimiter: "区切り文字",
      headerRow: "見出しの行",
      dateOrder: "日付の順序",
      decimal: "小数点",
      sheet: "シート",
      keepTotals: "合計の行",
    },
    auto: "自動",
    allSheets: "すべて",
    noHeader: "なしは0",
    separators: { ",": "カンマ", ";": "セミコロン", tab: "タブ", "|": "縦線" },
    orders: { dmy: "日・月・年", mdy: "月・日・年", ymd: "年・月・日" },
    totals: { aside: "除く", kept: "データとして残す" },
    advice: (labels) => `上の${labels.map((label) => `「${label}」`).join("と")}を確認してください。`,
  },
);

const ENCODINGS = {
  "utf-8": "UTF-8",
  shift_jis: "Shift_JIS",
  "euc-jp": "EUC-JP",
  "windows-1252": "Windows-1252",
  "windows-1250": "Windows-1250",
  "windows-1251": "Windows-1251",
  gbk: "GBK",
  big5: "Big5",
  "euc-kr": "EUC-KR",
  "utf-16le": "UTF-16",
};
const DECIMALS = { ".": "1,234.5", ",": "1.234,5" };
const WORKBOOK = /\.(xls[xmb]?|ods)$/i;

type Field = Exclude<keyof ReadOptions, "caption">;

/** The reader's messages name the option that would settle a doubt, followed by its flag. */
const names = (message: string, field: string): boolean => message.includes(`${field} (--`);

/** Points to the fields that a message asks for, in place of the flags that it names. */
export function useAdvice(): (message: string) => string {
  const texts = useTexts();
  return (message) => {
    const labels = Object.entries(texts.labels).flatMap(([field, label]) => (names(message, field) ? label : []));
    return labels.length > 0 ? texts.advice(labels) : "";
  };
}

export function ReadingFields({ upload }: { upload: Upload }): ReactNode {
  const [texts, { setReading }] = [useTexts(), useSession().uploads];
  const { reading, error, file, sheetNames = [] } = upload;
  const isWorkbook = WORKBOOK.test(file.name);
  if (error?.status === 413 || /\.(parquet|km[lz]|gpx)$/i.test(file.name)) return null;

  const attributes = (field: Field) => ({
    id: `reading-${field}`,
    value: String(reading[field] ?? ""),
    "aria-invalid": names(error?.message ?? "", field),
    onChange({ target: { value } }: { target: { value: string } }): void {
      const typed = field === "headerRow" ? Number(value) : field === "keepTotals" ? true : value;
      setReading(upload, { ...reading, [field]: value === "" ? undefined : typed });
    },
  });
  const labelled = (field: Field, control: ReactNode): ReactNode => (
    <div>
      <label htmlFor={`reading-${field}`}>{texts.labels[field]}</label>
      {control}
    </div>
  );
  const menu = (field: Field, choices: Record<string, string>, unset = texts.auto): ReactNode =>
    labelled(
      field,
      <select {...attributes(field)}>
        <option value="">{unset}</option>
        {Object.entries(choices).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>,
    );
  const sheets = Object.fromEntries(sheetNames.map((name) => [name, name]));
  return (
    <fieldset className="reading" aria-label={texts.legend}>
      {isWorkbook && sheetNames.length > 0 && menu("sheet", sheets, texts.allSheets)}
      {isWorkbook && sheetNames.length === 0 && labelled("sheet", <input {...attributes("sheet")} />)}
      {!isWorkbook && menu("encoding", ENCODINGS)}
      {!isWorkbook && menu("delimiter", texts.separators)}
      {labelled(
        "headerRow",
        <input type="number" min={0} placeholder={texts.auto} title={texts.noHeader} {...attributes("headerRow")} />,
      )}
      {menu("dateOrder", texts.orders)}
      {menu("decimal", DECIMALS)}
      {menu("keepTotals", { true: texts.totals.kept }, texts.totals.aside)}
    </fieldset>
  );
}
