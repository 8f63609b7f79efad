import { fakeServer, saying } from "./fake-openai.ts";

/** The efforts that each model takes, and the one that it has when none is sent. */
const MODELS = {
  "gpt-6.1-terra": { efforts: ["none", "low", "medium", "high", "xhigh"], usual: "medium", breakpoints: true },
  "gpt-6-luna": { efforts: ["none", "low", "medium", "high", "xhigh"], usual: "medium", breakpoints: true },
  "gpt-5.6-sol": { efforts: ["low", "medium", "high", "xhigh"], usual: "medium", breakpoints: true },
  "gpt-5.1": { efforts: ["none", "low", "medium", "high"], usual: "none" },
  "gpt-4.1": { efforts: [], usual: "none" },
};
const PARAMETERS = `model messages stream stream_options max_tokens max_completion_tokens temperature top_p seed stop
  reasoning_effort response_format tools tool_choice prompt_cache_key prompt_cache_options`.split(/\s+/);

const refuse = (param, message, status = 400, code = "unsupported_parameter") =>
  Response.json({ error: { message, type: "invalid_request_error", param, code } }, { status });

function isClosed(schema) {
  if (typeof schema !== "object" || schema === null) return true;
  const allRequired = Object.keys(schema.properties ?? {}).every((name) => schema.required?.includes(name));
  if (schema.type === "object" && (schema.additionalProperties !== false || !allRequired)) return false;
  return Object.values(schema).every(isClosed);
}

function refusalOf(body) {
  const model = MODELS[body.model];
  if (!model) return refuse("model", `The model \`${body.model}\` does not exist.`, 404, "model_not_found");
  const unknown = Object.keys(body).find((name) => !PARAMETERS.includes(name));
  if (unknown) return refuse(unknown, `Unknown parameter: '${unknown}'.`);
  if (body.reasoning_effort && !model.efforts.includes(body.reasoning_effort))
    return refuse("reasoning_effort", `'reasoning_effort' does not support '${body.reasoning_effort}'.`);
  if (model.efforts.length > 0 && "max_tokens" in body)
    return refuse("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead.");
  const reasons = (body.reasoning_effort ?? model.usual) !== "none";
  const barred = ["temperature", "top_p", "tools"].find((name) => reasons && name in body);
  if (barred) return refuse(barred, `'${barred}' is not supported unless 'reasoning_effort' is 'none'.`);
  const marks = body.messages.flatMap(({ content }) => content).filter((part) => part.prompt_cache_breakpoint);
  if (marks.length > (model.breakpoints ? 4 : 0)) return refuse(null, "'prompt_cache_breakpoint' is not supported.");
  if (body.prompt_cache_options && !model.breakpoints)
    return refuse("prompt_cache_options", "'prompt_cache_options' is not supported.");
  const format = body.response_format?.json_schema;
  if (format?.strict && !isClosed(format.schema)) return refuse("response_format", "Invalid schema for strict mode.");
}

/** A stand-in that holds each request to OpenAI's published rules, and gives `reply` to those that pass. */
export function strictOpenAi(reply) {
  const listed = Object.keys(MODELS).map((id) => ({ id, object: "model", owned_by: "system" }));
  return fakeServer(listed, (body) => refusalOf(body) ?? saying(reply));
}
