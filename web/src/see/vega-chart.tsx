import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Result } from "stepline/client";
import { defineTexts } from "../language.ts";

const useTexts = defineTexts({ failed: "The chart could not be drawn." }, { failed: "グラフを描画できませんでした。" });

/** A Result's chart, as wide as its place. Vega is fetched when the first one is shown. */
export function VegaChart({ spec }: { spec: NonNullable<Result["chart"]> }): ReactNode {
  const texts = useTexts();
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [failedSpec, setFailedSpec] = useState<typeof spec>();

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    const container = holder.current;
    if (!container || width === 0) return;
    let isCurrent = true;
    const drawn = import("../../../src/exports/chart-view.ts")
      .then(({ chartView }) => (isCurrent ? chartView(spec, width, { container }).runAsync() : undefined))
      .catch(() => setFailedSpec(spec));
    return () => {
      isCurrent = false;
      void drawn.then((view) => view?.finalize());
    };
  }, [spec, width]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <figure className="chart" aria-label={spec.description} tabIndex={0}>
      <div ref={holder} style={{ overflowX: "clip", contain: "inline-size" }} />
      {failedSpec === spec && <p className="notice bad">{texts.failed}</p>}
    </figure>
  );
}
