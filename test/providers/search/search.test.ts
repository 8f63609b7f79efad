import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { searchGoogleWeb } from "../../../src/interpreters/web/search-google-web.ts";
import { searchFromSettings } from "../../../src/providers/search/from-settings.ts";
import { callContext } from "../../support/context.ts";
import { loopback } from "../../support/loopback.ts";
import { recordsOf, run } from "../../support/run.ts";

const KEY = "serp-0123456789+abcdef";
const PROGRAM = 'PAGES=SEARCH_GOOGLE_WEB(query="gardens")';

const SETTINGS = {
  serpapi: (url) => ({ SERPAPI_API_KEY: KEY, SERPAPI_BASE_URL: url }),
  searxng: (url) => ({ SEARXNG_BASE_URL: `${url}/` }),
  wikipedia: (url) => ({ WIKIPEDIA_BASE_URL: `${url}/{lang}`, STEPLINE_CONTACT: "ops@example.org" }),
};

async function fake(provider, handle) {
  const server = await loopback(handle);
  const search = searchFromSettings(SETTINGS[provider](server.url));
  return {
    ...server,
    search,
    sent: (index = 0) => Object.fromEntries(server.requests[index].url.searchParams),
    // The run is given no secrets, so any hiding is the provider's own.
    run: (program = PROGRAM, options = {}) =>
      run(program, { steps: [searchGoogleWeb], providers: { search }, ...options }),
  };
}

function organic(count, first = 0) {
  const result = (n) => ({ title: `Title ${n}`, link: `https://example.org/${n}`, snippet: `Snippet ${n}` });
  return {
    search_metadata: { status: "Success" },
    organic_results: Array.from({ length: count }, (_, n) => result(first + n)),
  };
}

describe("SerpApi", () => {
  test("Google's own redirects are a failure that is not cached, or a warning beside real links", async () => {
    const hidden = { title: "Hidden", link: "/goto?url=abc" };
    const replies = [[hidden], [hidden, ...organic(1).organic_results]];
    const api = await fake("serpapi", () => ({ ...organic(0), organic_results: replies.shift() }));
    expect((await api.run()).error.code).toBe("provider_failed");
    const second = await api.run();
    expect(recordsOf(second)).toHaveLength(1);
    expect(second.warnings).toMatchObject([{ code: "search_incomplete" }]);
  });

  test("results become a table, with credit, and are asked for once", async () => {
    const api = await fake("serpapi", () => organic(2));
    const program = 'PAGES=SEARCH_GOOGLE_WEB(query="fish & chips #1", to="Leeds")';
    await api.run(program);
    const result = await api.run(program);
    expect(recordsOf(result)[1]).toEqual({ title: "Title 1", url: "https://example.org/1", snippet: "Snippet 1" });
    expect(result.attributions).toMatchObject([{ provider: "SerpApi" }]);
    expect(api.requests.map(({ url }) => url.pathname)).toEqual(["/search"]);
    expect(api.sent()).toMatchObject({ engine: "google", q: "fish & chips #1 Leeds", api_key: KEY });
    expect(api.sent()).not.toHaveProperty("start");
  });

  test("an area that the query names already is not added", async () => {
    const api = await fake("serpapi", () => organic(1));
    await api.run('PAGES=SEARCH_GOOGLE_WEB(query="金沢の庭園", to="金沢")');
    expect(api.sent().q).toBe("金沢の庭園");
  });

  test.each([
    ["ja", "UTC", "jp"],
    ["ja", "America/Chicago", "jp"],
    ["en", "UTC", "us"],
    ["en", "Europe/London", "uk"],
    ["en", "Asia/Kolkata", "in"],
    ["de", "Europe/Vienna", "at"],
  ])("a question in %s from %s searches in %s", async (language, timezone, gl) => {
    const api = await fake("serpapi", () => organic(1));
    await api.run(PROGRAM, { language, timezone });
    expect(api.sent()).toMatchObject({ hl: language, gl });
  });

  test("further result pages are read up to max, and losing one is partial", async () => {
    const api = await fake("serpapi", ({ url }) => {
      const start = Number(url.searchParams.get("start"));
      return start < 20 ? organic(10, start) : Response.json({ error: "No more." }, { status: 400 });
    });
    expect(await api.run('PAGES=SEARCH_GOOGLE_WEB(query="a", max=15)')).toMatchObject({
      status: "ok",
      value: { rowCount: 15 },
    });
    expect(await api.run('PAGES=SEARCH_GOOGLE_WEB(query="a", max=25)')).toMatchObject({
      status: "partial",
      value: { rowCount: 20 },
      warnings: [{ code: "search_incomplete" }],
    });
  });

  test("no results is empty", async () => {
    const error = "Google hasn't returned any results for this query.";
    const api = await fake("serpapi", () => ({ search_metadata: { status: "Success" }, error }));
    expect(await api.run()).toMatchObject({ status: "empty", value: { header: ["title", "url", "snippet"] } });
  });

  test.each([401, 403, 200])(
    "a key rejected with HTTP %i fails at once, names SerpApi and leaks nothing",
    async (status) => {
      const api = await fake("serpapi", ({ url }) =>
        Response.json({ error: `Invalid API key ${KEY} in ${url}` }, { status }),
      );
      const result = await api.run();
      expect(result).toMatchObject({ status: "failed", error: { code: "provider_failed" } });
      expect(result.error.message).toMatch(/^SerpApi: .*Invalid API key/);
      expect(api.requests).toHaveLength(1);
      const thrown = await api.search.search({ query: "a", max: 1 }, callContext()).catch((error) => error);
      expect(JSON.stringify(result) + inspect(thrown, { depth: null })).not.toContain("0123456789");
    },
  );

  test("a spent account is final", async () => {
    const api = await fake("serpapi", () =>
      Response.json({ error: "Your account has run out of searches." }, { status: 429 }),
    );
    expect((await api.run()).error.message).toContain("run out of searches");
    expect(api.requests).toHaveLength(1);
  });

  test.each([
    ["HTTP 503", () => new Response("Busy", { status: 503, headers: { "retry-after": "0" } })],
    [
      "the hourly limit",
      () => Response.json({ error: "Slow down." }, { status: 429, headers: { "retry-after": "0" } }),
    ],
    ["a reply that is not JSON", () => new Response("<html>")],
    [
      "a body that is cut off",
      (response) => void response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy()),
    ],
  ])("%s is tried again", async (_, fault) => {
    const api = await fake("serpapi", (_request, response) =>
      api.requests.length === 1 ? fault(response) : organic(1),
    );
    expect((await api.run()).status).toBe("ok");
    expect(api.requests).toHaveLength(2);
  });

  test("Japanese split between two chunks arrives whole", async () => {
    const bytes = Buffer.from(JSON.stringify({ organic_results: [{ title: "兼六園", link: "https://example.jp/" }] }));
    const middle = bytes.indexOf("六") + 1;
    const api = await fake("serpapi", (_request, response) => {
      response.write(bytes.subarray(0, middle), () => response.end(bytes.subarray(middle)));
    });
    expect(recordsOf(await api.run())[0].title).toBe("兼六園");
  });
});

