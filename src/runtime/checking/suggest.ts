import { distance } from "fastest-levenshtein";

const MAX_LISTED = 12;

const lettersOf = (word: string): string => [...word].sort().join("");

/** A hint for an unknown name: the one that was probably meant, or else the valid choices. */
export function suggest(unknown: string, choices: Iterable<string>): string | undefined {
  const known = [...choices];
  if (known.length === 0) return undefined;
  const listed = `${known.slice(0, MAX_LISTED).join(", ")}${known.length > MAX_LISTED ? ", …" : "."}`;
  return didYouMean(unknown, known) ?? `Choose from: ${listed}`;
}

/** The hint, only if one of the choices was probably meant. */
export function didYouMean(unknown: string, known: Iterable<string>): string | undefined {
  const wanted = unknown.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.floor(wanted.length / 3) + 1;
  for (const choice of known) {
    const candidate = choice.toLowerCase();
    const apart = distance(wanted, candidate);
    // Two swapped letters are one slip, though they take two edits.
    const edits = apart === 2 && lettersOf(wanted) === lettersOf(candidate) ? 1 : apart;
    if (edits < bestDistance) [best, bestDistance] = [choice, edits];
  }
  return best === undefined ? undefined : `Did you mean \`${best}\`?`;
}
