import pLimit from "p-limit";
import { endsTheRun, type Page, type PageReader, type StepContext, StepError } from "../../kit/steps.ts";
import type { Table, Value } from "../../kit/values.ts";
import { plainlyFits, withListing } from "./filtering.ts";
import type { CrawlRequest, Finding } from "./finding.ts";
import { findingsTable } from "./findings-table.ts";
import { type StructuredPlaces, structuredPlaces } from "./json-ld-places.ts";
import { urlsOf } from "./page-urls.ts";
import { readTexts, type TextReading } from "./read-texts.ts";
import { wordsOf } from "./words.ts";

type CrawlContext = StepContext<{ readonly pages: PageReader }>;

interface Opened extends StructuredPlaces {
  readonly page: Page;
  /** The listed places that may not be what was asked for. */
  readonly doubtful: ReadonlySet<Finding>;
}

const MAX_PAGES = 50;
const PAGES_AT_ONCE = 8;
const DEFAULT_MAX = 200;

/** Opens the pages that `sources` name, and lists what they say. */
export async function crawl(sources: readonly Value[], request: CrawlRequest, context: CrawlContext): Promise<Table> {
  if (sources.every((source) => source === null))
    throw new StepError("CRAWLER needs `pages` or `url`.", { code: "invalid_argument" });
  const urls = [...new Set(await urlsOf(sources))];
  if (urls.length > MAX_PAGES)
    context.warn("pages_unread", `Only the first ${MAX_PAGES} of ${urls.length} pages were opened.`, { partial: true });

  const limit = request.max ?? DEFAULT_MAX;
  const share = earlySharer(request, limit, context);
  const turn = pLimit(PAGES_AT_ONCE);
  const opening = urls.slice(0, MAX_PAGES).map((url) => turn(() => open(url, request, context)));
  // What the model finds on these pages is only matched with their JSON-LD, which may have the positions already.
  const withListed = new Set<string>();
  const forModel = opening.map(async (opens) => {
    const source = await opens;
    if (source instanceof StepError) return undefined;
    share(source.listed.filter((place) => !source.doubtful.has(place)));
    if (source.listed.length > 0) withListed.add(source.page.url);
    return needsModel(source, request, context) ? source.page : undefined;
  });
  const [outcomes, readings] = await Promise.all([
    Promise.all(opening),
    readTexts(forModel, request, limit, context, (found) =>
      share(found.filter(({ sourceUrl }) => !withListed.has(sourceUrl))),
    ),
    Promise.all(forModel),
  ]);
  const failures = outcomes.filter((outcome) => outcome instanceof StepError);
  const opened = outcomes.filter((outcome): outcome is Opened => !(outcome instanceof StepError));

  let anyRead = false;
  const findings = opened.flatMap((source) => {
    const reading = readings.get(source.page);
    if (reading?.error) failures.push(failure(source.page.url, reading.error, reading.anyRead));
    anyRead ||= source.listed.length > 0 || reading?.anyRead === true;
    return findingsOf(source, reading, context);
  });
  const [first] = failures;
  if (first && !anyRead) {
    if (failures.length === 1) throw first;
    const reasons = failures.slice(0, 3).map(({ message }) => message);
    const code = failures.every((other) => other.code === first.code) ? first.code : "provider_failed";
    throw new StepError(`None of the ${outcomes.length} pages could be read. ${reasons.join(" ")}`, { code });
  }
  for (const { message } of failures) context.warn("page_failed", message, { partial: true });
  return findingsTable(findings, request, limit, context);
}

/** Lets a later line start on some names while other pages load. It stops at `limit`, so few are sought for nothing. */
function earlySharer(request: CrawlRequest, limit: number, context: CrawlContext): (found: readonly Finding[]) => void {
  let room = Math.min(limit, context.limits.fanOut);
  return (found) => {
    if (found.length === 0 || room === 0) return;
    const rows = findingsTable(found, request, room, { ...context, warn: () => {} });
    room -= rows.rowCount;
    context.shareEarly(rows);
  };
}

async function open(url: string, request: CrawlRequest, context: CrawlContext): Promise<Opened | StepError> {
  if (!url) return new StepError("A row has no URL.", { code: "invalid_argument" });
  try {
    if (!context.links.allows(url))
      throw new StepError("only URLs from the question or from a search result may be opened", {
        code: "invalid_argument",
      });
    const page = await context.providers.pages.read(url, context);
    const places = structuredPlaces(page, request.fields);
    if (!page.text && places.listed.length === 0)
      throw new StepError("it has no text, and may need JavaScript", { code: "provider_failed" });
    const doubtful = new Set(places.listed.filter((place) => !plainlyFits(place, request)));
    return { ...places, doubtful, page: doubtful.size > 0 ? withListing(page, places.listed) : page };
  } catch (error) {
    if (endsTheRun(error)) throw error;
    return failure(url, error as StepError);
  }
}

function failure(url: string, { message, code }: StepError, inPart = false): StepError {
  const shown = url.replace(/\/\/[^/]*@/, "//").slice(0, 200);
  return new StepError(`Could not read ${inPart ? "part of " : ""}${shown}: ${message.replace(/\.$/, "")}.`, { code });
}

/** JSON-LD that lists places is enough, unless some may not fit the request, or it lacks a field that the text may have. */
function needsModel({ page, listed, doubtful }: Opened, { fields }: CrawlRequest, context: CrawlContext): boolean {
  if (listed.length === 0) return true;
  const lacksField = fields.some((_, index) => listed.every(({ values }) => values[index] === undefined));
  return (lacksField || doubtful.size > 0) && page.text !== "" && context.model.name !== "none";
}

function findingsOf(source: Opened, reading: TextReading | undefined, context: CrawlContext): Finding[] {
  const fromText = reading?.findings ?? [];
  const byName = (findings: readonly Finding[]): Map<string, Finding> =>
    new Map(findings.map((finding) => [wordsOf(finding.name), finding]));
  if (source.listed.length === 0) {
    const described = byName(source.others);
    return fromText.map((finding) => ({ ...described.get(wordsOf(finding.name)), ...finding }));
  }
  // A page that the model never came to is reported as unread, and needs no second warning.
  const isChecked = reading !== undefined && (reading.anyRead || !reading.error);
  if (source.doubtful.size > 0 && !isChecked) {
    const message = `Every place in the structured data of ${source.page.url} was taken, with no check against the query or the area.`;
    context.warn("structured_data", message, { partial: true });
  }
  const read = byName(fromText);
  const fits = (place: Finding): boolean => !isChecked || !source.doubtful.has(place) || read.has(wordsOf(place.name));
  return source.listed.filter(fits).map((place) => {
    const more = read.get(wordsOf(place.name))?.values;
    return { ...place, values: place.values.map((value, index) => value ?? more?.[index]) };
  });
}
