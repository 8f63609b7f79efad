import { StepError } from "../../runtime/errors.ts";
import type { StepContext } from "../../runtime/steps/context.ts";
import { type HttpReply, httpFault, readBounded } from "../http.ts";
import type { Secrets } from "../secrets.ts";
import { Service, ServiceError } from "../service.ts";
import type { Endpoint } from "./endpoint.ts";
import { type Arguments, buildRequest } from "./request.ts";

const MAX_REPLY_BYTES = 10 * 2 ** 20;
/** How a server says that a write is done, and where to read of it. */
const SEE_OTHER = 303;

/** Sends one endpoint's requests. A GET is tried again where that may help; anything else is sent once. */
export class EndpointCaller {
  readonly #endpoint: Endpoint;
  readonly #secrets: Secrets;
  readonly #service: Service;
  #calls = 0;

  constructor(endpoint: Endpoint, secrets: Secrets) {
    const { name, method, timeoutMs } = endpoint;
    this.#endpoint = endpoint;
    this.#secrets = secrets;
    this.#service = new Service({
      name: `The endpoint ${name}`,
      secrets: secrets.all,
      timeoutMs,
      retries: method === "GET" ? 2 : 0,
    });
  }

  call(given: Arguments, context: StepContext): Promise<HttpReply> {
    const { url, init } = buildRequest(this.#endpoint, given);
    // `context.fetch` does the counting, and lets `stepline/testing` record the call.
    const caller = { signal: context.signal, attribute() {}, countProviderCall() {} };
    return this.#service.call(String(this.#calls++), caller, async (signal) => {
      const response = await context.fetch(url, { ...init, signal }).catch((error: unknown) => {
        const isNetwork = error instanceof StepError && error.code === "provider_failed";
        throw isNetwork ? new ServiceError(error.message, { retryable: true }) : error;
      });
      const { status, headers } = response;
      if (this.#endpoint.method !== "GET" && (response.ok || status === SEE_OTHER)) {
        // The write has taken effect. Were its line to fail over the reply, it would be sent again.
        const text = await readBounded(response, MAX_REPLY_BYTES)
          .then((bytes) => decode(bytes, headers))
          .catch(() => "");
        return { status, headers, text };
      }
      const bytes = await readBounded(response, MAX_REPLY_BYTES);
      if (status >= 400) throw httpFault({ status, headers, text: this.#secrets.hide(bytes.toString()) });
      if (status >= 300) throw new ServiceError(`HTTP ${status}: redirects are not followed. Name the final URL.`);
      return { status, headers, text: decode(bytes, headers) };
    });
  }
}

function decode(bytes: Uint8Array, headers: Headers): string {
  const charset = /charset="?([\w-]+)/i.exec(headers.get("content-type") ?? "")?.[1] ?? "utf-8";
  try {
    return new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    throw new ServiceError(`the reply cannot be read as ${charset}`);
  }
}
