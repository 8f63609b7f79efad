import type { z } from "zod";
import { expectShape, type HttpReply, httpFault, send } from "../../http.ts";
import { Service, ServiceError } from "../../service.ts";
import { parseExactly } from "../collector.ts";

/** Longer than any server holds a poll open. */
const REQUEST_MS = 60_000;

/** A database's HTTP interface. A query is one provider call, however many pages it has. */
export class JsonApi {
  readonly #service: Service;
  readonly #explain: (reply: HttpReply) => Error;
  #sent = 0;

  constructor(name: string, explain: (reply: HttpReply) => Error = httpFault) {
    this.#service = new Service({ name, timeoutMs: REQUEST_MS, retries: 3 });
    this.#explain = explain;
  }

  request<T>(url: string | URL, init: RequestInit, schema: z.ZodType<T>, signal: AbortSignal): Promise<T> {
    const caller = { signal, attribute: () => {}, countProviderCall: () => {} };
    return this.#service.call(String(this.#sent++), caller, async (own) => {
      const reply = await send(url, { ...init, redirect: "manual", signal: own });
      if (reply.status >= 300) throw this.#explain(reply);
      let data: unknown;
      try {
        data = reply.text === "" ? undefined : parseExactly(reply.text);
      } catch {
        throw new ServiceError("the reply is not JSON", { retryable: true });
      }
      return expectShape(schema, data);
    });
  }
}
