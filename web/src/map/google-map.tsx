import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { defineTexts } from "../language.ts";
import { boundsOf, type MapProps, type Mark, marksOfRow } from "./marks.ts";

const SELECTED_COLOR = "#1b2829";

const useTexts = defineTexts(
  { refused: "Google did not accept this site's map key, so the places are only listed." },
  { refused: "このサイトの地図キーを Google が受け付けなかったため、場所は一覧でのみ表示します。" },
);

let wasRefused = false;
let loading: Promise<void> | undefined;

/** Google's terms allow its map only through its own script, which is fetched when there is a result of its to show. */
function loadGoogleMaps(key: string): Promise<void> {
  loading ??= new Promise((resolve, reject) => {
    Object.assign(window, { steplineGoogleMapsReady: resolve });
    const query = new URLSearchParams({ key, loading: "async", callback: "steplineGoogleMapsReady" });
    const src = `https://maps.googleapis.com/maps/api/js?${query}`;
    // After a failure, the next map tries again.
    const onerror = (cause: unknown): void => {
      loading = undefined;
      reject(cause);
    };
    document.head.append(Object.assign(document.createElement("script"), { src, onerror }));
  });
  return loading;
}

function styleOf(feature: google.maps.Data.Feature, selectedRow: number | undefined): google.maps.Data.StyleOptions {
  const mark = <Key extends keyof Mark>(key: Key): Mark[Key] => feature.getProperty(key) as Mark[Key];
  const isSelected = selectedRow !== undefined && mark("row") === selectedRow;
  return {
    title: mark("label"),
    label: mark("badge") ? { text: mark("badge"), color: "#ffffff" } : undefined,
    fillColor: mark("color"),
    fillOpacity: mark("opacity"),
    strokeColor: isSelected ? SELECTED_COLOR : mark("color"),
    icon: {
      path: google.maps.SymbolPath.CIRCLE,
      scale: mark("radius"),
      fillColor: mark("color"),
      fillOpacity: 1,
      strokeColor: isSelected ? SELECTED_COLOR : "#ffffff",
      strokeWeight: isSelected ? 4 : 2,
    },
  };
}

export default function GoogleMap({ marks, selection, browserKey }: MapProps & { browserKey: string }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<google.maps.Map | Error>();
  const select = useEffectEvent((row: number | undefined) => selection.select(row));
  const texts = useTexts();
  const [isRefused, setRefused] = useState(wasRefused);
  if (map instanceof Error) throw map;

  useEffect(() => {
    // Google calls this global when it rejects the key.
    const onRefusal = (): void => {
      wasRefused = true;
      setRefused(true);
    };
    Object.assign(window, { gm_authFailure: onRefusal });
  }, []);

  useEffect(() => {
    loadGoogleMaps(browserKey)
      .then(() => {
        if (!container.current) return;
        const made = new google.maps.Map(container.current, { center: { lat: 0, lng: 0 }, zoom: 2, maxZoom: 18 });
        made.data.addListener("click", ({ feature }: google.maps.Data.MouseEvent) =>
          select(feature.getProperty("row") as Mark["row"]),
        );
        setMap(made);
      })
      .catch((cause: unknown) => setMap(new Error("Google Maps did not load.", { cause })));
  }, [browserKey]);

  useEffect(() => {
    const bounds = boundsOf(marks.features);
    if (!map || !bounds) return;
    const [west, south, east, north] = bounds;
    const added = map.data.addGeoJson(marks);
    map.fitBounds({ west, south, east, north }, 48);
    return () => {
      for (const feature of added) map.data.remove(feature);
    };
  }, [map, marks]);

  useEffect(() => {
    map?.data.setStyle((feature) => styleOf(feature, selection.row));
    const bounds = boundsOf(marksOfRow(marks, selection.row).slice(0, 1));
    if (bounds) map?.panTo({ lng: (bounds[0] + bounds[2]) / 2, lat: (bounds[1] + bounds[3]) / 2 });
  }, [map, marks, selection.row]);

  return (
    <>
      <div ref={container} className="canvas" hidden={isRefused} />
      {isRefused && (
        <p className="map-note notice warn" role="alert">
          {texts.refused}
        </p>
      )}
    </>
  );
}
