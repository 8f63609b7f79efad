import { z } from "zod";
import type { Result } from "../runtime/results/result.ts";
import { coordinatesOf, metresBetween } from "../runtime/values/place.ts";
import type { Json } from "../runtime/values/table.ts";
import { DEFAULT_WITHIN_KM, isAnswer, pairsUp } from "./matching.ts";

const stepName = z.string().regex(/^[A-Z][A-Z0-9_]*$/, "must be a step's name, such as WEATHER");
const wantedCall = z.strictObject({ step: stepName, arguments: z.record(z.string(), z.json()).optional() });

export const callFields = {
  mustCall: z
    .array(z.preprocess((call) => (typeof call === "string" ? { step: call } : call), wantedCall))
    .min(1)
    .optional(),
  mustNotCall: z.array(stepName).min(1).optional(),
};

export const callFaultSchema = z.object({
  kind: z.enum(["missed", "needless", "wrongArguments"]),
  step: z.string(),
  message: z.string(),
});

export type CallFault = z.infer<typeof callFaultSchema>;
type WantedCall = z.infer<typeof wantedCall>;
export type CallExpectation = z.infer<z.ZodObject<typeof callFields>>;

/** For one step: how many cases want it and forbid it, and how many of those went wrong in each way. */
export type CallCounts = { readonly step: string } & Record<CallFault["kind"] | "wanted" | "forbidden", number>;

const isRecord = (value: Json): value is Readonly<Record<string, Json>> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function isNear({ lat, lng, withinKm = DEFAULT_WITHIN_KM }: Readonly<Record<string, Json>>, got: Json): boolean {
  const point = isRecord(got) ? coordinatesOf(got) : undefined;
  return point !== undefined && metresBetween({ lat: Number(lat), lng: Number(lng) }, point) <= 1000 * Number(withinKm);
}

function fits(wanted: Json, got: Json): boolean {
  if (typeof wanted !== "object" || wanted === null) {
    return isAnswer(wanted, typeof wanted === "string" && isRecord(got) ? (got.name ?? null) : got);
  }
  if (!isRecord(wanted)) {
    return Array.isArray(got) && got.length === wanted.length && wanted.every((item, index) => fits(item, got[index]));
  }
  if (Array.isArray(wanted.anyOf)) return wanted.anyOf.some((option) => fits(option, got));
  const isPoint = "lat" in wanted && "lng" in wanted;
  const fields = Object.entries(wanted).filter(([key]) => !isPoint || !["lat", "lng", "withinKm"].includes(key));
  return (
    isRecord(got) && (!isPoint || isNear(wanted, got)) && fields.every(([key, item]) => fits(item, got[key] ?? null))
  );
}

function wrongOnes({ arguments: wanted = {} }: WantedCall, call: Json): string[] {
  return Object.entries(wanted).flatMap(([name, value]) => {
    const got = isRecord(call) ? (call[name] ?? null) : null;
    return fits(value, got) ? [] : `${name} is ${JSON.stringify(got).slice(0, 200)}, not ${JSON.stringify(value)}`;
  });
}

function faultOfWanted(step: string, wanted: readonly WantedCall[], { steps }: Result): CallFault | undefined {
  const lines = steps.filter(({ name }) => name === step);
  const calls = lines.flatMap(({ calls = [] }) => calls);
  const missed = (why: string): CallFault => ({ kind: "missed", step, message: `Missed call: ${step} ${why}.` });
  const wrong = (why: string): CallFault => ({
    kind: "wrongArguments",
    step,
    message: `Wrong arguments to ${step}: ${why}`,
  });
  if (calls.length === 0) {
    const error = lines.find(({ error }) => error)?.error;
    return error
      ? wrong(error.message)
      : missed(lines.length > 0 ? "is in the program, but did not run" : "was not called");
  }
  if (calls.length < wanted.length) return missed(`had ${calls.length} of the ${wanted.length} calls wanted`);
  // Each wanted call needs a call of its own. The spare ones pair with anything.
  const padded = calls.map((_, index): WantedCall => wanted[index] ?? { step });
  if (pairsUp(padded, calls, (one, call) => wrongOnes(one, call).length === 0)) return undefined;
  const nearest = wanted.flatMap(
    (one) => calls.map((call) => wrongOnes(one, call)).sort((a, b) => a.length - b.length)[0] ?? [],
  );
  return wrong(`${nearest.join("; ") || "two of the calls wanted fit only the same call"}.`);
}

/** At most one fault a step. The result must have been made with `traceArguments`. */
export function callFaults({ mustCall = [], mustNotCall = [] }: CallExpectation, result: Result): CallFault[] {
  const faults = [...new Set(mustCall.map(({ step }) => step))].flatMap(
    (name) =>
      faultOfWanted(
        name,
        mustCall.filter(({ step }) => step === name),
        result,
      ) ?? [],
  );
  // A line that an earlier failure kept from running was still meant to run.
  const needless = mustNotCall.filter((step) =>
    result.steps.some(({ name, status }) => name === step && status !== "skipped"),
  );
  return [
    ...faults,
    ...needless.map((step): CallFault => ({ kind: "needless", step, message: `Needless call: ${step}.` })),
  ];
}

export function stepsNamedBy({ mustCall = [], mustNotCall = [] }: CallExpectation): string[] {
  return [...mustCall.map(({ step }) => step), ...mustNotCall];
}

export function countCalls(cases: readonly { expect: CallExpectation; faults: readonly CallFault[] }[]): CallCounts[] {
  return [...new Set(cases.flatMap(({ expect }) => stepsNamedBy(expect)))].map((step) => {
    const count = (kind: CallFault["kind"]): number =>
      cases.filter(({ faults }) => faults.some((fault) => fault.kind === kind && fault.step === step)).length;
    return {
      step,
      wanted: cases.filter(({ expect }) => expect.mustCall?.some((call) => call.step === step)).length,
      missed: count("missed"),
      wrongArguments: count("wrongArguments"),
      forbidden: cases.filter(({ expect }) => expect.mustNotCall?.includes(step)).length,
      needless: count("needless"),
    };
  });
}
