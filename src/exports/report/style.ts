export const REPORT_STYLE = `
:root { color-scheme: light dark; --line: light-dark(#dfe5e3, #2e3b3c); --sunken: light-dark(#f4f6f5, #1c2627);
  --muted: light-dark(#566667, #9db0af); --accent: light-dark(#0b6e69, #5ed3c8); --land: light-dark(#f6f4ee, #1f2a2c) }
body { max-width: 880px; margin: 40px auto; padding: 0 20px; background: light-dark(#fff, #141c1d);
  color: light-dark(#172425, #e8efee); font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: break-word }
h1 { font-size: 26px; line-height: 1.25; letter-spacing: -0.02em }
h2, h3 { margin: 32px 0 8px; color: var(--muted); font-size: 13px }
h3 { margin-top: 12px }
a { color: var(--accent) }
code { font: 13px/1.6 ui-monospace, Menlo, Consolas, monospace }
code, .wording { white-space: pre-wrap }
.muted, figcaption { color: var(--muted); font-size: 13px }
.warning { padding: 9px 12px; border-radius: 10px; background: light-dark(#fdf5e3, #2f2815);
  color: light-dark(#734a00, #f3cd85); font-size: 13px }
details { margin: 8px 0; padding: 10px 14px; border: 1px solid var(--line); border-radius: 10px }
img { display: block; max-width: 100%; margin: 8px 0; border-radius: 8px }
summary { cursor: pointer }
summary .muted { display: block; margin-left: 16px }
.scroller { max-height: 420px; overflow: auto; border: 1px solid var(--line); border-radius: 8px }
table { min-width: 100%; border-spacing: 0; font-size: 13px }
th, td { padding: 6px 12px; border-bottom: 1px solid var(--line); text-align: start; white-space: pre }
th { position: sticky; top: 0; background: var(--sunken); color: var(--muted) }
.wording td { white-space: normal }
.number { text-align: end; font-variant-numeric: tabular-nums }
figure { margin: 20px 0 }
figcaption { display: flex; flex-wrap: wrap; gap: 2px 14px }
figcaption i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 3px }
svg { border-radius: 12px; background: var(--land); font-size: 13px; stroke-linejoin: round; fill-rule: evenodd }
.sea { background: light-dark(#cfe3ea, #0c171c) }
.land { fill: var(--land); stroke: light-dark(#b9bfbb, #46575a); stroke-width: 0.7 }
.route { fill: none; stroke-width: 3 }
.area, circle { stroke: #fff; stroke-width: 1.2 }
text { fill: currentColor; stroke: var(--land); stroke-width: 3; paint-order: stroke }
.stop { fill: #fff; stroke: none; font-weight: 700; text-anchor: middle }
.chart svg { max-width: 100%; height: auto; border-radius: 0; background: none }
.chart text { stroke: none }
@media print { .scroller { max-height: none } }
`;
