import { resolve } from "node:path";
import type { ToolSource } from "@agent/contracts";
import { check, withoutUndefined } from "@agent/contracts/options";
import { parseEnvFile, readTextFile } from "@agent/infra";
import {
  type CheckedServer,
  type CheckedServers,
  type McpOptions,
  mcpOptionsSchema,
  usesCredentials,
} from "./mcp-options.ts";
import { openByCredential } from "./open-by-credential.ts";
import { openServer } from "./open-server.ts";
import type { McpSettings } from "./settings.ts";

/**
 * An MCP server's tools, for an agent's `tools`. This only checks the options. The server is started or connected to
 * when the runtime starts, and is shut down with it. One that needs a `{ credential }` is reached when a run starts.
 *
 * @example
 * ```ts
 * import { agent, mcp } from "belay-agent";
 *
 * const docs = mcp({ name: "docs", url: "https://example.com/mcp", include: ["search"] });
 * const shop = mcp({ name: "shop", command: "node", args: ["shop-server.js"], prefix: "shop_" });
 * const assistant = agent({ name: "assistant", model: "auto", tools: [docs, shop] });
 * ```
 */
export function mcp(options: McpOptions): ToolSource {
  const subject = typeof options?.name === "string" ? `MCP server "${options.name}"` : "mcp";
  const { name, ...server } = check(mcpOptionsSchema, options, subject);
  return sourceOf(name, server);
}

/** One tool source for each of an agent's `mcpServers` that is not disabled. */
export function mcpServers(servers: CheckedServers): ToolSource[] {
  return Object.entries(servers)
    .filter(([, server]) => !server.disabled)
    .map(([name, server]) => sourceOf(name, server));
}

const defined = (values: object = {}): Record<string, string> => withoutUndefined({ ...values });

function sourceOf(name: string, options: CheckedServer): ToolSource {
  const { include, exclude = [], prefix = "", trusted = false, visible = false, startTimeoutMs = 60_000 } = options;
  const timeoutMs = Math.min(options.timeoutMs ?? 60_000, options.totalTimeoutMs ?? Infinity);
  const { totalTimeoutMs = 60 * timeoutMs } = options;
  const settings = { name, include, exclude, visible, prefix, trusted, timeoutMs, totalTimeoutMs, startTimeoutMs };
  const { headers, env, url, maxConnections = url === undefined ? 16 : 100 } = options;
  return {
    async open(host) {
      if (!usesCredentials(options)) return openServer({ ...settings, server: serverOf(options, host.baseDir) }, host);
      const server = serverOf({ ...options, headers: {}, env: {} }, host.baseDir);
      return openByCredential(
        { ...settings, server },
        { fields: defined({ ...headers, ...env }), maxConnections },
        host,
      );
    },
  };
}

function serverOf(options: CheckedServer, baseDir: string): McpSettings["server"] {
  const { command = "", args = [], env, envFile, cwd, url, headers } = options;
  if (url !== undefined) return { url, headers: defined(headers) };
  const path = envFile && resolve(baseDir, envFile);
  const fromFile = path ? parseEnvFile(readTextFile(path, "environment file"), path) : {};
  return { command, args, env: { ...fromFile, ...defined(env) }, cwd };
}
