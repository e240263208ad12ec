import {
  BelayError,
  type Host,
  messageOf,
  type OpenTools,
  partsOutput,
  type Tool,
  ToolError,
  textOf,
} from "@agent/contracts";
import { knownSecrets } from "@agent/infra";
import { Catalog } from "./catalog.ts";
import type { Connection, ToolCall } from "./connection.ts";
import { credentialsOf } from "./credentials.ts";
import { callFailure, connectFailure, serverFailure } from "./failures.ts";
import { negotiate } from "./negotiate.ts";
import { partsOf } from "./result.ts";
import type { McpSettings } from "./settings.ts";

/**
 * For a connection that serves one credential. `fetched` are the values in its settings that are not configured, and
 * `signal` gives up connecting.
 */
type OwnCredentials = { fetched: readonly string[]; signal: AbortSignal };

/**
 * Connects to an MCP server and gives its tools. It holds one connection at a time, and reconnects when a call finds
 * that the connection has ended.
 */
export async function openServer(settings: McpSettings, host: Host, own?: OwnCredentials): Promise<OpenTools> {
  const server = settings.name;
  const credentials = credentialsOf(settings.server);
  if (!own) host.addSecrets(credentials);
  const secrets = knownSecrets([...credentials, ...(own?.fetched ?? [])]);
  const catalog = new Catalog(settings, call, host.logger);
  const closing = new AbortController();
  own?.signal.addEventListener("abort", () => closing.abort());
  const retiring = new Set<Connection>();
  let current: Connection | undefined;
  let connecting: Promise<Connection> | undefined;

  async function usableConnection(): Promise<Connection> {
    if (current?.isUsable) return current;
    connecting ??= connect().finally(() => {
      connecting = undefined;
    });
    return connecting;
  }

  async function connect(): Promise<Connection> {
    const old = current;
    current = undefined;
    if (old) {
      host.logger?.warn({ server }, "MCP connection has ended, and is made again");
      retiring.add(old);
      void old.retire().then(() => retiring.delete(old));
    }
    const onTools = catalog.update.bind(catalog);
    current = await negotiate({ settings, host, secrets, onTools }, closing.signal);
    return current;
  }

  async function call(tool: Tool, request: ToolCall): Promise<unknown> {
    if (closing.signal.aborted) throw new ToolError(`MCP server "${server}" has been closed.`);
    const connection = await usableConnection().catch((error) => Promise.reject(connectFailure(error)));
    // A server that has restarted may offer something other than what was checked and approved.
    if (!catalog.list().includes(tool)) {
      throw new ToolError(`${tool.name} changed before it could run.`, { code: "tool_changed", class: "transient" });
    }
    const result = await connection.call(request).catch((error) => {
      throw callFailure(server, tool.effect, error, secrets.scrub(messageOf(error)));
    });
    const parts = partsOf(result);
    if (result.isError !== true) return partsOutput(parts);
    throw serverFailure(tool.effect, secrets.scrub(textOf(parts)) || `${tool.name} failed.`);
  }

  async function close(): Promise<void> {
    closing.abort();
    await connecting?.catch(() => {});
    await Promise.all([current, ...retiring].map((connection) => connection?.close()));
  }

  await usableConnection();
  const { offered } = catalog;
  for (const option of ["include", "exclude", "visible"] as const) {
    const names = settings[option];
    const stray = typeof names === "object" ? names.find((name) => !offered.includes(name)) : undefined;
    if (stray === undefined) continue;
    const message = `MCP server "${server}" has no tool "${stray}", which ${option} names. Its tools are: ${offered.join(", ") || "none"}.`;
    // A server may rightly offer one credential less than another.
    if (own) {
      host.logger?.warn({ server, problem: message }, "MCP server lacks a tool for one credential");
      continue;
    }
    await close();
    throw new BelayError("invalid_config", message);
  }
  return { list: () => catalog.list(), close };
}
