import { type ReactNode, useCallback, useState } from "react";
import type { Client, StoredExample } from "stepline/client";
import { IconButton } from "../../icon.tsx";
import { defineTexts } from "../../language.ts";
import { Confirm, Dialog, Failure } from "../controls.tsx";
import { isConflict, useAction, useLoaded } from "../requests.ts";
import { download, ImportButton, useCarefulWrite } from "./transfer.tsx";

const useTexts = defineTexts(
  {
    title: "Examples",
    namespace: "Namespace",
    shared: "Shared by all",
    none: "No examples are stored here. Run a program and keep it, or import a file.",
    open: "Open",
    export: "Export",
    imported: (count: number) => `Examples imported: ${count}`,
    remove: "Delete",
    confirm: "Delete it",
    restorable: "Delete this example? For 30 days you can restore it, under Store.",
    stale: "Someone else has changed this example, so it was not deleted.",
    earlier: "Previous page",
    later: "Next page",
  },
  {
    title: "例",
    namespace: "名前空間",
    shared: "すべてに共通",
    none: "ここに例はありません。プログラムを実行して残すか、ファイルを読み込んでください。",
    open: "開く",
    export: "書き出す",
    imported: (count) => `${count}件の例を読み込みました`,
    remove: "削除",
    confirm: "削除する",
    restorable: "この例を削除しますか？30日間は「ストア」から復元できます。",
    stale: "ほかの人がこの例を変更したため、削除していません。",
    earlier: "前のページ",
    later: "次のページ",
  },
);

const PAGE = 20;

interface ExamplesDialogProps {
  readonly client: Client;
  readonly current: string | undefined;
  onOpen(example: StoredExample): void;
  onClose(): void;
}

export function ExamplesDialog({ client, current, onOpen, onClose }: ExamplesDialogProps): ReactNode {
  const texts = useTexts();
  const [{ namespace, offset }, setPlace] = useState({ namespace: current, offset: 0 });
  const [imported, setImported] = useState<number>();
  const [deleting, setDeleting] = useState<StoredExample>();
  const { error, attempt } = useAction();
  const careful = useCarefulWrite(attempt);
  const loaded = useLoaded(
    useCallback(() => client.examples.list({ namespace, offset, limit: PAGE }), [client, namespace, offset]),
  );
  const { examples = [], total = 0, namespaces = [] } = loaded.value ?? {};
  const turn = (pages: number): void => setPlace({ namespace, offset: offset + pages * PAGE });

  async function remove({ id, namespace, program }: StoredExample): Promise<void> {
    await client.examples.delete(id, { namespace, baseProgram: program }).catch((reason: unknown) => {
      loaded.reload();
      throw isConflict(reason) ? new Error(texts.stale) : reason;
    });
    if (examples.length === 1 && offset > 0) turn(-1);
    else loaded.reload();
  }
  const read = (text: string): Promise<void> =>
    careful.write(async (options) => {
      setImported(undefined);
      setImported(await client.examples.import(text, { namespace, ...options }));
      loaded.reload();
    });
  const write = async (): Promise<void> =>
    download("examples.txt", await client.examples.export({ namespace }), "text/plain");

  return (
    <Dialog title={texts.title} onClose={onClose}>
      <div className="row">
        <select
          className="grow"
          aria-label={texts.namespace}
          value={namespace ?? ""}
          onChange={({ target }) => setPlace({ namespace: target.value || undefined, offset: 0 })}
        >
          {[...new Set(["", ...namespaces, namespace ?? ""])].map((name) => (
            <option key={name} value={name}>
              {name || texts.shared}
            </option>
          ))}
        </select>
        <ImportButton attempt={attempt} onText={read} />
        <button type="button" onClick={() => attempt(write)}>
          {texts.export}
        </button>
      </div>
      <Failure message={error ?? loaded.error} />
      {careful.question}
      {imported !== undefined && (
        <p className="notice" role="status">
          {texts.imported(imported)}
        </p>
      )}
      {loaded.value?.total === 0 && <p className="muted small">{texts.none}</p>}
      {examples.map((example) => (
        <article key={`${example.namespace} ${example.id}`} className="entry">
          <div className="row">
            <h3 className="grow">{example.question}</h3>
            <button
              type="button"
              className="quiet"
              aria-label={`${texts.remove}: ${example.question}`}
              onClick={() => setDeleting(example)}
            >
              {texts.remove}
            </button>
            <button type="button" onClick={() => onOpen(example)}>
              {texts.open}
            </button>
          </div>
          {deleting === example && (
            <Confirm
              actions={{ [texts.confirm]: () => attempt(() => remove(example)) }}
              onCancel={() => setDeleting(undefined)}
            >
              <p>{texts.restorable}</p>
            </Confirm>
          )}
          <code className="listing">{example.program}</code>
        </article>
      ))}
      {total > PAGE && (
        <div className="row end small">
          <IconButton icon="left" label={texts.earlier} disabled={offset === 0} onClick={() => turn(-1)} />
          {offset + 1}–{offset + examples.length} / {total}
          <IconButton icon="right" label={texts.later} disabled={offset + PAGE >= total} onClick={() => turn(1)} />
        </div>
      )}
    </Dialog>
  );
}
