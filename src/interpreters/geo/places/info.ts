import { DERIVED, factIn, feeIn, PLACE_FIELDS, type PlaceDetails, type PlaceField } from "../../../kit/geo.ts";
import { type CallContext, endsTheRun, exceeded, messageOf } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { type Cell, type Place, type RowRecord, Table } from "../../../kit/values.ts";
import { hoursAsText } from "../hours/hours-columns.ts";
import { currentOrNext, isOpen, localTime } from "../hours/opening-state.ts";
import { timezoneAt } from "../time/resolve-time.ts";
import { withCarried } from "./carried.ts";
import { whenAt } from "./conditions.ts";

interface Asked {
  readonly at?: string;
  readonly fields?: readonly PlaceField[];
}

type Finder = { readonly details?: PlaceDetails } | undefined;

const text = (header: string) => ({ header, type: "text" }) as const;
const COLUMNS = [
  ...["name", "address"].map(text),
  { header: "lat", type: "number" } as const,
  { header: "lng", type: "number" } as const,
  ...["kind", "hours"].map(text),
  { header: "open", type: "boolean" } as const,
  ...["opens", "closes", "last_entry"].map(text),
  { header: "price", type: "number" } as const,
  ...["price_text", "phone", "url", "description"].map(text),
];
/** A description is the dearest thing that Google sells, so it has to be asked for by name. */
const USUAL_FIELDS = PLACE_FIELDS.filter((field) => field !== "description");

function factsOf(place: Place, language: string): Record<PlaceField | "price_text", Cell> {
  const words = (cell: Place[string]): string | undefined =>
    typeof cell === "string" && cell !== "" ? cell : undefined;
  const fee = factIn(place, "fee");
  const descriptions = [factIn(place, "description"), factIn(place, "description_en")];
  return {
    address: words(place.address) ?? null,
    kind: words(place.category) ?? words(place.kind) ?? null,
    hours: hoursAsText(place),
    price: typeof place.price === "number" ? place.price : DERIVED in place ? null : (feeIn(place) ?? null),
    price_text:
      words(place.price) ??
      words(place.price_text) ??
      (fee === "no" ? undefined : fee) ??
      words(place.price_level) ??
      null,
    phone: factIn(place, "phone") ?? null,
    url: factIn(place, "url") ?? null,
    description: (language === "ja" ? descriptions : descriptions.toReversed()).find(Boolean) ?? null,
  };
}

/** The place with what the finders add to it. None is asked once all that is wanted is known. */
async function completed(
  given: Place,
  { fields }: Asked,
  finders: readonly Finder[],
  context: CallContext,
): Promise<Place> {
  let place = given;
  for (const finder of finders) {
    const facts = factsOf(place, context.language);
    const missing = (fields ?? USUAL_FIELDS).filter(
      (field) => facts[field] === null && !(field === "price" && facts.price_text),
    );
    const hasNoName = place.name === `${place.lat},${place.lng}`;
    if (missing.length === 0 || hasNoName || (!fields && facts.hours !== null)) break;
    try {
      const found = await finder?.details?.(place, missing, context);
      const filled = Object.entries(place).filter(([, cell]) => cell !== null && cell !== "");
      if (found) place = { ...found, ...Object.fromEntries(filled) };
    } catch (error) {
      if (endsTheRun(error) || context.signal.aborted) throw error;
      const failure = messages(context.language).places.detailsFailed(place.name);
      context.warn("provider_failed", `${place.name}: ${messageOf(error)}`, { partial: true, text: failure });
    }
  }
  return place;
}

async function timesOf(place: Place, at: string | undefined, context: CallContext): Promise<RowRecord> {
  const zone = await timezoneAt(place);
  const when = at === undefined ? { instant: context.now, hasTime: true } : await whenAt(at, place, context);
  const [open, opening] = [await isOpen(place, when, zone), await currentOrNext(place, when, zone)];
  const isEndless = open && opening?.end === undefined;
  return {
    open: open ?? null,
    opens: isEndless ? null : localTime(opening?.start, zone),
    closes: localTime(opening?.end, zone),
    last_entry: localTime(opening?.lastEntry, zone),
  };
}

/** A row for each place. When it is closed, `opens` and `closes` are those of its next opening. */
export async function infoTable(
  given: readonly Place[],
  asked: Asked,
  finders: readonly Finder[],
  context: CallContext,
): Promise<Table> {
  if (given.length > context.limits.fanOut) throw exceeded("fanOut", context.limits);
  const places: Place[] = [];
  const records: RowRecord[] = [];
  for (const mention of given) {
    context.signal.throwIfAborted();
    const place = await completed(mention, asked, finders, context);
    const { name, lat, lng } = place;
    places.push(place);
    records.push({ name, lat, lng, ...factsOf(place, context.language), ...(await timesOf(place, asked.at, context)) });
  }
  return withCarried(Table.fromRecords(records, COLUMNS), places);
}
