import type { Feature, FeatureCollection } from "geojson";
import maplibre, { type GeoJSONSource, type PointLike } from "maplibre-gl";
import "maplibre-gl/dist/maplibre-gl.css";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { defineTexts, useLanguage } from "../language.ts";
import { useView } from "../see/view.tsx";
import { useMedia } from "../use-media.ts";
import { builtInStyle, paperTile, SYSTEM_FONT, THEMES } from "./basemap.ts";
import { CLICKABLE, layersOf } from "./layers.ts";
import { areaNames, boundsOf, type MapProps, marksOfRow } from "./marks.ts";
import { OnlineStreets } from "./online-streets.tsx";

const useTexts = defineTexts(
  { noTiles: "The map's style could not be loaded, so these are the built-in outlines." },
  { noTiles: "地図のスタイルを読み込めなかったため、内蔵の地図を表示しています。" },
);

const TAP_PX = 6;
const STEP_PADDING_PX = 56;
const LEGEND_PX = 220;
/** The credits, the scale and, on a phone, the offer of streets lie along the bottom. */
const CONTROLS_PX = 60;
const START = { en: { center: { lng: 75, lat: 32 }, zoom: 1.6 }, ja: { center: { lng: 137, lat: 36.5 }, zoom: 4.2 } };

const collection = (features: Feature[]): FeatureCollection => ({ type: "FeatureCollection", features });

function rowAt(map: maplibre.Map, { x, y }: maplibre.Point): number | undefined {
  const box: [PointLike, PointLike] = [
    [x - TAP_PX, y - TAP_PX],
    [x + TAP_PX, y + TAP_PX],
  ];
  const [exact] = map.queryRenderedFeatures([x, y], { layers: ["pins"] });
  return (exact ?? map.queryRenderedFeatures(box, { layers: CLICKABLE })[0])?.properties.row;
}

/** A style has only its own fonts. With none, MapLibre draws labels in the system's. */
function fontOf(map: maplibre.Map): string[] {
  const fonts = map.getStyle().layers.map((layer) => layer.type === "symbol" && layer.layout?.["text-font"]);
  const named = fonts.filter(
    (font): font is string[] => Array.isArray(font) && font.every((name) => typeof name === "string"),
  );
  return named.find(([name]) => /regular/i.test(name ?? "")) ?? named[0] ?? SYSTEM_FONT;
}

