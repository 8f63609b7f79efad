import type { Map as LibreMap } from "maplibre-gl";
import { type ReactNode, useEffect, useState } from "react";
import { defineTexts, useLanguage } from "../language.ts";
import { useView } from "../see/view.tsx";
import { showOnlineStreets, type Theme } from "./basemap.ts";
import { STREETS_FROM_ZOOM } from "./street-style.ts";

const useTexts = defineTexts(
  {
    show: "Show streets (online)",
    hide: "Hide online streets",
    why: "From OpenFreeMap, which sees your address and the area that you view.",
  },
  {
    show: "道路地図を表示（オンライン）",
    hide: "オンラインの道路地図を隠す",
    why: "OpenFreeMap から読み込みます。IPアドレスと表示範囲が伝わります。",
  },
);

/** Offers OpenFreeMap's streets while the middle of the view is outside the server's region. */
export function OnlineStreets({ map, theme }: { map: LibreMap; theme: Theme }): ReactNode {
  const [texts, language, { page }] = [useTexts(), useLanguage(), useView()];
  const [isWanted, setWanted] = useState(page?.onlineStreets === "on");
  const [isNeeded, setNeeded] = useState(false);
  const bounds = page?.region?.bounds;

  useEffect(() => {
    const update = (): void => {
      const { lng, lat } = map.getCenter();
      const isCovered = bounds && lng >= bounds[0] && lat >= bounds[1] && lng <= bounds[2] && lat <= bounds[3];
      setNeeded(!isCovered && map.getZoom() >= STREETS_FROM_ZOOM);
    };
    update();
    return map.on("moveend", update).unsubscribe;
  }, [map, bounds]);

  useEffect(() => {
    // A map that has been removed has no style.
    if (map.style) showOnlineStreets(map, isWanted && isNeeded, theme, language);
  }, [map, isWanted, isNeeded, theme, language]);

  return (
    isNeeded && (
      <button type="button" className="online-streets" title={texts.why} onClick={() => setWanted(!isWanted)}>
        {isWanted ? texts.hide : texts.show}
      </button>
    )
  );
}
