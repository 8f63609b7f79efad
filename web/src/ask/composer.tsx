import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { Icon } from "../icon.tsx";
import { defineTexts } from "../language.ts";
import { useSession } from "../session.ts";
import { FilePreview } from "./file-preview.tsx";
import { LocationButton, LocationFallback } from "./location.tsx";

const useTexts = defineTexts(
  {
    question: "Question",
    first: "Ask about places or your tables",
    next: "Ask a follow-up",
    ask: "Ask",
    addFile: "Add a table",
    addAnyFile: "Add a file",
    unread: "not read",
  },
  {
    question: "質問",
    first: "場所や表について質問する",
    next: "続けて質問する",
    ask: "質問する",
    addFile: "表を追加",
    addAnyFile: "ファイルを追加",
    unread: "読み込み失敗",
  },
);

/** Safari ends a composition before the Enter that confirms it, and tells only by this key code. */
const IME_KEY_CODE = 229;

export function Composer({ children }: { children: ReactNode }): ReactNode {
  const { stepline, page, thread, uploads, draft, setDraft, submit } = useSession();
  const texts = useTexts();
  const picker = useRef<HTMLInputElement>(null);
  const canAsk = draft.trim() !== "";
  const ask = (): void => void (canAsk && submit({ question: draft.trim() }));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (event.key === "Escape") stepline.stop();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    ask();
  }

  return (
    <div className="composer">
      {children}
      <LocationFallback />
      <div className="question-box">
        <textarea
          id="question"
          aria-label={texts.question}
          placeholder={thread.current ? texts.next : texts.first}
          rows={1}
          enterKeyHint="send"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="tools">
          <LocationButton />
          <button type="button" className="chip" onClick={() => picker.current?.click()}>
            <Icon name="plus" />
            {page?.opens ? texts.addAnyFile : texts.addFile}
          </button>
          {uploads.all.map(({ name, error }) => (
            <button
              key={name}
              type="button"
              className={error ? "chip bad" : "chip on"}
              onClick={() => uploads.preview(name)}
            >
              <Icon name={error ? "warning" : "table"} />
              <span>{error ? `${name}: ${texts.unread}` : name}</span>
            </button>
          ))}
          <button type="button" className="primary send" aria-label={texts.ask} aria-disabled={!canAsk} onClick={ask}>
            <Icon name="send" />
          </button>
        </div>
      </div>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          uploads.add(target.files ?? []);
          target.value = "";
        }}
      />
      {uploads.previewed && <FilePreview key={uploads.previewed.name} upload={uploads.previewed} />}
    </div>
  );
}
