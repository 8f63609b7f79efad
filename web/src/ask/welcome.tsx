import type { ReactNode } from "react";
import { Icon } from "../icon.tsx";
import { defineTexts, useLanguage } from "../language.ts";
import { useRefusalText } from "../see/refusal.ts";
import { useSession } from "../session.ts";

const useTexts = defineTexts(
  {
    title: "Answers that show their steps",
    lead: "Ask about places, routes and days out, or about your own tables. The steps behind each answer are one tap away.",
    suggestions: "Try one",
    drop: "Drop a CSV, Excel, JSON, GeoJSON, KML or Parquet file anywhere to ask about it.",
    noModel:
      "No AI model is available, so questions in your own words cannot be answered. The suggestions still work, as do questions of the same form about other places, and programs that you write under Edit.",
    cleared: "The conversation was cleared.",
    undo: "Undo",
  },
  {
    title: "手順の見える答えを",
    lead: "場所や行き方、一日の予定、お手元の表について質問できます。答えを出した手順もすぐに確かめられます。",
    suggestions: "試してみる",
    drop: "CSV、Excel、JSON、GeoJSON、KML、Parquet のファイルをドロップすると、その内容について質問できます。",
    noModel:
      "AIモデルを利用できないため、自由な言い方の質問には答えられません。質問の例、場所を変えた同じ形の質問、「編集」で書いたプログラムは使えます。",
    cleared: "会話を消去しました。",
    undo: "元に戻す",
  },
);

function Suggestions({ most }: { most?: number }): ReactNode {
  const [{ page, submit }, reader] = [useSession(), useLanguage()];
  const suggestions = page?.suggestions?.filter(({ language = reader }) => language === reader) ?? [];
  return (
    <ul className="suggestions">
      {suggestions.slice(0, most).map((suggestion) => (
        <li key={suggestion.question}>
          <button type="button" onClick={() => submit(suggestion)}>
            {suggestion.question}
            <Icon name="right" />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Says what works without a model. */
export function NoModel({ withSuggestions = false }: { withSuggestions?: boolean }): ReactNode {
  return (
    <>
      <p className="notice warn">{useTexts().noModel}</p>
      {withSuggestions && <Suggestions most={3} />}
    </>
  );
}

export function Welcome(): ReactNode {
  const { page, pageError, thread } = useSession();
  const [texts, refusalText] = [useTexts(), useRefusalText()];
  return (
    <section className="welcome">
      {thread.undoClear && (
        <p className="notice row" role="status">
          <span className="grow">{texts.cleared}</span>
          <button type="button" onClick={thread.undoClear}>
            {texts.undo}
          </button>
        </p>
      )}
      <h2>{texts.title}</h2>
      <p className="muted">{texts.lead}</p>
      {pageError && pageError.status !== 401 && (
        <p className="notice bad" role="alert">
          {refusalText(pageError)}
        </p>
      )}
      {page?.hasModel === false && <NoModel />}
      {Boolean(page?.suggestions?.length) && <h3 className="caption">{texts.suggestions}</h3>}
      <Suggestions />
      <p className="muted small">{texts.drop}</p>
    </section>
  );
}
