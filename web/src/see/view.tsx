import { createContext, type ReactNode, useContext, useMemo, useState } from "react";
import type { Stepline } from "stepline/react";
import { Writer } from "../../../src/runtime/results/writer.ts";
import type { LatLng } from "../../../src/runtime/values/place.ts";
import type { Page, Suggestion } from "../../../src/server/page.ts";
import { useLanguage } from "../language.ts";
import { type Scene, type Selection, sceneOf } from "./scene.ts";

/** One turn of a conversation, running or ended. */
export type Shown = Pick<
  Stepline,
  "state" | "question" | "text" | "download" | "lines" | "geojson" | "attributions" | "result" | "error"
>;

interface Given {
  readonly shown: Shown;
  /** Absent until the server has sent it. */
  readonly page: Page | undefined;
  readonly here?: LatLng;
  /** Whether `PREVIOUS` would be this turn's value. */
  readonly isLatest: boolean;
  /** Starts the next turn. */
  follow(request: Suggestion): void;
}

/** What the answer, the cards and the map share, in the app and in another's page alike. */
export interface View extends Given {
  readonly scene: Scene;
  readonly selection: Selection;
  readonly writer: Writer;
}

const ViewContext = createContext<View | undefined>(undefined);

export function useView(): View {
  const view = useContext(ViewContext);
  if (!view) throw new Error("Stepline's parts must be inside a SteplineProvider.");
  return view;
}

export function ViewProvider({ children, ...given }: Given & { children: ReactNode }): ReactNode {
  const { geojson, result } = given.shown;
  const language = useLanguage();
  const writer = useMemo(() => {
    const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    return new Writer({ variables: new Map(), language, timezone, now: new Date() }, language);
  }, [language]);
  const scene = useMemo(() => sceneOf(geojson, result), [geojson, result]);
  const [chosen, setChosen] = useState<{ scene: Scene; row?: number }>();
  const selection: Selection = {
    row: chosen?.scene === scene ? chosen.row : undefined,
    select: (row) => setChosen({ scene, row }),
  };
  return <ViewContext value={{ ...given, scene, selection, writer }}>{children}</ViewContext>;
}
