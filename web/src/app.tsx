import { type ReactNode, useState } from "react";
import { Composer } from "./ask/composer.tsx";
import { DropZone } from "./ask/drop-zone.tsx";
import { KeyForm } from "./ask/key-form.tsx";
import { Welcome } from "./ask/welcome.tsx";
import { EditPane } from "./edit-pane.tsx";
import { Icon } from "./icon.tsx";
import { defineTexts, type Language, LanguageContext, useChosenLanguage, useLanguage } from "./language.ts";
import logo from "./logo.svg";
import { MapPane } from "./map/map-pane.tsx";
import { Answer, Sources } from "./see/answer.tsx";
import { Data } from "./see/data.tsx";
import { Program } from "./see/program.tsx";
import { useView, ViewProvider } from "./see/view.tsx";
import { SessionContext, useNewSession, useSession } from "./session.ts";
import { SuggestionCards, SuggestionSwitch, useFeed } from "./suggest/suggestion-cards.tsx";
import { Remedies, Turns } from "./thread/turns.tsx";
import { useMedia } from "./use-media.ts";

const useTexts = defineTexts({ fresh: "New", ask: "Ask", edit: "Edit" }, { fresh: "新規", ask: "質問", edit: "編集" });

type View = "ask" | "edit";

interface HeaderProps {
  readonly view: View;
  onView(view: View): void;
  onLanguage(language: Language): void;
}

function Header({ view, onView, onLanguage }: HeaderProps): ReactNode {
  const { thread } = useSession();
  const texts = useTexts();
  const other = useLanguage() === "ja" ? "en" : "ja";
  const startAgain = (): void => {
    thread.clear();
    document.getElementById("question")?.focus();
  };
  return (
    <header className="masthead">
      <img src={logo} alt="" width={28} height={28} />
      <h1>Stepline</h1>
      <div className="switch">
        {(["ask", "edit"] as const).map((name) => (
          <button key={name} type="button" aria-pressed={view === name} onClick={() => onView(name)}>
            {texts[name]}
          </button>
        ))}
      </div>
      {thread.current && (
        <button type="button" className="quiet fresh" aria-label={texts.fresh} onClick={startAgain}>
          <Icon name="plus" />
          <span>{texts.fresh}</span>
        </button>
      )}
      <button type="button" className="quiet" lang={other} onClick={() => onLanguage(other)}>
        {other === "ja" ? "日本語" : "English"}
      </button>
    </header>
  );
}

function Workspace({ view }: { view: View }): ReactNode {
  const { thread, isLockedOut } = useSession();
  const { shown, scene } = useView();
  const { state, result } = shown;
  const { current } = thread;
  const isNarrow = useMedia("(width < 860px)");
  const isAsking = view === "ask";
  // A chart is the answer, and needs the room more than a map of the places behind it does.
  const isUnmapped = scene.kind === "none" || (scene.kind === "behind" && result?.chart !== undefined);
  const isAllData = isUnmapped && scene.table !== undefined && scene.table.rowCount > 0;
  // A phone has no room for an empty map, and is spared its download.
  const hasMap = !isNarrow || (scene.features.length > 0 && !isAllData);
  const data = result && (
    <Data
      key={`${current?.id} ${result.program} ${view} ${isLockedOut}`}
      result={result}
      withCards={isAsking}
      isUnderAnswer={isNarrow}
    />
  );
  const isDataInThread = isNarrow && isAsking;
  const feed = useFeed(isAsking);
  const feedSwitch = feed && <SuggestionSwitch feed={feed} />;
  // A phone's answer cannot spare a fixed row for it.
  const isSwitchInThread = isNarrow && current !== undefined;
  return (
    <main className="workspace" data-state={state}>
      <EditPane hidden={isAsking} />
      <div className="panel" hidden={!isAsking}>
        <div className="thread">
          {thread.isLoaded && !current && <Welcome />}
          {isAsking && current && <Turns data={isDataInThread && data} />}
          {isSwitchInThread && feedSwitch}
        </div>
        {feed && <SuggestionCards feed={feed} />}
        {!isSwitchInThread && feedSwitch}
        <Composer>{isLockedOut && isAsking && <KeyForm />}</Composer>
      </div>
      <div className="stage">
        {!isAsking && current && (
          <div className="outcome stack">
            {current.question && <h2>{current.question}</h2>}
            <Answer />
            {/* Beside the editor a program is tried again with Run, which takes the text as it now stands. */}
            {current.state === "ended" && <Remedies entry={current} canRetry={current.program === undefined} />}
            <Sources />
            <Program />
          </div>
        )}
        <div className="scene" hidden={isAllData || !hasMap}>
          {hasMap && <MapPane />}
        </div>
        {!isDataInThread && data}
      </div>
    </main>
  );
}

export function App(): ReactNode {
  const [language, setLanguage] = useChosenLanguage();
  const [view, setView] = useState<View>("ask");
  const session = useNewSession();
  const { thread, page, locator, submit } = session;
  return (
    <LanguageContext value={language}>
      <SessionContext value={session}>
        <ViewProvider
          shown={thread.shown}
          page={page}
          here={locator.isGoogles ? undefined : locator.location}
          isLatest={thread.current === thread.entries.at(-1)}
          follow={submit}
        >
          <div className="app" data-view={view}>
            <Header view={view} onView={setView} onLanguage={setLanguage} />
            <Workspace view={view} />
            <DropZone />
          </div>
        </ViewProvider>
      </SessionContext>
    </LanguageContext>
  );
}
