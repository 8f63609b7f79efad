import { resolveTime } from "../interpreters/geo/time/resolve-time.ts";
import { isExactName } from "../providers/geocoding/gazetteer/exact-name.ts";
import { isLandmarkName } from "../providers/geocoding/landmarks/exact-name.ts";
import { loadLandmarks } from "../providers/geocoding/landmarks/landmarks.ts";
import { categoryCalled, isKindOf } from "../providers/places/categories.ts";
import type { LocalPlaces } from "../providers/places/local-places.ts";
import type { Lexicon } from "../runtime/lexicon.ts";

const WIDER_KINDS = { food: ["restaurant", "cafe", "bar", "pub"], lodging: ["hotel"] };

/**
 * Places come from the user's files and the gazetteer alone. A hosted geocoder finds something for almost any words,
 * "the second largest lake in Japan" included, so its answer proves nothing.
 */
export function createLexicon(local: LocalPlaces | undefined): Lexicon {
  return {
    async isPlace(name, within) {
      if (categoryCalled(name.replace(/^(?:the|an?) /i, ""))) return false;
      if (await local?.hasName(name, within)) return true;
      const landmarks = await loadLandmarks();
      return isExactName(landmarks.gazetteer, name, within) || isLandmarkName(landmarks, name, within);
    },
    isCategory(words, kind) {
      const category = categoryCalled(words);
      if (!category || kind === "category") return category !== undefined;
      return WIDER_KINDS[kind].some((wider) => isKindOf(category, wider));
    },
    isTime: (words, from) => resolveTime(words, from).then(Boolean, () => false),
  };
}
