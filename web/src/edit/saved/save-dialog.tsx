import { type ReactNode, useState } from "react";
import { type Client, RequestError, type SavedProgram } from "stepline/client";
import { defineTexts } from "../../language.ts";
import { Confirm, Dialog, Failure, Labelled } from "../controls.tsx";
import { isConflict, useAction } from "../requests.ts";
import type { Draft } from "../use-draft.ts";
import { declared, isMisnamed, isMistyped } from "./parameters.ts";
import { declaredTrigger, isBlank, TriggerList, typedTrigger } from "./trigger-list.tsx";

const useTexts = defineTexts(
  {
    title: "Save the program",
    name: "Name",
    summary: "What it does, in one line",
    parameters: "Parameters",
    none: "none",
    publish: "Publish it: calls run this version, and it becomes a step",
    save: "Save version",
    exists: (name: string) => `${name} already exists.`,
    changed: (name: string) => `${name} has changed since you opened it.`,
    gone: (name: string) => `${name} has been deleted since you opened it.`,
    state: (latest: number, published: number | null) =>
      `${published ? `Version ${published} is` : "No version is"} published, and this is the latest, version ${latest}:`,
    saveAs: (version: number, publishes: boolean) => `Save ${publishes ? "and publish " : ""}as version ${version}`,
    file: (name: string) =>
      `${name} is a file dropped on this page, which the server does not keep. A saved program takes it from its caller.`,
    makeParameter: "Make it a parameter",
    misnamed: (name: string) =>
      `The parameter "${name}" needs a name of ASCII letters, digits and _, as in CITY. Rename it under Parameters and in the text.`,
    mistyped: (name: string) => `The default of ${name} is not of its type.`,
  },
  {
    title: "プログラムを保存",
    name: "名前",
    summary: "何をするか（1行）",
    parameters: "パラメーター",
    none: "なし",
    publish: "公開する（呼び出しはこの版を実行し、ステップとしても使えます）",
    save: "この版を保存",
    exists: (name) => `${name}はすでにあります。`,
    changed: (name) => `${name}は、開いた後に変更されています。`,
    gone: (name) => `${name}は、開いた後に削除されています。`,
    state: (latest, published) =>
      `${published ? `第${published}版が公開中です` : "公開中の版はありません"}。最新の第${latest}版は次のとおりです。`,
    saveAs: (version, publishes) => `第${version}版として保存${publishes ? "して公開" : ""}`,
    file: (name) =>
      `${name}はこのページに追加したファイルで、サーバーには残りません。保存するプログラムでは、呼び出す側から受け取ります。`,
    makeParameter: "パラメーターにする",
    misnamed: (name) =>
      `パラメーター「${name}」の名前は、CITYのように半角の英数字と _ にします。「パラメーター」とテキストの両方で変更してください。`,
    mistyped: (name) => `${name}の既定値が型に合いません。`,
  },
);

interface SaveDialogProps {
  readonly client: Client;
  readonly draft: Draft;
  readonly usedFiles: Readonly<Record<string, unknown>>;
  onChange(part: Partial<Draft>): void;
  onSaved(saved: SavedProgram): void;
  onClose(): void;
}

export function SaveDialog({ client, draft, usedFiles, onChange, onSaved, onClose }: SaveDialogProps): ReactNode {
  const texts = useTexts();
  const { text, parameters, saved } = draft;
  const [name, setName] = useState(saved?.name ?? "");
  const [summary, setSummary] = useState(saved?.summary ?? "");
  const [triggers, setTriggers] = useState(saved?.triggers?.map(typedTrigger) ?? []);
  const [publish, setPublish] = useState(!saved);
  const [conflict, setConflict] = useState<{ latest?: SavedProgram }>();
  const { error, attempt } = useAction();
  const wanted = name.trim().toUpperCase().replaceAll("-", "_");
  const opened = saved?.name === wanted ? saved : undefined;
  const files = Object.keys(usedFiles).filter((file) => !parameters.some((parameter) => parameter.name === file));
  const misnamed = parameters.find(isMisnamed);

  async function latestVersion(): Promise<SavedProgram | undefined> {
    try {
      return (await client.programs.versions(wanted))[0];
    } catch (reason) {
      if (reason instanceof RequestError && reason.status === 404) return undefined;
      throw reason;
    }
  }

  async function save(base: SavedProgram | undefined): Promise<void> {
    const mistyped = parameters.find((parameter) => parameter.default !== undefined && isMistyped(parameter));
    if (mistyped) throw new Error(texts.mistyped(mistyped.name));
    const definition = {
      program: text,
      summary,
      parameters: parameters.map(declared),
      triggers: triggers.length > 0 ? triggers.map(declaredTrigger) : undefined,
      publish,
    };
    const based = {
      baseVersion: base?.latestVersion ?? 0,
      basePublished: publish ? base?.publishedVersion : undefined,
    };
    try {
      onSaved(await client.programs.save(name.trim(), { ...definition, ...based }));
    } catch (reason) {
      if (!isConflict(reason)) throw reason;
      setConflict({ latest: await latestVersion() });
    }
  }

  const latest = conflict?.latest;
  return (
    <Dialog title={texts.title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(() => save(opened));
        }}
      >
        <Labelled label={texts.name}>
          <input
            data-first
            required
            placeholder="CAFES_NEAR"
            value={name}
            onChange={({ target }) => {
              setName(target.value);
              setConflict(undefined);
            }}
          />
        </Labelled>
        <Labelled label={texts.summary}>
          <input value={summary} onChange={({ target }) => setSummary(target.value)} />
        </Labelled>
        <p className="small">
          <span className="muted">{texts.parameters}: </span>
          {parameters.map((parameter) => `${parameter.name} (${parameter.type})`).join(", ") || texts.none}
        </p>
        <TriggerList triggers={triggers} onChange={setTriggers} />
        <label className="tick">
          <input type="checkbox" checked={publish} onChange={({ target }) => setPublish(target.checked)} />
          {texts.publish}
        </label>
        {files.map((file) => (
          <div key={file} className="notice warn confirm">
            <p>{texts.file(file)}</p>
            <button
              type="button"
              className="end"
              onClick={() => onChange({ parameters: [...parameters, { name: file, type: "table", trial: "" }] })}
            >
              {texts.makeParameter}
            </button>
          </div>
        ))}
        {misnamed && <p className="notice warn">{texts.misnamed(misnamed.name)}</p>}
        {conflict && (
          <Confirm
            actions={{ [texts.saveAs((latest?.version ?? 0) + 1, publish)]: () => attempt(() => save(latest)) }}
            onCancel={() => setConflict(undefined)}
          >
            <p>
              {texts[!latest ? "gone" : opened ? "changed" : "exists"](wanted)}{" "}
              {latest && texts.state(latest.version, latest.publishedVersion)}
            </p>
            {latest && <code className="listing">{latest.program}</code>}
          </Confirm>
        )}
        <Failure message={error} />
        <button
          type="submit"
          className="primary end"
          disabled={!!conflict || !!misnamed || files.length > 0 || triggers.some(isBlank)}
        >
          {texts.save}
        </button>
      </form>
    </Dialog>
  );
}
