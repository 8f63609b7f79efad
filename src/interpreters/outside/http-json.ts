import { z } from "zod";
import { isList, isRecord } from "../../kit/json.ts";
import {
  type Arguments,
  type Endpoint,
  EndpointCaller,
  type EndpointInput,
  type HttpReply,
  readEndpoint,
  type Secrets,
  type Slot,
} from "../../kit/outside.ts";
import {
  type ArgumentFault,
  anyValue,
  invalid,
  OptionsError,
  type Step,
  type StepContext,
  StepError,
  shapeOf,
} from "../../kit/steps.ts";
import { coerce, describeMismatch, type Json, type Value } from "../../kit/values.ts";
import { parseReply, replyValue } from "./reply-value.ts";
import { sentJson } from "./sent-json.ts";

const SCHEMAS: Readonly<Record<Slot["type"], z.ZodType>> = {
  text: z.string(),
  number: z.number(),
  boolean: z.boolean(),
  json: anyValue(),
};

/** `HTTP_JSON` over the GET endpoints and `HTTP_SEND` over the rest, each only if it has any. */
export function endpointSteps(inputs: Readonly<Record<string, EndpointInput>>, secrets: Secrets): Step[] {
  const all = Object.entries(inputs).map(([name, input]) => readEndpoint(name, input, secrets));
  if (new Set(all.map(({ name }) => name.toLowerCase())).size < all.length) {
    throw new OptionsError("Two endpoints have names that differ only in case.");
  }
  return [false, true].flatMap((writes) => {
    const own = all.filter(({ method }) => (method !== "GET") === writes);
    return own.length > 0 ? stepOver(own, writes, secrets) : [];
  });
}

const usage = ({ name, slots }: Endpoint): string =>
  `${name}(${slots.map((slot) => slot.name + (slot.optional ? "?" : "")).join(", ")})`;

function stepOver(endpoints: readonly Endpoint[], writes: boolean, secrets: Secrets): Step {
  const served = new Map(
    endpoints.map((endpoint) => [
      endpoint.name.toLowerCase(),
      { endpoint, caller: new EndpointCaller(endpoint, secrets) },
    ]),
  );
  // An argument that endpoints type differently is taken as it comes, and typed once the endpoint is known.
  const types = new Map<string, Slot["type"]>();
  for (const { name, type } of endpoints.flatMap(({ slots }) => slots))
    types.set(name, (types.get(name) ?? type) === type ? type : "json");
  const listed = endpoints.map((endpoint) => `${usage(endpoint)} ${endpoint.summary?.replace(/\.$/, "") ?? ""}`.trim());
  return {
    name: writes ? "HTTP_SEND" : "HTTP_JSON",
    summary: `${writes ? "Sends to" : "Reads from"} an endpoint: ${listed.join("; ")}.`,
    input: z.object({
      endpoint: z.enum(endpoints.map(({ name }) => name)),
      ...Object.fromEntries([...types].map(([name, type]) => [name, SCHEMAS[type].optional()])),
    }),
    output: anyValue(),
    writes,
    check(known) {
      const named = known.literal("endpoint");
      const found = typeof named === "string" ? served.get(named.trim().toLowerCase()) : undefined;
      return found
        ? argumentFaults(
            found.endpoint,
            [...types.keys()].filter((name) => known.has(name)),
          )
        : [];
    },
    async run({ endpoint: name, ...given }, context) {
      const found = served.get(String(name).toLowerCase());
      if (!found) throw invalid(`There is no endpoint ${name}.`);
      const { endpoint, caller } = found;
      const reply = await caller.call(await typedArguments(endpoint, given as Record<string, Value>), context);
      try {
        return replyValue(dataOf(reply, endpoint, context), `The endpoint ${endpoint.name}`, secrets.all, context);
      } catch (error) {
        if (!writes || !(error instanceof StepError)) throw error;
        // A write that succeeded must not look like a failure, or it would be sent again.
        context.warn("reply_unread", `The write was accepted. ${error.message}`, { partial: true });
        return { status: reply.status };
      }
    },
  };
}

function argumentFaults(endpoint: Endpoint, given: readonly string[]): ArgumentFault[] {
  const hint = `It takes ${usage(endpoint)}.`;
  const missing = endpoint.slots.filter(({ name, optional }) => !optional && !given.includes(name));
  const stray = given.filter((name) => !endpoint.slots.some((slot) => slot.name === name));
  return [
    ...missing.map(({ name }) => ({
      code: "missing_argument" as const,
      message: `The endpoint ${endpoint.name} needs \`${name}\`.`,
      hint,
    })),
    ...stray.map((argument) => ({
      code: "unknown_argument" as const,
      argument,
      message: `The endpoint ${endpoint.name} has no argument \`${argument}\`.`,
      hint,
    })),
  ];
}

async function typedArguments(endpoint: Endpoint, given: Readonly<Record<string, Value>>): Promise<Arguments> {
  const [fault] = argumentFaults(endpoint, Object.keys(given));
  if (fault) throw invalid(`${fault.message} ${fault.hint}`);
  const typed = new Map<string, Json>();
  for (const { name, type } of endpoint.slots.filter((slot) => Object.hasOwn(given, slot.name))) {
    const shape = shapeOf(SCHEMAS[type]);
    const value = coerce(given[name] ?? null, shape);
    if (!SCHEMAS[type].safeParse(value).success) throw invalid(describeMismatch(name, shape));
    typed.set(name, await sentJson(value));
  }
  return typed;
}

function dataOf({ status, headers, text }: HttpReply, { name, method, rows }: Endpoint, context: StepContext): Json {
  const unusable = (why: string): StepError =>
    new StepError(`The endpoint ${name}: ${why}.`, { code: "provider_failed" });
  if (/rel="?next\b/i.test(headers.get("link") ?? "")) {
    context.warn("more_pages", `The endpoint ${name} has more pages, which were not read.`, { partial: true });
  }
  const data = parseReply(text);
  if (method !== "GET" && data === undefined) return { status };
  if (status === 204) return rows === undefined ? null : [];
  if (data === undefined) throw unusable("the reply is not JSON");
  if (rows === undefined) return data;
  const list = rows
    .split(".")
    .reduce<Json | undefined>(
      (within, key) => (isRecord(within) && Object.hasOwn(within, key) ? within[key] : undefined),
      data,
    );
  if (isList(list)) return list;
  throw unusable(`it answered HTTP ${status}, but the reply has no list at \`${rows}\``);
}
