"use client";

import type { ReactNode } from "react";
import type { Stepline } from "stepline/react";
import { LanguageContext, languageFrom } from "./language.ts";
import { MapPane } from "./map/map-pane.tsx";
import { Sources, Answer as Words } from "./see/answer.tsx";
import { Cards as CardList } from "./see/cards.tsx";
import { ViewProvider } from "./see/view.tsx";
import { usePage } from "./use-page.ts";

export interface SteplineProviderProps {
  /** From `useStepline`. */
  readonly stepline: Stepline;
  /** Of the parts' own labels: `en`, the default, or `ja`. */
  readonly language?: string;
  /** The user's, for the map and for the questions that the parts' buttons ask. */
  readonly location?: { readonly lat: number; readonly lng: number };
  readonly children: ReactNode;
}

/**
 * Gives `Answer`, `Cards` and `AnswerMap` the conversation's latest turn, and ties the cards to the map.
 *
 * @example
 * import { useStepline } from "stepline/react";
 * import { Answer, AnswerMap, Cards, SteplineProvider } from "stepline/ui";
 *
 * export function Guide() {
 *   const stepline = useStepline({ url: "/stepline" });
 *   return <SteplineProvider stepline={stepline}><Answer withoutList /><Cards /><AnswerMap /></SteplineProvider>;
 * }
 */
export function SteplineProvider({ stepline, language = "en", location, children }: SteplineProviderProps): ReactNode {
  const { page } = usePage(stepline);
  return (
    <LanguageContext value={languageFrom(language)}>
      <ViewProvider
        shown={stepline}
        page={page}
        here={location}
        isLatest
        follow={({ question, program, language }) =>
          program === undefined
            ? stepline.ask(question, { location })
            : stepline.run(program, { question, language, location })
        }
      >
        {children}
      </ViewProvider>
    </LanguageContext>
  );
}

/** The answer as it is written, with its choices, credits and failures. `withoutList` leaves its rows to `Cards`. */
export function Answer({ withoutList }: { readonly withoutList?: boolean }): ReactNode {
  return (
    <div className="stepline stepline-part">
      <Words withoutList={withoutList} />
      <Sources />
    </div>
  );
}

/** The answer's places, legs, directions or day plan. */
export function Cards(): ReactNode {
  return (
    <div className="stepline stepline-part">
      <CardList />
    </div>
  );
}

/** The answer on the server's street map. It needs the package `maplibre-gl`, which it loads on first use. */
export function AnswerMap({ height = 400 }: { readonly height?: number | string }): ReactNode {
  return (
    <div className="stepline stepline-map" style={{ height }}>
      <MapPane />
    </div>
  );
}
