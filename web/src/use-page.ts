import { useEffect, useState } from "react";
import { RequestError } from "stepline/client";
import type { Stepline } from "stepline/react";
import type { Page } from "../../src/server/page.ts";

export interface LoadedPage {
  /** Absent until the server has replied, and empty if it could not. */
  readonly page?: Page;
  readonly pageError?: RequestError;
}

/** The server's settings for the page. If they cannot be had, they are tried again with the next answer. */
export function usePage({ client, url, result }: Stepline): LoadedPage {
  const [loaded, setLoaded] = useState<LoadedPage>({});
  const [retriedAt, setRetriedAt] = useState(result);
  if (loaded.pageError && result && result !== retriedAt) setRetriedAt(result);
  useEffect(() => {
    const abort = new AbortController();
    // Resolving the tiles' template as a `URL` would escape its braces.
    const root = new URL(url.replace(/\/?$/, "/"), document.baseURI);
    client.request<Page>("GET", "/v1/page", undefined, abort.signal).then(
      ({ region, ...page }) =>
        setLoaded({ page: { ...page, region: region && { ...region, tiles: root + region.tiles } } }),
      (error: unknown) => error instanceof RequestError && setLoaded({ page: {}, pageError: error }),
    );
    return () => abort.abort();
  }, [client, url, retriedAt]);
  return loaded;
}
