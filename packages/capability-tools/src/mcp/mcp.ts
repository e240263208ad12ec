import type { ToolSource } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import { type CheckedServer, type CheckedServers, type McpOptions, mcpOptionsSchema } from "./mcp-options.ts";
import { mcpSource } from "./mcp-source.ts";

/** An MCP server's tools, for an agent's `tools`. It checks the options and starts nothing. */
export function mcp(options: McpOptions): ToolSource {
  const subject = typeof options?.name === "string" ? `MCP server "${options.name}"` : "mcp";
  const { name, ...server } = check(mcpOptionsSchema, options, subject);
  return sourceOf(name, server);
}

/** One source for each server that is not disabled. */
export function mcpServers(servers: CheckedServers): ToolSource[] {
  return Object.entries(servers)
    .filter(([, server]) => !server.disabled)
    .map(([name, server]) => sourceOf(name, server));
}

function sourceOf(name: string, options: CheckedServer): ToolSource {
  const { command = "", args = [], env, cwd, url, headers } = options;
  return mcpSource({
    name,
    server: url === undefined ? { command, args, env: defined(env), cwd } : { url, headers: defined(headers) },
    include: options.include,
    exclude: options.exclude ?? [],
    prefix: options.prefix ?? "",
    trusted: options.trusted ?? false,
    timeoutMs: options.timeoutMs ?? 60_000,
    startTimeoutMs: options.startTimeoutMs ?? 60_000,
  });
}

function defined(values: Record<string, string | undefined> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}
