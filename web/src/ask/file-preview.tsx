import { type ReactNode, useEffect, useRef, useState } from "react";
import type { SheetReport } from "stepline/client";
import { defineTexts } from "../language.ts";
import { DataTable } from "../see/data-table.tsx";
import { useRefusalText } from "../see/refusal.ts";
import { useSession } from "../session.ts";
import { ReadingFields, useAdvice } from "./reading-fields.tsx";
import type { Upload } from "./use-uploads.ts";

const useTexts = defineTexts(
  {
    knownAs: "Programs know it as",
    reading: "Reading…",
    unread: "This file could not be read.",
    inDoubt: "This file could not be read without guessing.",
    details: "Details",
    remarks: (count: number) => `${count} ${count === 1 ? "remark" : "remarks"} on how it was read`,
    setAside: (rows: string) => `Not read as data: row ${rows}.`,
    types: {} as Record<string, string>,
    size: (rows: number, columns: number) => `${rows.toLocaleString()} rows × ${columns} columns`,
    header: (rows: readonly number[]) => (rows.length > 0 ? `header in row ${rows.join(", ")}` : "no header"),
    remove: "Remove",
    done: "Done",
  },
  {
    knownAs: "プログラムでの名前:",
    reading: "読み込み中…",
    unread: "このファイルは読み込めませんでした。",
    inDoubt: "このファイルは読み込み方を決められませんでした。",
    details: "詳細",
    remarks: (count) => `読み込みについての注意（${count}件）`,
    setAside: (rows) => `${rows}行目はデータとして読み込んでいません。`,
    types: {
      text: "文字",
      integer: "整数",
      number: "数値",
      boolean: "真偽",
      date: "日付",
      timestamp: "日時",
      geometry: "図形",
    },
    size: (rows, columns) => `${rows.toLocaleString()}行 × ${columns}列`,
    header: (rows) => (rows.length > 0 ? `見出しは${rows.join("、")}行目` : "見出しなし"),
    remove: "削除",
    done: "完了",
  },
);

const LISTED_ROWS = 5;

function Sheet({ sheet }: { sheet: SheetReport }): ReactNode {
  const texts = useTexts();
  const { name, format, encoding, headerRows, columns, rows, rowCount, warnings, setAside } = sheet;
  const advice = useAdvice()(warnings.map(({ message }) => message).join());
  const aside =
    setAside
      .slice(0, LISTED_ROWS)
      .map(({ row, text }) => `${row} (${text.slice(0, 30)})`)
      .join(", ") + (setAside.length > LISTED_ROWS ? " …" : "");
  const facts = [texts.size(rowCount, columns.length), format, encoding, headerRows && texts.header(headerRows)];
  const header = columns.map((column) => column.header);
  const types = columns.map(({ type, unit }) => `${texts.types[type] ?? type}${unit ? ` (${unit})` : ""}`);
  return (
    <section className="stack">
      <h3>
        {/^(xls|ods)/.test(format) && `${name} · `}
        <span className="muted">{facts.filter(Boolean).join(" · ")}</span>
      </h3>
      {warnings.length > 0 && (
        <div className="notice warn">
          <p>
            {aside && texts.setAside(aside)} {advice}
          </p>
          <details className="fold">
            <summary>{texts.remarks(warnings.length)}</summary>
            {warnings.map(({ message }) => (
              <p key={message} lang="en">
                {message}
              </p>
            ))}
          </details>
        </div>
      )}
      <DataTable
        label={name}
        notes={types}
        table={{ header, columns, rows, rowCount, truncated: rows.length < rowCount }}
      />
    </section>
  );
}

/** Shows nothing for a file that the browser cannot draw. */
function FileImage({ file }: { file: File }): ReactNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [file]);
  return url && <img className="picture" src={url} alt={file.name} onError={() => setUrl(undefined)} />;
}

/** A file as the server read it, so that a misreading shows before any question is asked. */
export function FilePreview({ upload }: { upload: Upload }): ReactNode {
  const { name, file, sheets, error, isReading } = upload;
  const [refusalText, adviceFor] = [useRefusalText(), useAdvice()];
  const { remove, preview } = useSession().uploads;
  const texts = useTexts();
  const advice = error && (error.status === 400 ? adviceFor(error.message) : refusalText(error));
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-busy={isReading} aria-labelledby="file-name" onClose={() => preview(undefined)}>
      <div className="row">
        <div className="grow">
          <h2 id="file-name">{file.name}</h2>
          <p className="muted small">
            {texts.knownAs} <code>{name}</code>
          </p>
        </div>
        <button type="button" className="primary" onClick={() => dialog.current?.close()}>
          {texts.done}
        </button>
        <button type="button" onClick={() => remove(name)}>
          {texts.remove}
        </button>
      </div>
      {upload.isTable ? <ReadingFields upload={upload} /> : sheets && <FileImage file={file} />}
      {error && (
        <div className="notice bad" role="alert">
          <p>
            {error.status === 400 && advice ? texts.inDoubt : texts.unread} {advice}
          </p>
          <details className="fold" open={!advice}>
            <summary>{texts.details}</summary>
            <p lang="en">{error.message}</p>
          </details>
        </div>
      )}
      {isReading && !sheets && <p role="status">{texts.reading}</p>}
      {sheets?.map((sheet) => (
        <Sheet key={`${sheet.name} ${sheet.columns.length}`} sheet={sheet} />
      ))}
    </dialog>
  );
}
