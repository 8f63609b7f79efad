// HTTP endpoints and MCP servers. Only for code that is loaded on first use.

export { EndpointCaller } from "../providers/endpoints/caller.ts";
export { type Endpoint, type EndpointInput, readEndpoint } from "../providers/endpoints/endpoint.ts";
export type { Arguments } from "../providers/endpoints/request.ts";
export type { Slot } from "../providers/endpoints/template.ts";
export type { HttpReply } from "../providers/http.ts";
export type { McpConnection } from "../providers/mcp/connection.ts";
export type { McpServerInput } from "../providers/mcp/server-input.ts";
export type { Secrets } from "../providers/secrets.ts";
