import type { ReactNode } from "react";
import type { Result } from "stepline/client";
import { lastPicture } from "../../../src/runtime/results/picture.ts";
import { escapeMarkdown, escapeUrl } from "../../../src/text/markdown.ts";
import { defineTexts } from "../language.ts";
import { CardLink } from "./card.tsx";
import { Link } from "./cells.tsx";
import { choicesOf } from "./choices.ts";
import { Markdown } from "./markdown.tsx";
import { Picture } from "./picture.tsx";
import { proseOf } from "./prose.ts";
import { useRefusalText } from "./refusal.ts";
import { hasCards } from "./scene.ts";
import { useView } from "./view.tsx";
import { Waiting } from "./waiting.tsx";

const useTexts = defineTexts(
  {
    stopped: "Stopped before the answer came.",
    trip: (stops: number, days: number) =>
      `A plan with ${stops} ${stops === 1 ? "stop" : "stops"}${days === 1 ? "" : ` in ${days} days`}`,
    steps: "Here is the way.",
    sources: "Sources:",
    incomplete: "Incomplete",
    estimated: "Estimate",
    instead: "Did you mean",
  },
  {
    stopped: "回答が届く前に停止しました。",
    trip: (stops, days) => `${days === 1 ? "" : `${days}日間で`}${stops}か所をめぐるプランです。`,
    steps: "道順はこちらです。",
    sources: "出典:",
    incomplete: "一部のみ",
    estimated: "推定値",
    instead: "もしかして",
  },
);

/** A bare figure this short is set large. */
const LONGEST_FIGURE = 24;

function Wording({ result, withoutList }: { result: Result; withoutList: boolean }): ReactNode {
  const [texts, { scene }] = [useTexts(), useView()];
  const { lead, rest } = proseOf(result, scene, withoutList);
  const days = new Set(scene.rows.map(({ day }) => day)).size;
  const summary =
    scene.kind === "trip"
      ? texts.trip(scene.numbers.filter(Boolean).length, days)
      : scene.kind === "steps" && texts.steps;
  const isFigure = lead.length < LONGEST_FIGURE && /\d/.test(lead) && !/\p{L}{2}/u.test(lead);
  const badges = [result.status === "partial" && texts.incomplete, scene.isEstimate && texts.estimated];
  const notes = new Set(result.warnings.flatMap(({ text }) => (text && !result.answer.includes(text) ? text : [])));
  return (
    <>
      <div className={isFigure ? "wording figure" : "wording"}>
        {lead ? <Markdown text={lead} /> : summary}
        {badges.map(
          (badge) =>
            badge && (
              <span key={badge} className="badge">
                {badge}
              </span>
            ),
        )}
      </div>
      {[rest, ...[...notes].map(escapeMarkdown)].map(
        (note) =>
          note && (
            <div key={note} className="wording caveat">
              <Markdown text={note} />
            </div>
          ),
      )}
    </>
  );
}

function Choices({ result }: { result: Result }): ReactNode {
  const [texts, { shown, follow }] = [useTexts(), useView()];
  const choices = choicesOf(result, shown.question);
  if (choices.length === 0) return null;
  return (
    <p className="choices">
      {result.status !== "needs_input" && result.status !== "failed" && (
        <span className="muted small">{texts.instead}</span>
      )}
      {choices.map(({ label, question }) => (
        <button key={label} type="button" onClick={() => follow({ question })}>
          {label}
        </button>
      ))}
    </p>
  );
}

/** The credits that must be shown with an answer. */
export function Sources(): ReactNode {
  const [texts, { attributions, result }] = [useTexts(), useView().shown];
  if (!result || attributions.length === 0) return null;
  return (
    <p className="sources muted">
      {texts.sources}
      {attributions.map(({ text, url }) => (
        <span key={text}>
          <Link url={url}>{text}</Link>
        </span>
      ))}
    </p>
  );
}

/** The turn in words, in whatever state it is. `withoutList` leaves out the rows that cards beside it show. */
export function Answer({ withoutList = false }: { withoutList?: boolean }): ReactNode {
  const [texts, refusalText, { shown, scene }] = [useTexts(), useRefusalText(), useView()];
  const { state, text, result, error } = shown;
  const fault = error ? refusalText(error) : result?.status === "failed" && result.answer;
  const { links: all = [], markdown = "" } = result?.display ?? {};
  const links = withoutList && hasCards(scene) ? [] : all.filter(({ url }) => !markdown.includes(escapeUrl(url)));
  return (
    <div className="answer stack" aria-live="polite" aria-busy={state === "running" && text !== ""}>
      {state === "running" && (text ? <p className="wording writing">{text}</p> : <Waiting />)}
      {state === "stopped" && <p className="muted">{texts.stopped}</p>}
      {fault ? (
        <p className="notice bad wording" role="alert">
          {fault}
        </p>
      ) : (
        result && <Wording result={result} withoutList={withoutList} />
      )}
      {result && !fault && !result.geojson && <Picture url={lastPicture(result.steps)} />}
      {links.length > 0 && (
        <p className="links">
          {links.map(({ label, url }) => (
            <CardLink key={url} url={url} icon="link">
              {label}
            </CardLink>
          ))}
        </p>
      )}
      {result && <Choices result={result} />}
    </div>
  );
}
