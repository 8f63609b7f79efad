import { type ReactNode, useState } from "react";
import { Icon, IconButton } from "../icon.tsx";
import { defineTexts, useLanguage } from "../language.ts";
import { isGoogles } from "../map/google-terms.ts";
import { useRefusalText } from "../see/refusal.ts";
import { useSession } from "../session.ts";

const useTexts = defineTexts(
  {
    off: "Use my location",
    finding: "Finding you…",
    on: "Using my location",
    denied: "Location is blocked. Allow it in the browser's site settings, or type where you are.",
    unavailable: "Your location could not be found. Try again, or type where you are.",
    place: "Where you are",
    example: "A town, a station or lat,lng",
    set: "Set",
    close: "Close",
    unknown: "That place was not found.",
  },
  {
    off: "現在地を使う",
    finding: "現在地を取得中…",
    on: "現在地を使用中",
    denied: "位置情報がブロックされています。ブラウザのサイト設定で許可するか、今いる場所を入力してください。",
    unavailable: "現在地を取得できませんでした。もう一度試すか、今いる場所を入力してください。",
    place: "今いる場所",
    example: "市区町村、駅、または 緯度,経度",
    set: "設定",
    close: "閉じる",
    unknown: "その場所は見つかりませんでした。",
  },
);

export function LocationButton(): ReactNode {
  const { status, name, find, clear } = useSession().locator;
  const texts = useTexts();
  const isOn = status === "on" || status === "finding";
  return (
    <button type="button" className={isOn ? "chip on" : "chip"} aria-pressed={isOn} onClick={isOn ? clear : find}>
      <Icon name="locate" />
      <span>{name ?? texts[isOn ? status : "off"]}</span>
    </button>
  );
}

/** Where the browser gives no location, a typed place stands in for it. */
export function LocationFallback(): ReactNode {
  const { locator, stepline } = useSession();
  const [texts, language, refusalText] = [useTexts(), useLanguage(), useRefusalText()];
  const [place, setPlace] = useState("");
  const [fault, setFault] = useState("");
  if (locator.status !== "denied" && locator.status !== "unavailable") return null;

  async function lookUp(): Promise<void> {
    const options = { variables: { PLACE: place }, language };
    const { geojson, attributions } = await stepline.client.run("HERE=GEOCODE(query=PLACE)", options);
    const { geometry, properties } = geojson?.features[0] ?? {};
    const [lng, lat] = geometry?.type === "Point" ? geometry.coordinates : [];
    if (lat === undefined || lng === undefined) return setFault(texts.unknown);
    setFault("");
    locator.set({ lat, lng }, String(properties?.name ?? place), isGoogles(attributions));
  }

  return (
    <form
      className="notice warn stack"
      onSubmit={(event) => {
        event.preventDefault();
        lookUp().catch((error) => setFault(refusalText(error)));
      }}
    >
      <p role="alert">{fault || texts[locator.status]}</p>
      <div className="row">
        <input
          aria-label={texts.place}
          placeholder={texts.example}
          required
          value={place}
          onChange={(event) => setPlace(event.target.value)}
        />
        <button type="submit">{texts.set}</button>
        <IconButton icon="close" label={texts.close} onClick={locator.clear} />
      </div>
    </form>
  );
}
