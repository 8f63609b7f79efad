import { type ReactNode, useCallback, useState } from "react";
import type { Result, StoredExample } from "stepline/client";
import type { ExamplePreview } from "../../../../src/saved/examples.ts";
import type { EditorProps } from "../../editor-props.ts";
import { defineTexts } from "../../language.ts";
import { Confirm, Dialog, Failure, Labelled } from "../controls.tsx";
import { isConflict, useAction, useLoaded } from "../requests.ts";
import type { Draft } from "../use-draft.ts";
import { QuestionsAnswered } from "./reach.tsx";

const useTexts = defineTexts(
  {
    title: "Keep as an example",
    unasked: (names: string) => `The program names ${names}, but the question does not.`,
    unused: (numbers: string) => `The question says ${numbers}, but the program does not.`,
    disagree: "Everyone who asks this question would get that answer.",
    taken: "Another program is kept for this question. If you replace it, it can be restored under Store.",
    anyway: "Keep it anyway",
    replace: "Replace it",
    question: "Question",
    namespace: "Namespace",
    shared: "shared by all",
    keep: "Keep",
    update: "Update the example",
    runFirst: "Run the program first. Only a run that gave a whole answer can be kept.",
    parameters: "An example has no parameters. Write their values into the program.",
  },
  {
    title: "例として残す",
    unasked: (names) => `プログラムにある「${names}」が質問にありません。`,
    unused: (numbers) => `質問にある「${numbers}」がプログラムにありません。`,
    disagree: "この質問をした全員に、その答えが返ります。",
    taken: "この質問には別のプログラムが残されています。置き換えても「ストア」から復元できます。",
    anyway: "このまま残す",
    replace: "置き換える",
    question: "質問",
    namespace: "名前空間",
    shared: "すべてに共通",
    keep: "残す",
    update: "例を更新",
    runFirst: "先にプログラムを実行してください。残せるのは、完全な答えが出た実行だけです。",
    parameters: "例にパラメーターは使えません。値をプログラムに直接書いてください。",
  },
);

interface KeepDialogProps extends Pick<EditorProps, "client"> {
  readonly usedFiles: EditorProps["tables"];
  readonly draft: Draft;
  /** The run of the draft's present text. */
  readonly result: Result | undefined;
  onKept(example: StoredExample): void;
  onClose(): void;
}

export function KeepDialog({ client, draft, result, usedFiles, onKept, onClose }: KeepDialogProps): ReactNode {
  const texts = useTexts();
  const { example, text, parameters } = draft;
  const [question, setQuestion] = useState(example?.question ?? draft.question ?? "");
  const [namespace, setNamespace] = useState(example?.namespace ?? "");
  const [tables] = useState(usedFiles);
  const { error, attempt } = useAction();
  // Another question or namespace makes another example, and leaves the opened one as it is.
  const opened = example?.question === question && (example.namespace ?? "") === namespace ? example : undefined;
  const obstacle = parameters.length > 0 ? texts.parameters : result?.status !== "ok" && texts.runFirst;

  const look = useCallback(async () => {
    const known = { ...opened?.tables, ...tables };
    const next = { ...opened, question, program: text, namespace: namespace.trim() || undefined, tables: known };
    return obstacle || question.trim() === "" ? undefined : { next, ...(await client.examples.preview(next)) };
  }, [client, opened, question, namespace, text, tables, obstacle]);
  const { value: seen, error: unseen, reload } = useLoaded(look);
  const preview =
    seen?.next.question === question && (seen.next.namespace ?? "") === namespace.trim() ? seen : undefined;

  const isTaken = ({ replaces }: ExamplePreview): boolean =>
    !!replaces && ![opened?.program, text.trim()].includes(replaces.program);
  const disagrees = ({ unasked, unused }: ExamplePreview): boolean => unasked.length + unused.length > 0;
  const isDoubtful = (found: ExamplePreview): boolean => isTaken(found) || disagrees(found);

  /** `agreed` is the preview whose doubts the user has seen and accepted. */
  async function keep(agreed?: typeof preview): Promise<void> {
    const found = agreed ?? (await look());
    if (!found || (!agreed && isDoubtful(found))) return reload();
    try {
      onKept(await client.examples.upsert(found.next, { baseProgram: found.replaces?.program ?? null }));
    } catch (reason) {
      if (!isConflict(reason)) throw reason;
      reload();
    }
  }

  return (
    <Dialog title={texts.title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(() => keep());
        }}
      >
        <Labelled label={texts.question}>
          <input data-first required value={question} onChange={({ target }) => setQuestion(target.value)} />
        </Labelled>
        <Labelled label={texts.namespace}>
          <input placeholder={texts.shared} value={namespace} onChange={({ target }) => setNamespace(target.value)} />
        </Labelled>
        <code className="listing">{text}</code>
        {obstacle && <p className="notice warn">{obstacle}</p>}
        {preview && <QuestionsAnswered shape={preview.shape} />}
        {preview && isDoubtful(preview) && (
          <Confirm
            actions={{ [isTaken(preview) ? texts.replace : texts.anyway]: () => attempt(() => keep(preview)) }}
            onCancel={onClose}
          >
            {preview.unasked.length > 0 && <p>{texts.unasked(preview.unasked.join(", "))}</p>}
            {preview.unused.length > 0 && <p>{texts.unused(preview.unused.join(", "))}</p>}
            {disagrees(preview) && <p>{texts.disagree}</p>}
            {isTaken(preview) && <p>{texts.taken}</p>}
            {isTaken(preview) && <code className="listing">{preview.replaces?.program}</code>}
          </Confirm>
        )}
        <Failure message={error ?? unseen} />
        <button type="submit" className="primary end" disabled={!!obstacle || (preview && isDoubtful(preview))}>
          {opened ? texts.update : texts.keep}
        </button>
      </form>
    </Dialog>
  );
}
