import { parseProgram } from "../../parser/parse.ts";
import type { Providers } from "../../providers/providers.ts";
import { StepError } from "../../runtime/errors.ts";
import type { Services } from "../../runtime/executing/run.ts";
import type { Limits } from "../../runtime/limits.ts";
import type { LatLng } from "../../runtime/values/place.ts";
import type { SavedProgram } from "../../saved/definition.ts";
import { readsTheWeb } from "../../saved/triggers.ts";
import { type Check, type Due, isInside, type Watched } from "./due.ts";
import type { Stop } from "./options.ts";
import { idOf } from "./state.ts";

/** One program to run for one place. */
export interface LookAhead {
  readonly id: string;
  readonly saved: SavedProgram;
  readonly place: Stop | undefined;
  readonly due?: Due;
}

/** What one look-ahead may use, unless the engine's limits are lower. */
const BUDGET = { deadlineMs: 30_000, modelCalls: 16, tokens: 60_000, providerCalls: 30 } satisfies Partial<Limits>;
const FARTHEST_TOWN_M = 50_000;
const OFF_LIMITS = "Looking ahead only searches and reads pages.";

async function townAt(point: LatLng, language: string | undefined): Promise<Stop | undefined> {
  const { loadGazetteer } = await import("../../providers/geocoding/gazetteer/gazetteer.ts");
  const town = (await loadGazetteer()).nearestTown(point, FARTHEST_TOWN_M);
  return town && { ...point, name: (/^ja\b/i.test(language ?? "") && town.ja) || town.name };
}

/** The town that the user is in for each trigger that is due, then the stops, without those read up on lately. */
export async function lookAheads(
  watched: readonly Watched[],
  due: readonly Due[],
  { stops = [], language }: { readonly stops?: readonly Stop[]; readonly language?: string },
  { location, fired }: Check,
): Promise<LookAhead[]> {
  const town = due.length > 0 && location ? await townAt(location, language) : undefined;
  const wanted = [
    ...due.map((each) => ({ saved: each.saved, place: town, due: each })),
    ...stops.flatMap((place) =>
      watched.filter(({ trigger }) => isInside(trigger, place)).map(({ saved }) => ({ saved, place, due: undefined })),
    ),
  ];
  const looks = new Map<string, LookAhead>();
  for (const look of wanted) {
    const id = idOf(look.saved.name, look.place?.name);
    if (!fired.has(id) && !looks.has(id)) looks.set(id, { id, ...look });
    else if (look.due) fired.set(look.due.id, look.due.firing);
  }
  return [...looks.values()];
}

/** The program up to its last line that reads the web. What the later lines work out would not be kept. */
export function readingPart(saved: SavedProgram, { registry }: Services): SavedProgram {
  const calls = parseProgram(saved.program).statements.filter((statement) => statement.kind === "call");
  const next = calls[calls.findLastIndex(({ step }) => readsTheWeb(registry.get(step)?.step)) + 1];
  const lines = saved.program.split(/\r\n?|\n/);
  return next ? { ...saved, program: lines.slice(0, next.at.line - 1).join("\n") } : saved;
}

/** Map services are left out: Google's terms forbid fetching ahead, and OpenStreetMap's servers automatic queries. */
export function aheadServices(services: Services): Services {
  const { search, pages } = services.providers as Partial<Providers>;
  const budget = Object.entries(BUDGET).map(([name, most]) => [
    name,
    Math.min(most, services.limits[name as keyof Limits]),
  ]);
  const others = Object.keys(services.providers).filter((name) => name !== "search" && name !== "pages");
  return {
    ...services,
    limits: { ...services.limits, ...Object.fromEntries(budget) },
    providers: { search, pages: pages?.readAhead ? { read: pages.readAhead.bind(pages) } : pages },
    setup: { ...services.setup, ...Object.fromEntries(others.map((name) => [name, OFF_LIMITS])) },
    locate: () => Promise.reject(new StepError(OFF_LIMITS, { code: "missing_setting" })),
  };
}
