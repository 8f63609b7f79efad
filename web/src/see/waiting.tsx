import { type ReactNode, useEffect, useState } from "react";
import { defineTexts } from "../language.ts";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  {
    thinking: "Working out how to answer…",
    running: "Looking it up…",
    slow: (seconds: number) => `This is taking a while: ${seconds} s so far.`,
    downloading: "Downloading the AI model. This happens only once.",
    megabytes: (done: string, all: string) => `${done} of ${all} MB`,
  },
  {
    thinking: "調べ方を考えています…",
    running: "調べています…",
    slow: (seconds) => `時間がかかっています（${seconds}秒経過）。`,
    downloading: "AIモデルをダウンロードしています。初回だけです。",
    megabytes: (done, all) => `${done} / ${all} MB`,
  },
);

const SLOW_SECONDS = 8;

const megabytes = (bytes: number): string => Math.round(bytes / 1e6).toLocaleString("en");

/** What a run is waiting for. */
export function Waiting(): ReactNode {
  const [texts, { lines, download }] = [useTexts(), useView().shown];
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const start = Date.now();
    const timer = setInterval(() => setSeconds(Math.round((Date.now() - start) / 1000)), 1000);
    return () => clearInterval(timer);
  }, []);
  const doing = download ? texts.downloading : lines.length > 0 ? texts.running : texts.thinking;
  return (
    <div className="stack muted">
      <p className="row">
        <span className="spinner" />
        {doing}
      </p>
      {/* Read aloud, a figure that changes each second would drown the rest. */}
      <div className="row small" aria-live="off">
        {download && <progress className="grow" aria-label={doing} value={download.downloaded} max={download.total} />}
        {download
          ? texts.megabytes(megabytes(download.downloaded), megabytes(download.total))
          : seconds >= SLOW_SECONDS && texts.slow(seconds)}
      </div>
    </div>
  );
}
