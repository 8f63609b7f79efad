import { OptionsError } from "../../runtime/errors.ts";
import type { Settings } from "../settings.ts";
import type { PageReader } from "./page-reader.ts";
import type { WebPageReader } from "./web-page-reader.ts";

/** Spells `host:port` as a parsed URL does, so that the two can be compared. */
function endpointOf(entry: string): string {
  const port = /^[^/@?#*]+:(\d+)$/.exec(entry)?.[1];
  if (port === undefined || !URL.canParse(`http://${entry}`))
    throw new OptionsError(`STEPLINE_CRAWL_ALLOW takes host:port entries between commas, and "${entry}" is not one.`);
  return `${new URL(`http://${entry}`).hostname}:${Number(port)}`;
}

/** Reading pages needs no setting. */
export function pagesFromSettings(settings: Settings): Required<PageReader> {
  const entries = (settings.STEPLINE_CRAWL_ALLOW ?? "").split(",").map((entry) => entry.trim());
  const allowed = new Set(entries.filter(Boolean).map(endpointOf));
  let reader: Promise<WebPageReader> | undefined;
  function open(): Promise<WebPageReader> {
    reader ??= import("./web-page-reader.ts").then(
      ({ WebPageReader }) => new WebPageReader({ allowed, contact: settings.STEPLINE_CONTACT }),
    );
    return reader;
  }
  return {
    read: async (url, context) => (await open()).read(url, context),
    readAhead: async (url, context) => (await open()).readAhead(url, context),
    close: async () => (await reader)?.close(),
  };
}
