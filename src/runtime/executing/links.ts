const URL_RUN = /https?:\/\/[^\s<>"“”「」『』、。（）]+/giu;
const TRAILING_PUNCTUATION = ".,;:!?'’]！？，";

function canonical(url: string): string {
  return URL.canParse(url) ? new URL(url).href.replace(/#.*/s, "") : url;
}

/** The URLs in a sentence. Japanese puts no space after one, so each is also offered cut at its first non-ASCII letter. */
export function urlsIn(text: string): string[] {
  return (text.match(URL_RUN) ?? []).flatMap((run) => {
    const readings = new Set([run.replace(/[^!-~].*/su, ""), run]);
    return [...readings].flatMap((reading) => {
      const trailing = reading.includes("(") ? TRAILING_PUNCTUATION : `${TRAILING_PUNCTUATION})`;
      let end = reading.length;
      while (end > 0 && trailing.includes(reading.charAt(end - 1))) end--;
      const url = reading.slice(0, end);
      return url === reading ? [url] : [url, reading];
    });
  });
}

/** The URLs that a run may open: any in the caller's own program, and only vouched-for ones in a model's. */
export class Links {
  readonly #allowed: Set<string> | undefined;

  constructor(trustedText: string | undefined) {
    this.#allowed = trustedText === undefined ? undefined : new Set(urlsIn(trustedText).map(canonical));
  }

  allows(url: string): boolean {
    return this.#allowed?.has(canonical(url)) ?? true;
  }

  allow(url: string): void {
    this.#allowed?.add(canonical(url));
  }
}
