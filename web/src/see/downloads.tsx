import { type ReactNode, useState } from "react";
import { RequestError, type Result } from "stepline/client";
import { fileNameOf } from "../../../src/exports/file-name.ts";
import { Icon } from "../icon.tsx";
import { defineTexts, useLanguage } from "../language.ts";
import { useSession } from "../session.ts";
import { isTable } from "./cells.tsx";
import { useRefusalText } from "./refusal.ts";
import { type Format, formatsFor, toExport } from "./to-export.ts";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  {
    download: (format: string) => `Download ${format}`,
    names: { html: "Report", ics: "Calendar" },
    preparing: "Preparing the file…",
    barred: (provider: string) => `${provider} does not allow downloads.`,
    changed: "The whole table could not be fetched as it was. Ask again, and then download.",
    tooMany: (rows: number) => `A download holds at most ${rows.toLocaleString()} rows. Ask for fewer.`,
    unfit: "This answer cannot be written in that format.",
  },
  {
    download: (format) => `${format}をダウンロード`,
    names: { html: "レポート", ics: "カレンダー" },
    preparing: "ファイルを準備しています…",
    barred: (provider) => `${provider}の規約により、ダウンロードできません。`,
    changed: "表の全体を同じ内容で取得できませんでした。もう一度質問してからダウンロードしてください。",
    tooMany: (rows) => `ダウンロードできるのは${rows.toLocaleString()}行までです。行数を絞って質問してください。`,
    unfit: "この回答はその形式では書き出せません。",
  },
);

const KEEP_URL_MS = 60_000;

export function Downloads({ result, isWhole }: { result: Result; isWhole: boolean }): ReactNode {
  const [{ stepline, rerun }, { shown, scene }] = [useSession(), useView()];
  const [texts, language, refusalText] = [useTexts(), useLanguage(), useRefusalText()];
  const [message, setMessage] = useState<{ tone: "plain" | "warn" | "bad"; text: string }>();
  const barred = result.attributions.find(({ restrictions }) => restrictions?.includes("no_export"));
  if (barred) return <p className="muted small barred">{texts.barred(barred.provider)}</p>;
  const names = { csv: "CSV", xlsx: "Excel", geojson: "GeoJSON", kml: "KML", gpx: "GPX", svg: "SVG", ...texts.names };

  /** A Result holds only a large table's first rows, so its program runs again for all of them. */
  async function withAllRows(): Promise<Result> {
    const cut = result.value;
    if (!isTable(cut) || !cut.truncated) return result;
    const again = await rerun();
    const whole = again?.value;
    if (!again || !isTable(whole) || whole.rowCount !== cut.rowCount || `${whole.header}` !== `${cut.header}`)
      throw new Error(texts.changed);
    if (whole.truncated) throw new Error(texts.tooMany(whole.rows.length));
    return { ...result, value: whole, geojson: again.geojson };
  }

  async function save(format: Format): Promise<void> {
    setMessage({ tone: "plain", text: texts.preparing });
    const { question } = shown;
    const exported = { ...toExport(await withAllRows(), format, language, isWhole), question, language };
    const { file, notes } = await stepline.client.export(exported, format);
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: fileNameOf(question, format) }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
    setMessage(notes.length > 0 ? { tone: "warn", text: notes.join(" ") } : undefined);
  }

  function fail(error: Error): void {
    const text = !(error instanceof RequestError)
      ? error.message
      : error.status === 400
        ? texts.unfit
        : refusalText(error);
    setMessage({ tone: "bad", text });
  }

  return (
    <>
      <div className="downloads">
        <Icon name="download" />
        {formatsFor(scene, result).map((format) => (
          <button
            key={format}
            type="button"
            className="quiet"
            aria-label={texts.download(names[format])}
            onClick={({ detail: clicks }) => clicks < 2 && message?.tone !== "plain" && save(format).catch(fail)}
          >
            {names[format]}
          </button>
        ))}
      </div>
      {message && (
        <p className={`notice ${message.tone}`} role={message.tone === "plain" ? "status" : "alert"}>
          {message.text}
        </p>
      )}
    </>
  );
}