export default function LibreMap({
  marks,
  selection,
  here,
  hasLegend,
  styleUrl,
}: MapProps & { styleUrl?: string }): ReactNode {
  const [texts, language] = [useTexts(), useLanguage()];
  const { page, scene } = useView();
  const { region, onlineStreets } = page ?? {};
  const container = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<maplibre.Map>();
  const [styleFailed, setStyleFailed] = useState(false);
  const [fault, setFault] = useState<unknown>();
  if (fault) throw fault;
  const url = styleFailed ? undefined : styleUrl;
  const theme = THEMES[useMedia("(prefers-color-scheme: dark)") && !url ? "dark" : "light"];
  const isEmpty = marks.features.length === 0;
  const select = useEffectEvent((row: number | undefined) => selection.select(row));

  useEffect(() => {
    const made = new maplibre.Map({
      container: container.current as HTMLElement,
      ...(region ? { bounds: region.bounds } : START[language]),
      fadeDuration: 0,
      dragRotate: false,
      // In a page that scrolls, one finger must not get stuck on the map.
      cooperativeGestures:
        document.documentElement.scrollHeight > innerHeight && matchMedia("(pointer: coarse)").matches,
      attributionControl: { compact: false },
    });
    // An extract's edges are ragged, so the first view is from within them.
    if (region) made.setZoom(made.getZoom() + 1);
    made.addControl(new maplibre.NavigationControl({ showCompass: false }));
    made.addControl(new maplibre.ScaleControl(), "bottom-right");
    let state: "loading" | "loaded" | "removed" = "loading";
    made.on("error", ({ error }) => (url && state === "loading" ? setStyleFailed(true) : console.error(error)));
    made.once("style.load", () => {
      state = "loaded";
      const paper = !url && paperTile(theme);
      if (paper) made.addImage("paper", paper, { pixelRatio: 2 });
      for (const id of ["marks", "names", "selected", "here"])
        made.addSource(id, { type: "geojson", data: collection([]) });
      for (const layer of layersOf(theme, fontOf(made))) made.addLayer(layer);
      made.on("click", ({ point }) => select(rowAt(made, point)));
      made.on("mousemove", ({ point }) => {
        made.getCanvas().style.cursor = rowAt(made, point) === undefined ? "" : "pointer";
      });
      made.on("idle", () => container.current?.setAttribute("aria-busy", "false"));
      setMap(made);
    });
    Promise.resolve(url ?? builtInStyle(theme, language, region)).then(
      (style) => state === "loading" && made.setStyle(style),
      setFault,
    );
    return () => {
      state = "removed";
      setMap(undefined);
      made.remove();
    };
  }, [url, theme, language, region]);

  useEffect(() => {
    if (!map) return;
    container.current?.setAttribute("aria-busy", "true");
    map.getSource<GeoJSONSource>("marks")?.setData(marks);
    map.getSource<GeoJSONSource>("names")?.setData(collection(areaNames(marks)));
    const bounds = boundsOf(marks.features);
    if (!bounds) return;
    // Outlines alone give a lone pin no bearings at street scale.
    const isInRegion = region && new maplibre.LngLatBounds(region.bounds).contains([bounds[0], bounds[1]]);
    const hasStreets = url || onlineStreets === "on";
    const maxZoom = isInRegion ? 16.5 : hasStreets || bounds[0] !== bounds[2] || bounds[1] !== bounds[3] ? 15 : 6.5;
    const fit = (duration: number): void => {
      const { clientWidth, clientHeight } = map.getContainer();
      const [right, top] = [Math.min(130, clientWidth / 6), Math.min(56, clientHeight / 9)];
      const left = hasLegend && clientWidth > 2 * LEGEND_PX ? LEGEND_PX : right;
      const bottom = Math.min(CONTROLS_PX, clientHeight / 3);
      if (clientWidth > 0) map.fitBounds(bounds, { padding: { left, right, top, bottom }, maxZoom, duration });
    };
    map.resize();
    fit(600);
    // The places stay in view as the pane changes size, until the reader moves the map.
    const resizing = map.on("resize", () => fit(0));
    const moving = map.on("movestart", ({ originalEvent }) => originalEvent && resizing.unsubscribe());
    return () => {
      resizing.unsubscribe();
      moving.unsubscribe();
    };
  }, [map, marks, url, hasLegend, region, onlineStreets]);

  useEffect(() => {
    const features = marksOfRow(marks, selection.row);
    map?.getSource<GeoJSONSource>("selected")?.setData(collection(features));
    const bounds = boundsOf(scene.kind === "steps" ? features : features.slice(0, 1));
    if (!map || !bounds) return;
    const centre = new maplibre.LngLatBounds(bounds).getCenter();
    // A turn can only be followed from close by.
    if (scene.kind === "steps") map.fitBounds(bounds, { padding: STEP_PADDING_PX, maxZoom: 17.5, duration: 500 });
    else if (!map.getBounds().contains(centre)) map.panTo(centre);
  }, [map, marks, selection.row, scene.kind]);

  useEffect(() => {
    const point = here && { type: "Point" as const, coordinates: [here.lng, here.lat] };
    map?.getSource<GeoJSONSource>("here")?.setData(point ?? collection([]));
  }, [map, here]);

  // Once for each time that it is shared, and not at each step that the reader takes.
  const goHere = useEffectEvent(() => here && map?.easeTo({ center: here, zoom: url || region ? 14 : 8 }));
  const isLocated = here !== undefined;
  useEffect(() => {
    if (map && isLocated && isEmpty) goHere();
  }, [map, isLocated, isEmpty]);

  return (
    <>
      <div ref={container} className="canvas" aria-busy="true" />
      {map && !styleUrl && onlineStreets !== "off" && <OnlineStreets map={map} theme={theme} />}
      {styleFailed && <p className="map-note notice warn">{texts.noTiles}</p>}
    </>
  );
}
