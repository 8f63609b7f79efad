import { context, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { afterEach, beforeEach, expect, test } from "vitest";
import { StepError } from "../../../src/index.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { serving, step } from "./serving.ts";

let exporter;
beforeEach(() => {
  exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
});
afterEach(() => {
  trace.disable();
  context.disable();
});

const named = (name) => exporter.getFinishedSpans().find((span) => span.name === name);
const everything = () =>
  JSON.stringify(exporter.getFinishedSpans().map(({ attributes, events, status }) => [attributes, events, status]));
function family() {
  const spans = exporter.getFinishedSpans();
  const parentOf = (span) => spans.find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId);
  return spans.map((span) => `${parentOf(span)?.name ?? ""} > ${span.name}`).sort();
}
const think = step("THINK", async (_, { model }) => (await model.generate({ messages: [] })).text.length);
const PROGRAM = `A=EVAL(expr="'Tuvalu'")\nB=SAVED()\n`;

test("a run, its steps and its model calls are spans under the host's own", async () => {
  const { send, engine } = await serving({ steps: [think], model: scriptedModel(PROGRAM) });
  await engine.programs.save("saved", { program: "A=THINK()" });
  const { headers } = await trace
    .getTracer("host")
    .startActiveSpan("request", (span) =>
      send("POST /v1/ask", { question: "Where is Tuvalu?", strategy: "program" }).finally(() => span.end()),
    );
  expect(family()).toEqual([
    " > request",
    "request > stepline.ask",
    "step SAVED > step THINK",
    "step THINK > chat scripted",
    "stepline.ask > chat scripted",
    "stepline.ask > step EVAL",
    "stepline.ask > step SAVED",
  ]);
  expect(named("stepline.ask").attributes).toMatchObject({
    "stepline.run.id": headers.get("stepline-run-id"),
    "stepline.status": "ok",
    "stepline.usage.model_calls": 2,
  });
  expect(named("chat scripted").attributes).toMatchObject({ "gen_ai.usage.input_tokens": 10 });
  expect(everything()).not.toContain("Tuvalu");
});

test("failures carry their code alone, and a step that never ends still has its span ended", async () => {
  const steps = [
    step("DOWN", () => Promise.reject(new StepError("Tuvalu is down.", { code: "provider_failed" }))),
    step("HANG", () => new Promise(() => {})),
  ];
  // Without a context manager the run is still their parent.
  context.disable();
  await (await serving({ steps })).engine.run("A=DOWN()\nB=HANG()");
  expect(family()).toEqual([" > stepline.run", "stepline.run > step DOWN", "stepline.run > step HANG"]);
  expect(
    ["stepline.run", "step DOWN", "step HANG"].map((name) => [
      named(name).status.code,
      named(name).attributes["error.type"],
    ]),
  ).toEqual(["provider_failed", "provider_failed", "cancelled"].map((type) => [SpanStatusCode.ERROR, type]));
  expect(everything()).not.toContain("Tuvalu");
});
