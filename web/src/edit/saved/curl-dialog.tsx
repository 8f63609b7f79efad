import { type ReactNode, useState } from "react";
import type { EditorProps } from "../../editor-props.ts";
import { defineTexts } from "../../language.ts";
import { Dialog, Failure } from "../controls.tsx";
import { runOptionsOf } from "../run-options.ts";
import { type Draft, isChanged } from "../use-draft.ts";
import { curlOf } from "./curl.ts";
import { lacksValue } from "./parameters.ts";

const useTexts = defineTexts(
  {
    title: "Call it with curl",
    text: "This sends the program's text. Save the program to call it by name.",
    published: "This runs whichever version is published.",
    version: (version: number) => `This runs version ${version}.`,
    files: "Run it in the folder that holds the files.",
    key: "Set STEPLINE_API_KEY to your key first.",
    lacking: (name: string) => `Give ${name} a value to try first, under Parameters.`,
    copy: "Copy",
    copied: "Copied",
    refused: "The browser did not allow copying. Select the command and copy it.",
  },
  {
    title: "curlで呼び出す",
    text: "プログラムのテキストを送ります。保存すると名前で呼び出せます。",
    published: "公開中の版を実行します。",
    version: (version) => `第${version}版を実行します。`,
    files: "ファイルのあるフォルダーで実行してください。",
    key: "先にSTEPLINE_API_KEYにキーを設定してください。",
    lacking: (name) => `先に「パラメーター」で${name}の「試す値」を入れてください。`,
    copy: "コピー",
    copied: "コピーしました",
    refused: "ブラウザーがコピーを許可しませんでした。コマンドを選択してコピーしてください。",
  },
);

type CurlDialogProps = Pick<EditorProps, "url" | "needsKey" | "options"> & { readonly draft: Draft; onClose(): void };

export function CurlDialog({ url, needsKey, options, draft, onClose }: CurlDialogProps): ReactNode {
  const texts = useTexts();
  const [state, setState] = useState<"copied" | "refused">();
  const { text, parameters } = draft;
  const saved = isChanged(draft) ? undefined : draft.saved;
  const version = saved?.version === saved?.publishedVersion ? undefined : saved?.version;
  const { variables, language } = runOptionsOf(draft);
  const values = Object.keys(variables).length > 0 ? variables : undefined;
  const uploads = Object.entries(options.files ?? {}).filter(
    ([table]) => !saved || parameters.some(({ name }) => name === table),
  );
  const readings = Object.entries(options.readings ?? {}).filter(([table]) => uploads.some(([name]) => name === table));
  const body = {
    ...(saved ? { arguments: values, version } : { program: text, variables: values }),
    location: options.location,
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    language,
    history: /PREVIOUS|TURN\d/.test(text) ? options.history : undefined,
    readings: readings.length > 0 ? Object.fromEntries(readings) : undefined,
  };
  const command = curlOf({
    url: url + (saved ? `v1/programs/${saved.name}/run` : "v1/run"),
    body,
    files: Object.fromEntries(uploads.map(([table, file]) => [table, file instanceof File ? file.name : table])),
    needsKey,
  });
  const what = saved ? (version ? texts.version(version) : texts.published) : texts.text;

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(command);
      setState("copied");
    } catch {
      setState("refused");
    }
  }

  const lacking = parameters.find(lacksValue);
  if (lacking)
    return (
      <Dialog title={texts.title} onClose={onClose}>
        <Failure message={texts.lacking(lacking.name)} />
      </Dialog>
    );
  return (
    <Dialog title={texts.title} onClose={onClose}>
      <p className="muted small">
        {[what, uploads.length > 0 && texts.files, needsKey && texts.key].filter(Boolean).join(" ")}
      </p>
      <code className="listing command">{command}</code>
      <Failure message={state === "refused" ? texts.refused : undefined} />
      <button data-first type="button" className="primary end" aria-live="polite" onClick={copy}>
        {state === "copied" ? texts.copied : texts.copy}
      </button>
    </Dialog>
  );
}
