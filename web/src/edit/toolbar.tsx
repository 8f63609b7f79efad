import { type ReactNode, useCallback, useEffect } from "react";
import { defineTexts } from "../language.ts";
import { useSession } from "../session.ts";
import { useLoaded } from "./requests.ts";
import type { StoreDialog } from "./saved/store-dialogs.tsx";
import { type Draft, isChanged } from "./use-draft.ts";

const useTexts = defineTexts(
  {
    untitled: "Untitled program",
    published: "published",
    changed: "edited",
    kept: "example",
    programs: "Programs",
    examples: "Examples",
    store: "Store",
    newer: (version: number) => `v${version} is newer`,
    keep: "Keep as example",
    curl: "curl",
    save: "Save",
    run: "Run",
    stop: "Stop",
    undo: "Undo",
    redo: "Redo",
  },
  {
    untitled: "無題のプログラム",
    published: "公開中",
    changed: "未保存",
    kept: "例",
    programs: "プログラム一覧",
    examples: "例の一覧",
    store: "ストア",
    newer: (version) => `新しい版 v${version} があります`,
    keep: "例として残す",
    curl: "curl",
    save: "保存",
    run: "実行",
    stop: "停止",
    undo: "元に戻す",
    redo: "やり直す",
  },
);

const PATHS = {
  run: "M7 5l12 7-12 7z",
  stop: "M7 7h10v10H7z",
  undo: "M9 5L4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
};

interface ToolbarProps {
  readonly draft: Draft;
  onDialog(dialog: StoreDialog): void;
  onHistory(direction: "undo" | "redo"): void;
  onRun(): void;
}

export function Toolbar({ draft, onDialog, onHistory, onRun }: ToolbarProps): ReactNode {
  const texts = useTexts();
  const { saved, example, text } = draft;
  const { state, stop, client } = useSession().stepline;
  // Another tab may have saved or published meanwhile.
  const { value, reload } = useLoaded(
    useCallback(async () => saved && client.programs.get(saved.name), [client, saved]),
  );
  useEffect(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [reload]);
  const now = value?.name === saved?.name ? value : saved;
  const isRunning = state === "running";
  const isEmpty = text.trim() === "";
  const opener = (dialog: StoreDialog, className = "quiet"): ReactNode => (
    <button
      type="button"
      className={className}
      disabled={isEmpty && !["programs", "examples", "store"].includes(dialog)}
      onClick={() => onDialog(dialog)}
    >
      {texts[dialog]}
    </button>
  );
  return (
    <div className="editor-bar">
      <div className="row">
        <div className="row wrap grow" role="status">
          <h2>{saved?.name ?? example?.question ?? texts.untitled}</h2>
          {saved && <span className="muted small">v{saved.version}</span>}
          {saved && saved.version === now?.publishedVersion && <span className="badge live">{texts.published}</span>}
          {saved && now && now.latestVersion > saved.version && (
            <span className="badge">{texts.newer(now.latestVersion)}</span>
          )}
          {example && <span className="badge live">{texts.kept}</span>}
          {(saved || example) && isChanged(draft) && <span className="badge">{texts.changed}</span>}
        </div>
        {opener("save", "")}
        <button type="button" className="primary" disabled={isEmpty && !isRunning} onClick={isRunning ? stop : onRun}>
          <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
            <path d={isRunning ? PATHS.stop : PATHS.run} />
          </svg>
          {isRunning ? texts.stop : texts.run}
        </button>
      </div>
      <div className="editor-tools">
        {opener("programs")}
        {opener("examples")}
        {opener("store")}
        {opener("keep")}
        {opener("curl")}
        <span className="end">
          {(["undo", "redo"] as const).map((direction) => (
            <button
              key={direction}
              type="button"
              className="quiet square"
              aria-label={texts[direction]}
              title={texts[direction]}
              onClick={() => onHistory(direction)}
            >
              <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
                <path d={PATHS[direction]} />
              </svg>
            </button>
          ))}
        </span>
      </div>
    </div>
  );
}
