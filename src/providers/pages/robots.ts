export interface RobotsRule {
  readonly allow: boolean;
  readonly pattern: string;
}

/** Gives equal paths one spelling: non-ASCII percent-encoded, unreserved characters decoded, hex in upper case. */
function normalise(path: string): string {
  return path.replace(/[^!-~]+/gu, encodeURIComponent).replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });
}

/**
 * The rules of RFC 9309 that bind a crawler, given its product token in lower case. The `robots-parser` package
 * lets `Sitemap` end a group, does not decode paths, and copies every rule for every agent named, so that a file of
 * 60 KB costs it seconds and hundreds of megabytes.
 */
export function parseRobots(text: string, token: string): RobotsRule[] {
  const groups = new Map<string, RobotsRule[]>();
  const current = new Set<RobotsRule[]>();
  let inRules = false;
  for (const line of text.split(/[\r\n]+/)) {
    const [, key = "", rest = ""] = /^(user-agent|allow|disallow)\s*:([^#]*)/i.exec(line.trim()) ?? [];
    const value = rest.trim();
    if (key.toLowerCase() === "user-agent") {
      if (inRules) current.clear();
      inRules = false;
      const agent = /^(?:\*|[a-z_-]+)/.exec(value.toLowerCase())?.[0];
      if (agent !== token && agent !== "*") continue;
      const rules = groups.get(agent) ?? [];
      groups.set(agent, rules);
      current.add(rules);
    } else if (key) {
      inRules = true;
      if (!value) continue;
      for (const rules of current) rules.push({ allow: key.toLowerCase() === "allow", pattern: normalise(value) });
    }
  }
  return groups.get(token) ?? groups.get("*") ?? [];
}

/** Taking each literal piece at its earliest place is enough, so nothing backtracks. */
function matches(pattern: string, path: string): boolean {
  const anchored = pattern.endsWith("$");
  const [first = "", ...pieces] = (anchored ? pattern.slice(0, -1) : pattern).replaceAll("$", "%24").split("*");
  if (!path.startsWith(first)) return false;
  const last = anchored ? pieces.pop() : "";
  if (last === undefined) return path === first;
  let position = first.length;
  for (const piece of pieces) {
    const found = path.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return path.endsWith(last) && path.length - last.length >= position;
}

/** The longest matching rule decides, and `Allow` wins a tie. */
export function robotsAllow(rules: readonly RobotsRule[], url: URL): boolean {
  const path = normalise(url.pathname + url.search).replace(/[*$]/g, (mark) => (mark === "*" ? "%2A" : "%24"));
  let best: RobotsRule = { allow: true, pattern: "" };
  for (const rule of rules) {
    const longerBy = rule.pattern.length - best.pattern.length;
    if ((longerBy > 0 || (longerBy === 0 && rule.allow)) && matches(rule.pattern, path)) best = rule;
  }
  return best.allow;
}
