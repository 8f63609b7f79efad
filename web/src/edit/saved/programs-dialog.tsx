import { type ReactNode, useCallback, useState } from "react";
import type { Client, SavedProgram, StoredExample } from "stepline/client";
import { defineTexts, useLanguage } from "../../language.ts";
import { Confirm, Dialog, Failure, onSingleClick } from "../controls.tsx";
import { isConflict, useAction, useLoaded } from "../requests.ts";
import { TriggerSummary } from "./trigger-list.tsx";

const useTexts = defineTexts(
  {
    title: "Saved programs",
    none: "Nothing is saved yet.",
    version: (version: number) => `Version ${version}`,
    published: "published",
    publish: "Publish",
    unpublish: "Unpublish",
    open: "Open",
    remove: "Delete",
    confirm: "Delete it",
    restorable: (name: string) => `Delete every version of ${name}? For 30 days you can restore it, under Store.`,
    callers: (count: number) => `Examples that call it cannot be used without it (${count}):`,
    stale: "Someone else has changed this program, so nothing was done. This is how it stands now.",
  },
  {
    title: "保存したプログラム",
    none: "保存したプログラムはまだありません。",
    version: (version) => `第${version}版`,
    published: "公開中",
    publish: "公開",
    unpublish: "公開をやめる",
    open: "開く",
    remove: "削除",
    confirm: "削除する",
    restorable: (name) => `${name}のすべての版を削除しますか？30日間は「ストア」から復元できます。`,
    callers: (count) => `このプログラムを呼び出している${count}件の例が使えなくなります。`,
    stale: "ほかの人がこのプログラムを変更したため、何もしていません。現在の状態を表示しています。",
  },
);

const CALLERS_SHOWN = 5;

interface ProgramsDialogProps {
  readonly client: Client;
  readonly current: string | undefined;
  onOpen(saved: SavedProgram): void;
  /** After a program was published or withdrawn, or with no `publishedVersion`, deleted. */
  onChanged(name: string, publishedVersion?: number | null): void;
  onClose(): void;
}

export function ProgramsDialog({ client, current, onOpen, onChanged, onClose }: ProgramsDialogProps): ReactNode {
  const texts = useTexts();
  const language = useLanguage();
  const [chosen, setChosen] = useState(current);
  const { error, attempt } = useAction();
  const loaded = useLoaded(
    useCallback(async () => {
      const programs = await client.programs.list();
      const name = (programs.find((program) => program.name === chosen) ?? programs[0])?.name;
      return { programs, name, versions: name ? await client.programs.versions(name) : [] };
    }, [client, chosen]),
  );
  const { programs, name, versions } = loaded.value ?? {};
  const [deleting, setDeleting] = useState<{ name: string; callers: StoredExample[] }>();
  const change = (subject: string, version?: number | null): void =>
    attempt(async () => {
      const { latestVersion: baseVersion, publishedVersion: basePublished } = versions?.[0] ?? {};
      try {
        if (version === undefined) await client.programs.delete(subject, { baseVersion });
        else await client.programs.publish(subject, version, { baseVersion, basePublished });
        onChanged(subject, version);
      } catch (reason) {
        throw isConflict(reason) ? new Error(texts.stale) : reason;
      } finally {
        setDeleting(undefined);
        loaded.reload();
      }
    });
  const askToDelete = (subject: string): void =>
    attempt(async () => setDeleting({ name: subject, callers: await client.examples.calling(subject) }));

  return (
    <Dialog title={texts.title} onClose={onClose}>
      <Failure message={error ?? loaded.error} />
      {programs?.length === 0 && <p className="muted">{texts.none}</p>}
      {name && (
        <div className="shelf">
          <ul>
            {programs?.map((program) => (
              <li key={program.name}>
                <button type="button" aria-pressed={program.name === name} onClick={() => setChosen(program.name)}>
                  <code>{program.name}</code>
                </button>
              </li>
            ))}
          </ul>
          <div className="stack">
            <div className="row">
              <h3 className="grow">{name}</h3>
              <button
                type="button"
                className="quiet"
                aria-label={`${texts.remove}: ${name}`}
                onClick={() => askToDelete(name)}
              >
                {texts.remove}
              </button>
            </div>
            {deleting?.name === name && (
              <Confirm actions={{ [texts.confirm]: () => change(name) }} onCancel={() => setDeleting(undefined)}>
                <p>{texts.restorable(name)}</p>
                {deleting.callers.length > 0 && <p>{texts.callers(deleting.callers.length)}</p>}
                {deleting.callers.slice(0, CALLERS_SHOWN).map(({ id, namespace, question }) => (
                  <q key={`${namespace} ${id}`}>{question}</q>
                ))}
              </Confirm>
            )}
            {versions?.map((saved) => {
              const { version, savedAt, summary, parameters, program } = saved;
              const isPublished = version === saved.publishedVersion;
              return (
                <article key={version} className="entry" aria-label={texts.version(version)}>
                  <div className="row wrap">
                    <strong>{texts.version(version)}</strong>
                    {isPublished && <span className="badge live">{texts.published}</span>}
                    <time className="grow muted" dateTime={savedAt}>
                      {new Date(savedAt).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" })}
                    </time>
                    <button type="button" onClick={onSingleClick(() => change(name, isPublished ? null : version))}>
                      {isPublished ? texts.unpublish : texts.publish}
                    </button>
                    <button type="button" onClick={() => onOpen(saved)}>
                      {texts.open}
                    </button>
                  </div>
                  {summary && <p>{summary}</p>}
                  {parameters.length > 0 && (
                    <code className="muted">{parameters.map((each) => `${each.name}: ${each.type}`).join(", ")}</code>
                  )}
                  {saved.triggers?.map((trigger, index) => (
                    <TriggerSummary key={index} trigger={trigger} />
                  ))}
                  <code className="listing">{program}</code>
                </article>
              );
            })}
          </div>
        </div>
      )}
    </Dialog>
  );
}
