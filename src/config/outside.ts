import type { McpServerInput } from "../providers/mcp/server-input.ts";
import { Secrets } from "../providers/secrets.ts";
import type { Settings } from "../providers/settings.ts";
import { OptionsError } from "../runtime/errors.ts";
import type { Step } from "../runtime/steps/step.ts";
import type { EngineOptions } from "./engine-options.ts";
import type { Resources } from "./resources.ts";
import { BUILTIN_NAMES } from "./steps.ts";

interface ServerSteps {
  readonly name: string;
  readonly steps: readonly Step[];
}

export interface Outside {
  readonly steps: Step[];
  readonly secrets: string[];
  readonly servers: readonly ServerSteps[];
  readonly endpoints: readonly string[];
}

/** The steps that the operator's endpoints and MCP servers give. With none of either, nothing is loaded. */
export async function openOutside(
  { endpoints = {}, mcpServers = {} }: EngineOptions,
  settings: Settings,
  resources: Resources,
): Promise<Outside> {
  const secrets = new Secrets(settings);
  const steps: Step[] = [];
  if (Object.keys(endpoints).length > 0) {
    steps.push(...(await import("../interpreters/outside/http-json.ts")).endpointSteps(endpoints, secrets));
  }
  const servers = Object.keys(mcpServers).length > 0 ? await connectAll(mcpServers, secrets, resources) : [];
  steps.push(...servers.flatMap((server) => server.steps));
  return { steps, secrets: secrets.all, servers, endpoints: Object.keys(endpoints) };
}

async function connectAll(
  inputs: Readonly<Record<string, McpServerInput>>,
  secrets: Secrets,
  resources: Resources,
): Promise<ServerSteps[]> {
  // The name is not quoted, since a URL may have been given in its place.
  if (Object.keys(inputs).some((name) => !/^[A-Za-z][\w-]{0,63}$/.test(name))) {
    throw new OptionsError("An MCP server's name takes ASCII letters, digits, _ and -, as in files.");
  }
  const [{ readServerInput }, { McpConnection }, { mcpSteps }] = await Promise.all([
    import("../providers/mcp/server-input.ts"),
    import("../providers/mcp/connection.ts"),
    import("../interpreters/outside/mcp-steps.ts"),
  ]);
  const connecting = Object.entries(inputs).map(async ([name, given]) => {
    try {
      const input = readServerInput(given, secrets);
      return { name, steps: await mcpSteps(name, input, resources.add(new McpConnection(input, secrets)), secrets) };
    } catch (error) {
      throw error instanceof OptionsError ? new OptionsError(`MCP server ${name}: ${error.message}`) : error;
    }
  });
  const servers = await Promise.all(connecting);
  const names = [...BUILTIN_NAMES, ...servers.flatMap(({ steps }) => steps.map(({ name }) => name))];
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice)
    throw new OptionsError(`Two steps would be named ${twice}. Rename the MCP server, or choose its \`tools\`.`);
  return servers;
}
