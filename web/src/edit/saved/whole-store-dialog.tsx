import { type ReactNode, useState } from "react";
import type { Client, StoreContents } from "stepline/client";
import type { OnConflict } from "../../../../src/saved/conflict.ts";
import type { ImportReport } from "../../../../src/saved/contents.ts";
import { defineTexts, useLanguage } from "../../language.ts";
import { Dialog, Failure, onSingleClick } from "../controls.tsx";
import { useAction, useLoaded } from "../requests.ts";
import { download, ImportButton, useCarefulWrite } from "./transfer.tsx";

const useTexts = defineTexts(
  {
    title: "The store",
    about: "One file holds every program with its versions, and the examples of every namespace.",
    export: "Export",
    notExport: "The file is not an export of a store.",
    done: ({ programs, examples, skipped }: ImportReport) =>
      `Programs added: ${programs}. Examples added: ${examples}.${skipped ? ` Left as they were: ${skipped}.` : ""}`,
    deleted: "Deleted or replaced in the last 30 days",
    none: "Nothing.",
    restore: "Restore",
    more: "Show more",
  },
  {
    title: "ストア",
    about: "すべてのプログラムの各版と、すべての名前空間の例を1つのファイルにまとめます。",
    export: "書き出す",
    notExport: "このファイルはストアを書き出したものではありません。",
    done: ({ programs, examples, skipped }) =>
      `プログラム${programs}件、例${examples}件を追加しました。${skipped ? `${skipped}件はそのままにしました。` : ""}`,
    deleted: "過去30日間に削除・置換されたもの",
    none: "ありません。",
    restore: "復元",
    more: "さらに表示",
  },
);

const PAGE = 20;

interface WholeStoreDialogProps {
  readonly client: Client;
  onStepsChanged(): void;
  onClose(): void;
}

export function WholeStoreDialog({ client: { store }, onStepsChanged, onClose }: WholeStoreDialogProps): ReactNode {
  const [texts, language] = [useTexts(), useLanguage()];
  const [report, setReport] = useState<ImportReport>();
  const [shown, setShown] = useState(PAGE);
  const { error, attempt } = useAction();
  const careful = useCarefulWrite(attempt);
  const deleted = useLoaded(store.deleted);

  const takeIn = (work: (options: OnConflict) => Promise<ImportReport>): Promise<void> =>
    careful.write(async (options) => {
      setReport(undefined);
      setReport(await work(options));
      deleted.reload();
      onStepsChanged();
    });
  async function read(text: string): Promise<void> {
    let contents: StoreContents;
    try {
      contents = JSON.parse(text);
    } catch {
      throw new Error(texts.notExport);
    }
    await takeIn((options) => store.import(contents, options));
  }
  const write = async (): Promise<void> =>
    download("stepline-store.json", JSON.stringify(await store.export(), null, 2), "application/json");

  return (
    <Dialog title={texts.title} onClose={onClose}>
      <p className="muted small">{texts.about}</p>
      <div className="row">
        <ImportButton attempt={attempt} onText={read} />
        <button type="button" onClick={() => attempt(write)}>
          {texts.export}
        </button>
      </div>
      <Failure message={error ?? deleted.error} />
      {careful.question}
      {report && (
        <p className="notice" role="status">
          {[texts.done(report), ...report.warnings].join(" ")}
        </p>
      )}
      <h3>{texts.deleted}</h3>
      {deleted.value?.length === 0 && <p className="muted small">{texts.none}</p>}
      {deleted.value?.slice(0, shown).map(({ id, deletedAt, program, example }) => (
        <article key={id} className="entry">
          <div className="row wrap">
            <strong>{program?.name ?? example?.question}</strong>
            {example?.namespace && <span className="badge">{example.namespace}</span>}
            <time className="grow muted" dateTime={deletedAt}>
              {new Date(deletedAt).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" })}
            </time>
            <button
              type="button"
              onClick={onSingleClick(() => attempt(() => takeIn((options) => store.restore(id, options))))}
            >
              {texts.restore}
            </button>
          </div>
          <code className="listing">{(example ?? program?.versions.at(-1))?.program}</code>
        </article>
      ))}
      {shown < (deleted.value?.length ?? 0) && (
        <button type="button" className="end" onClick={() => setShown(shown + PAGE)}>
          {texts.more}
        </button>
      )}
    </Dialog>
  );
}
