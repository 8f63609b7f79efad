import { type ReactNode, useEffect, useState } from "react";
import type { Result, Suggestion } from "stepline/client";
import { useSuggestions } from "stepline/react";
import { IconButton } from "../icon.tsx";
import { defineTexts, useLanguage } from "../language.ts";
import { useSession } from "../session.ts";
import "./suggestions.css";

const useTexts = defineTexts(
  {
    agree: "Suggest things as I go, using my location",
    denied: "Suggestions need your location. Allow it in the browser, or type a place.",
    open: "Open",
    follow: "Ask about this",
    dismiss: "Dismiss",
  },
  {
    agree: "位置情報を使って、おすすめを受け取る",
    denied: "おすすめには位置情報が必要です。ブラウザーで許可するか、場所を入力してください。",
    open: "開く",
    follow: "これについて質問",
    dismiss: "閉じる",
  },
);

type SuggestionFeed = ReturnType<typeof useSuggestions>;

const STOPS_AHEAD = 3;

/** The next stops of a plan, for the server to read up on. */
function stopsOf(result: Result | undefined): { name: string; lat: number; lng: number }[] {
  return (result?.geojson?.features ?? [])
    .flatMap(({ geometry, properties }) => {
      const { name, arrive } = properties ?? {};
      if (geometry?.type !== "Point" || typeof name !== "string" || !(Date.parse(String(arrive)) > Date.now()))
        return [];
      const [lng = 0, lat = 0] = geometry.coordinates;
      return { name, lat, lng };
    })
    .slice(0, STOPS_AHEAD);
}

/** The suggestions, if the server has any to give. That is asked again on each return from the editor. */
export function useFeed(isAsking: boolean): SuggestionFeed | undefined {
  const { stepline, thread, locator, page, isLockedOut } = useSession();
  const { client } = stepline;
  const plan = thread.entries.findLast(({ result }) => result?.steps.some(({ name }) => name === "PLAN_TRIP"));
  const feed = useSuggestions(client, {
    location: locator.location,
    language: useLanguage(),
    stops: stopsOf(plan?.result),
  });
  const [hasTriggers, setHasTriggers] = useState(false);
  useEffect(() => {
    if (!isAsking) return;
    client.programs.list().then(
      (all) => setHasTriggers(all.some(({ triggers, publishedVersion }) => triggers?.length && publishedVersion)),
      () => setHasTriggers(false),
    );
  }, [client, isAsking]);
  // While the position is being sent, the switch that stops it must stay.
  return !isLockedOut && (hasTriggers || page?.hasTriggers || feed.state === "on") ? feed : undefined;
}

export function SuggestionSwitch({ feed }: { feed: SuggestionFeed }): ReactNode {
  const [texts, { locator }] = [useTexts(), useSession()];
  function start(): void {
    // A follow-up needs the location too.
    if (!locator.location) locator.find();
    feed.start();
  }
  return (
    <div className="offer-switch">
      <label className="row small muted">
        <input
          type="checkbox"
          checked={feed.state === "on"}
          onChange={({ target }) => (target.checked ? start() : feed.stop())}
        />
        {texts.agree}
      </label>
      {feed.state === "denied" && <p className="notice warn">{texts.denied}</p>}
    </div>
  );
}

export function SuggestionCards({ feed }: { feed: SuggestionFeed }): ReactNode {
  const [texts, { thread }] = [useTexts(), useSession()];
  function open(suggestion: Suggestion, toAsk: boolean): void {
    thread.show(suggestion.summary || suggestion.name, suggestion.result);
    feed.dismiss(suggestion);
    if (toAsk) document.getElementById("question")?.focus();
  }
  return (
    <div className="offers" aria-live="polite">
      {feed.suggestions.map((suggestion) => (
        <article key={suggestion.name} className="offer">
          <div className="row">
            <strong className="grow">{suggestion.summary || suggestion.name}</strong>
            <IconButton icon="close" label={texts.dismiss} onClick={() => feed.dismiss(suggestion)} />
          </div>
          <p>{suggestion.result.answer}</p>
          <small className="muted">{suggestion.result.attributions.map(({ text }) => text).join(" · ")}</small>
          <div className="row">
            <button type="button" onClick={() => open(suggestion, false)}>
              {texts.open}
            </button>
            <button type="button" className="quiet" onClick={() => open(suggestion, true)}>
              {texts.follow}
            </button>
          </div>
        </article>
      ))}
    </div>
  );
}
