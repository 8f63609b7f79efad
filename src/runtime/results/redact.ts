/** Shorter "secrets" are placeholders such as `x`, and hiding them would garble every message. */
const SHORTEST_SECRET = 4;

/** Hides each secret, also where it appears URL-encoded. */
export function redact(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .reduce((hidden, secret) => hidden.replaceAll(secret, "[hidden]"), text);
}
