/** Shorter "secrets" are placeholders such as `x`, and hiding them would garble every message. */
const SHORTEST_SECRET = 4;

/** Hides each secret, also where it appears URL-encoded. Secrets that overlap are hidden as one. */
export function redact(text: string, secrets: readonly string[]): string {
  const spans: [start: number, end: number][] = [];
  for (const secret of secrets.filter(({ length }) => length >= SHORTEST_SECRET))
    for (const form of new Set([secret, encodeURIComponent(secret)]))
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) spans.push([at, at + form.length]);
  let shown = "";
  let position = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= position) shown += `${text.slice(position, start)}[hidden]`;
    position = Math.max(position, end);
  }
  return shown + text.slice(position);
}
