import { Client } from "@googlemaps/google-maps-services-js";
import { z } from "zod";
import { messageOf } from "../../runtime/errors.ts";
import { redact } from "../../runtime/results/redact.ts";
import type { CallContext } from "../../runtime/steps/context.ts";
import type { Place, Precision } from "../../runtime/values/place.ts";
import { GOOGLE_ATTRIBUTION } from "../google.ts";
import { expectShape, httpFault, MAX_REPLY_BYTES, tooLarge } from "../http.ts";
import { Service, ServiceError } from "../service.ts";
import { type Geocoder, matched } from "./geocoder.ts";
import { KeyRejected } from "./key-rejected.ts";
import { qualified } from "./qualified.ts";

const NAME = "Google Geocoding";
/** Half the side of the box that biases a search towards a point. */
const BIAS_DEGREES = 0.5;

const resultSchema = z.object({
  formatted_address: z.string(),
  types: z.array(z.string()).default([]),
  address_components: z.array(z.object({ long_name: z.string() })).default([]),
  geometry: z.object({ location: z.object({ lat: z.number(), lng: z.number() }) }),
  partial_match: z.boolean().optional(),
});
const statusSchema = z.object({ status: z.string(), error_message: z.string().optional() });
type GoogleResult = z.infer<typeof resultSchema>;

const PRECISIONS: readonly [RegExp, Precision][] = [
  [/^(?:establishment|point_of_interest|premise|subpremise|street_address)$/, "exact"],
  [/^(?:route|intersection)$/, "street"],
  [/^(?:sublocality|neighborhood|postal_code)/, "district"],
  [/^(?:locality|postal_town|colloquial_area|administrative_area_level_[3-7])$/, "town"],
  [/^administrative_area_level_[12]$/, "region"],
  [/^(?:country|continent)$/, "country"],
];

export function googleGeocoder(key: string, baseUrl = "https://maps.googleapis.com"): Geocoder {
  const client = new Client({});
  // No cache: Google's terms forbid keeping addresses.
  const service = new Service({ name: NAME, attribution: GOOGLE_ATTRIBUTION, secrets: [key], intervalMs: 20 });

  function ask(params: { address: string; bounds?: string } | { latlng: string }, context: CallContext) {
    const { language } = context;
    return service.call(JSON.stringify([params, language]), context, async (signal): Promise<GoogleResult[]> => {
      const request = {
        url: `${baseUrl}/maps/api/geocode/json`,
        signal,
        // Service does the retrying, and a status is read from the body rather than thrown.
        raxConfig: { retry: 0 },
        maxContentLength: MAX_REPLY_BYTES,
        validateStatus: () => true,
        ...(baseUrl.startsWith("http:") && { proxy: false as const }),
      };
      const common = { key, language: language as never };
      const sent =
        "latlng" in params
          ? client.reverseGeocode({ ...request, params: { ...common, ...params } })
          : client.geocode({ ...request, params: { ...common, ...params } });
      // The client's errors hold the key, so only the message leaves here.
      const { status, headers, data } = await sent.catch((error: unknown) => {
        if (messageOf(error).startsWith("maxContentLength")) throw tooLarge();
        throw new ServiceError(messageOf(error), { retryable: true });
      });
      return resultsOf(status, String(headers["retry-after"] ?? ""), data, key);
    });
  }

  return {
    name: NAME,
    async geocode(query, context) {
      const { near } = query;
      const corner = (side: number): string | undefined =>
        near && `${Math.max(-90, Math.min(90, near.lat + side))},${((near.lng + side + 540) % 360) - 180}`;
      const bias = near && !query.within ? { bounds: `${corner(-BIAS_DEGREES)}|${corner(BIAS_DEGREES)}` } : {};
      const results = await ask({ address: qualified(query), ...bias }, context);
      return results.map((result) => matched(placeOf(result, query.name), { inexact: result.partial_match }));
    },
    async reverse({ lat, lng }, context) {
      const results = await ask({ latlng: `${lat},${lng}` }, context);
      // Open sea has a plus code and nothing else.
      const result = results.find(({ types }) => !types.includes("plus_code"));
      return result && placeOf(result, result.formatted_address);
    },
  };
}

function resultsOf(httpStatus: number, retryAfter: string, body: unknown, key: string): GoogleResult[] {
  if (httpStatus >= 300 && !statusSchema.safeParse(body).success) {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const fault = httpFault({ status: httpStatus, headers: new Headers({ "retry-after": retryAfter }), text });
    throw httpStatus === 401 || httpStatus === 403
      ? new KeyRejected(redact(`${NAME}: ${fault.message}`, [key]))
      : fault;
  }
  const { status, error_message } = expectShape(statusSchema, body);
  if (status === "ZERO_RESULTS") return [];
  if (status === "OK") return expectShape(z.object({ results: z.array(resultSchema) }), body).results;
  const message = error_message ? `${status}: ${error_message}` : status;
  if (status === "REQUEST_DENIED" || status === "OVER_DAILY_LIMIT")
    throw new KeyRejected(redact(`${NAME}: ${message} (check GOOGLE_MAPS_API_KEY)`, [key]));
  throw new ServiceError(message, { retryable: status === "OVER_QUERY_LIMIT" || status === "UNKNOWN_ERROR" });
}

/** Google names areas but not landmarks, which keep the name that they were asked for by. */
function placeOf({ formatted_address, types, address_components, geometry }: GoogleResult, asked: string): Place {
  const precision = PRECISIONS.find(([pattern]) => types.some((type) => pattern.test(type)))?.[1] ?? "exact";
  const isArea = precision === "town" || precision === "region" || precision === "country";
  const name = (isArea && address_components[0]?.long_name) || asked;
  return { name, address: formatted_address, ...geometry.location, precision };
}
