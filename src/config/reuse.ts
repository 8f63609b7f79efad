import type { ReuseSetup } from "../planners/reuse/reuse.ts";
import type { LocalPlaces } from "../providers/places/local-places.ts";
import type { Settings } from "../providers/settings.ts";
import { OptionsError } from "../runtime/errors.ts";
import { once } from "../runtime/once.ts";

const REUSE_MODES = ["off", "examples", "learn"];

export function reuseFromSettings(settings: Settings, local: LocalPlaces | undefined): ReuseSetup | undefined {
  const mode = settings.STEPLINE_REUSE?.toLowerCase() ?? "examples";
  if (!REUSE_MODES.includes(mode)) throw new OptionsError(`STEPLINE_REUSE must be one of ${REUSE_MODES.join(", ")}.`);
  if (mode === "off") return undefined;
  const lexicon = once(async () => (await import("./lexicon.ts")).createLexicon(local));
  return { learns: mode === "learn", lexicon };
}