describe("Wikipedia", () => {
  test("articles come in rank order from the question's language, with credit and contact", async () => {
    const pages = [
      { title: "Who? (band)", index: 2 },
      { title: "兼六園", index: 1, extract: "庭園" },
    ];
    const api = await fake("wikipedia", () => ({ batchcomplete: true, query: { pages } }));
    const result = await api.run('PAGES=SEARCH_GOOGLE_WEB(query="intitle:庭園 -池")', { language: "ja" });
    expect(recordsOf(result)).toEqual([
      { title: "兼六園", url: `${api.url}/ja/wiki/${encodeURI("兼六園")}`, snippet: "庭園" },
      { title: "Who? (band)", url: `${api.url}/ja/wiki/Who%3F_(band)`, snippet: "" },
    ]);
    expect(result).toMatchObject({
      status: "ok",
      warnings: [{ code: "wikipedia_only" }],
      attributions: [{ provider: "Wikipedia" }],
    });
    expect(api.requests[0].url.pathname).toBe("/ja/w/api.php");
    expect(api.requests[0].headers["user-agent"]).toContain("ops@example.org");
    expect(api.sent().gsrsearch).toMatch(/^intitle 庭園 +池$/);
  });

  test("no articles is empty, and an error inside a 200 is a failure", async () => {
    expect((await (await fake("wikipedia", () => ({ batchcomplete: true }))).run()).status).toBe("empty");
    const broken = await fake("wikipedia", () => ({ error: { code: "badvalue", info: "Unknown." } }));
    expect((await broken.run()).error.message).toBe("Wikipedia: badvalue: Unknown.");
  });
});

describe("SearXNG", () => {
  test("only distinct web links are kept, and the query picks no engine", async () => {
    const urls = ["https://example.org/a", "magnet:?xt=1", "https://example.org/a"];
    const api = await fake("searxng", () => ({
      results: urls.map((url) => ({ url, title: "A", content: "About A" })),
    }));
    const result = await api.run('PAGES=SEARCH_GOOGLE_WEB(query="!!g 庭園 :fr")', { language: "ja" });
    expect(recordsOf(result)).toEqual([{ title: "A", url: urls[0], snippet: "About A" }]);
    expect(api.sent()).toEqual({ format: "json", q: "g 庭園 fr", language: "ja", pageno: "1" });
  });

  test("no results is empty, unless its engines were down", async () => {
    expect((await (await fake("searxng", () => ({ results: [] }))).run()).status).toBe("empty");
    const down = await fake("searxng", () => ({ results: [], unresponsive_engines: [["bing", "timeout"]] }));
    expect((await down.run()).error.message).toMatch(/^SearXNG: .*bing: timeout/);
  });

  test("a 403 says how to turn JSON on", async () => {
    const api = await fake("searxng", () => new Response("Forbidden", { status: 403 }));
    expect((await api.run()).error.message).toContain("search.formats");
  });
});

test.each(Object.keys(SETTINGS))("a reply from %s that holds no search is a failure", async (provider) => {
  expect(await (await fake(provider, () => ({}))).run()).toMatchObject({
    status: "failed",
    error: { code: "provider_failed" },
  });
});

test("the settings choose SerpApi, then SearXNG, then Wikipedia, then nothing", () => {
  const contact = { STEPLINE_CONTACT: "ops@example.org" };
  const searxng = { ...contact, SEARXNG_BASE_URL: "https://search.example" };
  const choices = [{ ...searxng, SERPAPI_API_KEY: KEY }, searxng, contact, {}];
  expect(choices.map((settings) => searchFromSettings(settings)?.name)).toEqual([
    "SerpApi",
    "SearXNG",
    "Wikipedia",
    undefined,
  ]);
});

test.each([
  [{ SEARXNG_BASE_URL: "search.example" }, "SEARXNG_BASE_URL must be an http or https URL."],
  [
    { SEARXNG_BASE_URL: "https://me:pass@search.example" },
    "SEARXNG_BASE_URL must have no user name or password in it.",
  ],
  [
    { SERPAPI_API_KEY: KEY, SERPAPI_BASE_URL: "https://proxy.example/serp" },
    "SERPAPI_BASE_URL must be an origin, with no path.",
  ],
])("a faulty base URL is refused: %j", (settings, message) => {
  expect(() => searchFromSettings(settings)).toThrow(message);
});
