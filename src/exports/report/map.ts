import type { Position } from "geojson";
import { html } from "hono/html";
import { z } from "zod";
import { allBoundaries } from "../../providers/boundaries.ts";
import type { RowRecord } from "../../runtime/values/table.ts";
import { numberOf } from "../../runtime/values/value.ts";
import { featureName } from "../cell-text.ts";
import { type Colouring, colouring, colourOf } from "../colouring.ts";
import type { MapFeature } from "../exportable.ts";
import { partsOf } from "../geometry.ts";
import type { Markup } from "./values.ts";

const [WIDTH, HEIGHT, MARGIN] = [880, 480, 48];
const PIN = "#0d857f";
const LABEL_PX = 13;
const MAX_LABELLED = 200;
/** Closer in than this many degrees across, the outlines are too coarse to put a pin on the right side of a coast. */
const OUTLINE_DEGREES = 0.5;

const sizing = z.object({
  column: z.string(),
  min: z.number(),
  max: z.number(),
  radius: z.object({ min: z.number(), max: z.number() }),
});

type Point = readonly [number, number];

const northing = (lat: number): number =>
  (Math.asinh(Math.tan((Math.max(-85, Math.min(85, lat)) * Math.PI) / 180)) * 180) / Math.PI;

function extent(values: readonly number[]): { middle: number; span: number } {
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  return { middle: (least + most) / 2, span: most - least };
}

/** A Mercator view of the positions, across the date line where that is the shorter way round. */
function viewOf(positions: readonly Position[]): { degrees: number; project(ring: readonly Position[]): Point[] } {
  const plain = extent(positions.map(([lng = 0]) => lng));
  const shifted = extent(positions.map(([lng = 0]) => (lng < 0 ? lng + 360 : lng)));
  const across = shifted.span < plain.span - 1 ? shifted : plain;
  const down = extent(positions.map(([, lat = 0]) => northing(lat)));
  const fitted = Math.min((WIDTH - 4 * MARGIN) / across.span, (HEIGHT - 2 * MARGIN) / down.span);
  const scale = Number.isFinite(fitted) ? fitted : WIDTH / 12;
  return {
    degrees: WIDTH / scale,
    project(ring) {
      const turns = Math.round((across.middle - (ring[0]?.[0] ?? 0)) / 360) * 360;
      return ring.map(([lng = 0, lat = 0]) => [
        Math.round(WIDTH / 2 + (lng + turns - across.middle) * scale),
        Math.round(HEIGHT / 2 - (northing(lat) - down.middle) * scale),
      ]);
    },
  };
}

function pathOf(rings: readonly Point[][], end: "Z" | ""): string {
  const distinct = (ring: Point[]): string[] => ring.map(String).filter((at, index, all) => at !== all[index - 1]);
  return rings.map((ring) => `M${distinct(ring).join(" ")}${end}`).join("");
}

function isInView([ring = []]: readonly Point[][]): boolean {
  const overlaps = (axis: 0 | 1, size: number): boolean =>
    ring.some((point) => point[axis] > 0) && ring.some((point) => point[axis] < size);
  return overlaps(0, WIDTH) && overlaps(1, HEIGHT);
}

function radiusOf(properties: RowRecord | null, size: z.infer<typeof sizing>): number {
  const value = numberOf(properties?.[size.column] ?? null) ?? size.min;
  const share = size.max > size.min ? (value - size.min) / (size.max - size.min) : 0.5;
  return Math.sqrt(size.radius.min ** 2 + share * (size.radius.max ** 2 - size.radius.min ** 2));
}

/** Places each label to the right of its pin, unless an earlier one is in the way. */
function labeller(): (text: string, x: number, y: number) => Markup | "" {
  const placed: { left: number; right: number; y: number }[] = [];
  return (text, left, y) => {
    const right = left + [...text].reduce((width, letter) => width + LABEL_PX * (letter > "\u2e80" ? 1 : 0.55), 0);
    if (placed.some((other) => Math.abs(other.y - y) <= LABEL_PX && other.left < right && left < other.right))
      return "";
    placed.push({ left, right, y });
    return html`<text x="${left}" y="${y + 4}">${text}</text>`;
  };
}

function legend({ column, ranges, classes }: Colouring): Markup {
  const entries = [
    ...ranges.map(({ min, max, color }) => ({ value: min === max ? min : `${min} – ${max}`, color })),
    ...classes,
  ];
  const swatches = entries.map(({ value, color }) => html`<span><i style="background:${color}"></i>${value}</span>`);
  return html`<strong>${column}</strong>${swatches}`;
}

/** The features as an SVG picture over the built-in outlines. */
export async function mapMarkup(features: readonly MapFeature[], style: unknown): Promise<Awaited<Markup>> {
  const given = z.object({ color: z.unknown(), size: z.unknown() }).partial().safeParse(style).data;
  const [colours, size] = [colouring.safeParse(given?.color).data, sizing.safeParse(given?.size).data];
  const parts = features.flatMap(({ geometry, properties }) =>
    partsOf(geometry).map(({ type, coordinates }) => ({
      type,
      properties,
      rings: (type === "Point" ? [[coordinates]] : type === "LineString" ? [coordinates] : coordinates) as Position[][],
    })),
  );
  const positions = parts.flatMap(({ rings }) => rings.flat());
  if (positions.length === 0) return html``;
  const { degrees, project } = viewOf(positions);
  const hasOutlines = degrees > OUTLINE_DEGREES;
  const land = (hasOutlines ? await allBoundaries() : [])
    .flatMap(({ coordinates }) => coordinates.map((rings) => rings.map(project)))
    .filter(isInView);

  const [shapes, pins, labels]: [Markup[], Markup[], (Markup | "")[]] = [[], [], []];
  const label = labeller();
  let visits = 0;
  for (const { type, properties, rings } of parts) {
    const [name, colour] = [featureName(properties, style), colours ? colourOf(properties, colours) : PIN];
    const [title, drawn] = [html`<title>${name}</title>`, rings.map(project)];
    if (type === "LineString") shapes.push(html`<path class="route" stroke="${colour}" d="${pathOf(drawn, "")}"/>`);
    else if (type === "Polygon") {
      const opacity = colours?.column ? 0.85 : 0.25;
      shapes.push(
        html`<path class="area" fill="${colour}" fill-opacity="${opacity}" d="${pathOf(drawn, "Z")}">${title}</path>`,
      );
    } else {
      const [x, y] = drawn[0]?.[0] ?? [0, 0];
      const isVisit = properties?.kind === "visit" && "arrive" in properties;
      const radius = Math.round(size ? radiusOf(properties, size) : isVisit ? 11 : parts.length > MAX_LABELLED ? 3 : 6);
      pins.push(html`<circle cx="${x}" cy="${y}" r="${radius}" fill="${colour}">${title}</circle>`);
      if (isVisit) pins.push(html`<text class="stop" x="${x}" y="${y + 4}">${++visits}</text>`);
      if (parts.length <= MAX_LABELLED) labels.push(label(name.slice(0, 40), x + radius + 4, y));
    }
  }
  const caption = [
    colours?.column ? legend(colours) : "",
    size ? html`<span>Size: ${size.column}, ${size.min} – ${size.max}</span>` : "",
    hasOutlines ? html`<span>Outlines from Natural Earth</span>` : "",
  ];
  return html`<figure><svg class="${hasOutlines ? "sea" : ""}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Map">
<path class="land" d="${pathOf(land.flat(), "Z")}"/>${shapes}${pins}${labels}</svg><figcaption>${caption}</figcaption></figure>`;
}
