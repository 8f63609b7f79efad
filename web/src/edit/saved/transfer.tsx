import { type ReactNode, useRef, useState } from "react";
import type { OnConflict } from "../../../../src/saved/conflict.ts";
import { defineTexts } from "../../language.ts";
import { Confirm } from "../controls.tsx";
import { isConflict } from "../requests.ts";

const useTexts = defineTexts(
  {
    import: "Import",
    notText: "The file is not UTF-8 text.",
    conflict:
      "The store has something else under the same name, so nothing was changed. What you replace can be restored.",
    details: "Which",
    skip: "Keep what is stored",
    replace: "Replace it",
  },
  {
    import: "読み込む",
    notText: "このファイルはUTF-8のテキストではありません。",
    conflict: "同じ名前で別の内容が保存されているため、何も変更していません。置き換えたものは復元できます。",
    details: "該当するもの",
    skip: "保存済みのものを残す",
    replace: "置き換える",
  },
);

type Attempt = (work: () => Promise<void>) => void;
type Write = (options: OnConflict) => Promise<void>;

/** `write` overwrites nothing. On a conflict, `question` asks what to do and tries again. */
export function useCarefulWrite(attempt: Attempt): { write(work: Write): Promise<void>; question: ReactNode } {
  const texts = useTexts();
  const [refused, setRefused] = useState<{ work: Write; message: string }>();
  async function write(work: Write, onConflict: OnConflict["onConflict"] = "refuse"): Promise<void> {
    setRefused(undefined);
    await work({ onConflict }).catch((reason: Error) => {
      if (!isConflict(reason)) throw reason;
      setRefused({ work, message: reason.message });
    });
  }
  const question = refused && (
    <Confirm
      actions={{
        [texts.skip]: () => attempt(() => write(refused.work, "skip")),
        [texts.replace]: () => attempt(() => write(refused.work, "replace")),
      }}
      onCancel={() => setRefused(undefined)}
    >
      <p>{texts.conflict}</p>
      <details className="fold">
        <summary>{texts.details}</summary>
        {refused.message}
      </details>
    </Confirm>
  );
  return { write, question };
}

export function ImportButton({
  attempt,
  onText,
}: {
  attempt: Attempt;
  onText(text: string): Promise<void>;
}): ReactNode {
  const texts = useTexts();
  const picker = useRef<HTMLInputElement>(null);
  async function read(file: File): Promise<void> {
    const text = await file.text();
    if (text.includes("\ufffd")) throw new Error(texts.notText);
    await onText(text);
  }
  return (
    <>
      <button type="button" onClick={() => picker.current?.click()}>
        {texts.import}
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) attempt(() => read(file));
          target.value = "";
        }}
      />
    </>
  );
}

const KEEP_URL_MS = 60_000;

export function download(name: string, text: string, type: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
