import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import { z } from "zod";
import { isList, isRecord } from "../../kit/json.ts";
import type { McpConnection, McpServerInput, Secrets } from "../../kit/outside.ts";
import { anyValue, OptionsError, type Step, type StepContext, StepError, suggest } from "../../kit/steps.ts";
import type { Json } from "../../kit/values.ts";
import { toolArguments, toolInput } from "./mcp-arguments.ts";
import { parseReply, replyValue } from "./reply-value.ts";

const SUMMARY_CHARACTERS = 200;

/** A step for each of a server's tools. The tool `readFile` of the server `files` is `FILES_READ_FILE`. */
export async function mcpSteps(
  server: string,
  { tools: wanted, readOnly }: McpServerInput,
  connection: McpConnection,
  secrets: Secrets,
): Promise<Step[]> {
  const tools = await connection.tools().catch((error: unknown) => {
    throw new OptionsError(`Cannot read its tools: ${connection.explain(error)}`);
  });
  const names = tools.map(({ name }) => name);
  if (names.length === 0) throw new OptionsError("It has no tools.");
  const unknown = [...(wanted ?? []), ...(readOnly ?? [])].find((name) => !names.includes(name));
  if (unknown !== undefined) throw new OptionsError(`It has no tool ${unknown}. ${suggest(unknown, names)}`);

  return tools
    .filter(({ name }) => wanted?.includes(name) ?? true)
    .map((tool): Step => {
      const from = `The tool ${tool.name} of ${server}`;
      const writes = readOnly ? !readOnly.includes(tool.name) : tool.annotations?.readOnlyHint !== true;
      const all = toolArguments(tool.inputSchema);
      return {
        name: `${server}_${tool.name.replace(/([a-z\d])([A-Z])/g, "$1_$2")}`.replace(/\W/g, "_").toUpperCase(),
        summary: summaryOf(tool) || `${from}.`,
        input: z.object(Object.fromEntries(all.map(({ name, schema }) => [name, schema]))),
        output: anyValue(),
        writes,
        async run(given, context) {
          const input = await toolInput(tool.inputSchema, all, given);
          const failure = (error: unknown): StepError =>
            new StepError(`${from} failed: ${connection.explain(error)}`, { code: "provider_failed" });
          context.countProviderCall();
          const result = await connection.call(tool, input, context.signal, !writes).catch((error: unknown) => {
            context.signal.throwIfAborted();
            throw failure(error);
          });
          if (result.isError) throw failure(textsIn(result).join(" ") || "it gave no reason");
          return replyValue(dataOf(result, from, context), from, secrets.all, context);
        },
      };
    });
}

/** It goes into prompts, where a server gets one short line. */
function summaryOf({ description, title }: Tool): string {
  const text = (description || title || "").replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (text.length <= SUMMARY_CHARACTERS) return text;
  const start = text.slice(0, SUMMARY_CHARACTERS).replace(/\p{Cs}$/u, "");
  return /^.{20,}(?:\.(?= )|。)/.exec(start)?.[0] ?? `${start}…`;
}

function textsIn({ content }: CallToolResult): string[] {
  return content.flatMap((block) => {
    if (block.type === "text") return block.text;
    if (block.type === "resource_link") return block.uri;
    return block.type === "resource" && "text" in block.resource ? block.resource.text : [];
  });
}

function dataOf(result: CallToolResult, from: string, context: StepContext): Json {
  const texts = textsIn(result);
  if (texts.length < result.content.length) {
    context.warn("content_left_out", `${from} also returned images, sound or files, which were left out.`, {
      partial: true,
    });
  }
  const parsed = texts.map((text) => (/^\s*[[{]/.test(text) ? parseReply(text) : undefined));
  const [first] = parsed;
  const structured = result.structuredContent as Json | undefined;
  if (structured !== undefined) {
    // The SDK has rounded any long integer, and the same JSON as text still has its digits.
    const isSame = first !== undefined && JSON.stringify(JSON.parse(texts[0] ?? "")) === JSON.stringify(structured);
    return unwrapped(isSame ? first : structured);
  }
  if (texts.length === 0) return null;
  if (texts.length === 1 && first !== undefined) return unwrapped(first);
  // Some servers send a list as one block for each item.
  return parsed.every(isRecord) ? parsed : texts.join("\n");
}

/** A tool's result is commonly an object only because the protocol wanted one: `{"items": […]}`, `{"result": 3}`. */
function unwrapped(data: Json): Json {
  const [only, another] = isRecord(data) ? Object.entries(data) : [];
  return only && !another && (isList(only[1]) || only[0] === "result") ? only[1] : data;
}
