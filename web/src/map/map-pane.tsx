import { lazy, type ReactNode, useMemo } from "react";
import { Boundary } from "../boundary.tsx";
import { IconButton } from "../icon.tsx";
import { defineTexts } from "../language.ts";
import { hasCards } from "../see/scene.ts";
import { Fields } from "../see/value.tsx";
import { useView } from "../see/view.tsx";
import { useMedia } from "../use-media.ts";
import { isGoogles } from "./google-terms.ts";
import { Legend } from "./legend.tsx";
import { marksOf, nameOf } from "./marks.ts";

const LibreMap = lazy(() => import("./libre-map.tsx"));
const GoogleMap = lazy(() => import("./google-map.tsx"));

const useTexts = defineTexts(
  {
    selected: "Selected place",
    behind: "Places behind the answer",
    close: "Close",
    failed: "The map could not be shown. The places are in the list.",
    listOnly: "Google's results may be drawn only on a Google map, so they are listed with links.",
    count: (count: number, anchors: string) => `${count.toLocaleString()} on the map${anchors && `, with ${anchors}`}`,
  },
  {
    selected: "選択中の場所",
    behind: "回答のもとになった場所",
    close: "閉じる",
    failed: "地図を表示できませんでした。場所は一覧でご覧ください。",
    listOnly: "Google の結果は Google の地図にしか表示できないため、リンク付きの一覧にしています。",
    count: (count, anchors) => `地図上に${anchors && `${anchors}と`}${count.toLocaleString()}件`,
  },
);

/** The selected row, where no card shows it. */
function Details(): ReactNode {
  const { scene, selection, writer } = useView();
  const texts = useTexts();
  const properties = scene.features.find(({ row }) => row === selection.row)?.feature.properties;
  if (!properties) return null;
  const name = nameOf(properties, scene.style, writer);
  const entries = Object.entries(properties).filter(
    ([key, cell]) => cell !== null && cell !== name && key !== "lat" && key !== "lng",
  );
  return (
    <section className="place card" aria-label={texts.selected}>
      <div className="row">
        <strong className="grow">{name || `#${(selection.row ?? 0) + 1}`}</strong>
        <IconButton icon="close" label={texts.close} onClick={() => selection.select(undefined)} />
      </div>
      <Fields entries={entries} />
    </section>
  );
}

export function MapPane(): ReactNode {
  const { page, shown: turn, scene, selection, writer, here } = useView();
  const texts = useTexts();
  const marks = useMemo(() => marksOf(scene, writer), [scene, writer]);
  const needsGoogle = marks.features.length > 0 && isGoogles(turn.attributions);
  const browserKey = page?.googleMapsBrowserKey;
  const isNarrow = useMedia("(width < 860px)");
  if (needsGoogle && !browserKey) return <p className="no-map notice plain">{texts.listOnly}</p>;

  const shown = {
    marks,
    selection,
    hasLegend: !isNarrow && Boolean(scene.style.color?.column ?? scene.style.size),
    here,
  };
  return (
    <div className="map">
      <Boundary key={String(needsGoogle)} failed={<p className="map-note notice warn">{texts.failed}</p>}>
        {needsGoogle && browserKey ? (
          <GoogleMap {...shown} browserKey={browserKey} />
        ) : (
          page && <LibreMap {...shown} styleUrl={page.mapStyle} />
        )}
      </Boundary>
      <p className="unseen" role="status">
        {scene.features.length > 0 &&
          texts.count(
            new Set(scene.features.map(({ row }) => row)).size,
            writer.list(scene.anchors.map(({ name }) => name)),
          )}
      </p>
      <Legend style={scene.style} marks={marks} />
      {scene.kind === "behind" && turn.result && selection.row === undefined && (
        <p className="map-caption card">{texts.behind}</p>
      )}
      {!hasCards(scene) && <Details />}
    </div>
  );
}
