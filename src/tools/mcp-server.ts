import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import type { Engine } from "../engine/index.ts";
import { OptionsError, StoreError } from "../runtime/errors.ts";
import type { Turn } from "../runtime/history.ts";
import type { Result, RunEvent } from "../runtime/results/result.ts";
import { VERSION } from "../runtime/version.ts";
import type { SavedProgram } from "../saved/definition.ts";
import { digest } from "./digest.ts";
import { type McpSetup, type McpTool, mcpTools } from "./mcp-tools.ts";

/** Any other process may publish a program, so the store is watched. */
const WATCH_MS = 2_000;
const MOST_CONVERSATIONS = 20;

/** The low-level server, because its tools are read from the store at each request. */
export function createMcpServer(engine: Engine, setup: McpSetup): Server {
  const server = new Server({ name: "stepline", version: VERSION }, { capabilities: { tools: { listChanged: true } } });
  let programs: readonly SavedProgram[] = [];
  const conversations = new LRUCache<string, readonly Turn[]>({ max: MOST_CONVERSATIONS });
  let listed: string | undefined;

  async function readPrograms(): Promise<string> {
    programs = await engine.programs.list().catch((error: unknown) => {
      // Questions are still answered while the store is unavailable.
      if (error instanceof StoreError) return programs;
      throw error;
    });
    return JSON.stringify(
      programs
        .filter(({ publishedVersion }) => publishedVersion !== null)
        .map(({ name, version, savedAt }) => [name, version, savedAt]),
    );
  }

  server.setRequestHandler("tools/list", async () => {
    listed = await readPrograms();
    return { tools: mcpTools(engine, setup, programs, conversations).map(described) };
  });
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    await readPrograms();
    const tool = mcpTools(engine, setup, programs, conversations).find(({ name }) => name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    try {
      return toolResult(
        await tool.call(params.arguments ?? {}, { signal: context.mcpReq.signal, onEvent: progress(context) }),
      );
    } catch (error) {
      if (!(error instanceof OptionsError || error instanceof StoreError)) throw error;
      // As a result, and not a protocol error, the calling model reads it and can try again.
      return { isError: true, content: [{ type: "text", text: error.message }] };
    }
  });

  async function announceChange(): Promise<void> {
    if (listed === undefined) return;
    const now = await readPrograms();
    if (now === listed) return;
    listed = now;
    await server.sendToolListChanged();
  }
  const watch = setInterval(() => announceChange().catch((error) => server.onerror?.(error)), WATCH_MS).unref();
  server.onclose = () => clearInterval(watch);
  return server;
}

function described({ name, description, inputSchema, readOnly }: McpTool): Tool {
  return {
    name,
    description,
    inputSchema: { ...inputSchema, type: "object" },
    annotations: { readOnlyHint: readOnly },
  };
}

function toolResult(outcome: Result | object): CallToolResult {
  const structuredContent = "status" in outcome ? digest(outcome) : { ...outcome };
  const isError = "status" in outcome && outcome.status === "failed";
  return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent, isError };
}

/** Reports each line as it is written and as it ends, to a client that asked for progress. */
function progress({ mcpReq }: ServerContext): ((event: RunEvent) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let count = 0;
  return (event) => {
    if (event.type !== "line" && event.type !== "step") return;
    const message = event.type === "line" ? event.text : `Line ${event.line}, ${event.name}: ${event.status}`;
    // A client that has gone has cancelled the call too.
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress: ++count, message } })
      .catch(() => {});
  };
}
