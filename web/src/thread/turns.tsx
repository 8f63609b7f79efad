import { type ReactNode, useEffect, useRef } from "react";
import { NoModel } from "../ask/welcome.tsx";
import { Icon, IconButton } from "../icon.tsx";
import { defineTexts } from "../language.ts";
import { Answer, Sources } from "../see/answer.tsx";
import { Cards } from "../see/cards.tsx";
import { Program } from "../see/program.tsx";
import { useSession } from "../session.ts";
import { type Entry, isUnanswered, wantsLocation } from "./entry.ts";

const useTexts = defineTexts(
  {
    conversation: "Conversation",
    untitled: "Your program",
    waiting: "Waiting to be sent…",
    takeBack: "Take this question back",
    unanswered: "Not answered.",
    withheld: "This answer's provider does not allow it to be kept.",
    stop: "Stop",
    retry: "Try again",
    again: "Fetch it again",
    locate: "Use my location and ask again",
    show: "Show",
    showMap: "Show with its map",
    unsaved: "This browser is not keeping the conversation, so a reload will clear it.",
  },
  {
    conversation: "会話",
    untitled: "プログラムの実行",
    waiting: "送信を待っています…",
    takeBack: "この質問を取り消す",
    unanswered: "回答はありません。",
    withheld: "提供元の規約により、この回答は保存されていません。",
    stop: "停止",
    retry: "もう一度試す",
    again: "もう一度取得する",
    locate: "現在地を使って質問し直す",
    show: "表示する",
    showMap: "地図と一緒に表示する",
    unsaved: "このブラウザでは会話を保存できないため、再読み込みすると消えます。",
  },
);

/** What can be done about a turn that has no answer, or none yet. */
export function Remedies({ entry, canRetry = true }: { entry: Entry; canRetry?: boolean }): ReactNode {
  const [texts, { thread, submit, locator }] = [useTexts(), useSession()];
  const { state, result, withheld, program, revises } = entry;
  const button = (label: string, onClick: () => void): ReactNode => (
    <button type="button" className="more" onClick={({ detail: clicks }) => clicks < 2 && onClick()}>
      {label}
    </button>
  );
  if (state === "running") return button(texts.stop, () => thread.cancel(entry));
  if (withheld)
    return (
      <>
        <p className="muted">{texts.withheld}</p>
        {button(texts.again, () => submit({ ...entry, program: program ?? (withheld.program?.trim() || undefined) }))}
      </>
    );
  if (wantsLocation(result))
    return button(texts.locate, () => {
      if (!locator.location) locator.find();
      submit({ ...entry, needsLocation: true });
    });
  if (!canRetry || !isUnanswered(entry)) return null;
  // With no line to blame, what is not set up is the model.
  const lacksModel = result?.error?.code === "missing_setting" && result.steps.length === 0 && program === undefined;
  return (
    <>
      {lacksModel && <NoModel withSuggestions />}
      {button(texts.retry, () => (revises && program ? thread.revise(program, entry) : submit(entry)))}
    </>
  );
}

function Closed({ entry }: { entry: Entry }): ReactNode {
  const [texts, { thread }] = [useTexts(), useSession()];
  const { state, result, withheld } = entry;
  return (
    <>
      {state === "running" ? (
        <span className="spinner" />
      ) : (
        <p className={result ? "wording earlier" : "muted"}>
          {result?.answer ?? (withheld ? texts.withheld : texts.unanswered)}
        </p>
      )}
      <button type="button" className="quiet reopen" onClick={() => thread.open(entry)}>
        {result?.geojson ? texts.showMap : texts.show}
        <Icon name="right" />
      </button>
    </>
  );
}

function Turn({ entry, data }: { entry: Entry; data: ReactNode }): ReactNode {
  const [texts, { thread }] = [useTexts(), useSession()];
  const item = useRef<HTMLLIElement>(null);
  const isOpen = entry === thread.current;
  const { state } = entry;
  useEffect(() => {
    if (!isOpen && state !== "waiting") return;
    item.current?.scrollIntoView({ block: isOpen ? "start" : "nearest" });
    // The button that opened it has gone, and the keyboard's focus with it.
    if (isOpen && document.activeElement === document.body) item.current?.focus({ preventScroll: true });
  }, [isOpen, state]);
  return (
    <li ref={item} className="turn stack" aria-current={isOpen} tabIndex={-1}>
      <h2 className="asked">{entry.question || texts.untitled}</h2>
      {state === "waiting" ? (
        <p className="row muted">
          <span className="grow">{texts.waiting}</span>
          <IconButton icon="close" label={texts.takeBack} onClick={() => thread.cancel(entry)} />
        </p>
      ) : isOpen ? (
        <>
          <Answer withoutList />
          <Remedies entry={entry} />
          <Cards />
          {data}
          <Sources />
          <Program />
        </>
      ) : (
        <Closed entry={entry} />
      )}
    </li>
  );
}

/** The conversation, with one turn open. `data` goes in that turn, where there is no room for it beside the thread. */
export function Turns({ data }: { data: ReactNode }): ReactNode {
  const [texts, { thread }] = [useTexts(), useSession()];
  return (
    <>
      {thread.isUnsaved && <p className="notice">{texts.unsaved}</p>}
      <ol className="turns" aria-label={texts.conversation}>
        {thread.entries.map((entry) => (
          <Turn key={entry.id} entry={entry} data={data} />
        ))}
      </ol>
    </>
  );
}
