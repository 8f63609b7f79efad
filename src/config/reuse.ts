import type { ReuseSetup } from "../planners/reuse/reuse.ts";
import type { Settings } from "../providers/settings.ts";
import { OptionsError } from "../runtime/errors.ts";

const REUSE_MODES = ["off", "examples", "learn"];

export function reuseFromSettings(settings: Settings, lexicon: ReuseSetup["lexicon"]): ReuseSetup | undefined {
  const mode = settings.STEPLINE_REUSE?.toLowerCase() ?? "examples";
  if (!REUSE_MODES.includes(mode)) throw new OptionsError(`STEPLINE_REUSE must be one of ${REUSE_MODES.join(", ")}.`);
  if (mode === "off") return undefined;
  return { learns: mode === "learn", lexicon };
}
