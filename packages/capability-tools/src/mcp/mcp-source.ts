import {
  BelayError,
  type Host,
  messageOf,
  type OpenTools,
  partsOutput,
  type Secrets,
  type Tool,
  ToolError,
  type ToolSource,
  textOf,
} from "@agent/contracts";
import { knownSecrets } from "@agent/infra";
import { Catalog } from "./catalog.ts";
import { Connection } from "./connection.ts";
import { credentialsOf } from "./credentials.ts";
import { callFailure, connectFailure, serverFailure } from "./failures.ts";
import { partsOf } from "./result.ts";
import type { McpSettings } from "./settings.ts";

/** An MCP server's tools. Nothing is loaded or started until a runtime opens it. */
export function mcpSource(settings: McpSettings): ToolSource {
  return { open: (host) => new Server(settings, host).open() };
}

/**
 * An opened MCP server. It holds one connection at a time, and reconnects when a call finds that the connection has
 * ended.
 */
class Server implements OpenTools {
  readonly #settings: McpSettings;
  readonly #host: Host;
  readonly #secrets: Secrets;
  readonly #catalog: Catalog;
  readonly #closing = new AbortController();
  readonly #retiring = new Set<Connection>();
  #current: Connection | undefined;
  #connecting: Promise<Connection> | undefined;

  constructor(settings: McpSettings, host: Host) {
    const credentials = credentialsOf(settings.server);
    host.addSecrets(credentials);
    this.#settings = settings;
    this.#host = host;
    this.#secrets = knownSecrets(credentials);
    this.#catalog = new Catalog(settings, (...call) => this.#call(...call), host.logger);
  }

  async open(): Promise<OpenTools> {
    await this.#connection();
    const { offered } = this.#catalog;
    for (const option of ["include", "exclude"] as const) {
      const stray = this.#settings[option]?.find((name) => !offered.includes(name));
      if (stray === undefined) continue;
      await this.close();
      const message = `MCP server "${this.#settings.name}" has no tool "${stray}", which ${option} names. Its tools are: ${offered.join(", ") || "none"}.`;
      throw new BelayError("invalid_config", message);
    }
    return this;
  }

  list(): readonly Tool[] {
    return this.#catalog.list();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#connecting?.catch(() => {});
    await Promise.all([this.#current, ...this.#retiring].map((connection) => connection?.close()));
  }

  async #call(tool: Tool, name: string, input: unknown, signal: AbortSignal): Promise<unknown> {
    const server = this.#settings.name;
    if (this.#closing.signal.aborted) throw new ToolError(`MCP server "${server}" has been closed.`);
    const connection = await this.#connection().catch((error) => Promise.reject(connectFailure(error)));
    // A server that has restarted may offer something other than what was checked and approved.
    if (!this.list().includes(tool)) {
      throw new ToolError(`${tool.name} changed before it could run.`, { code: "tool_changed", class: "transient" });
    }
    const result = await connection.call(name, input, signal).catch((error) => {
      throw callFailure(server, tool.effect, error, this.#secrets.scrub(messageOf(error)));
    });
    const parts = partsOf(result);
    if (result.isError !== true) return partsOutput(parts);
    throw serverFailure(tool.effect, this.#secrets.scrub(textOf(parts)) || `${tool.name} failed.`);
  }

  async #connection(): Promise<Connection> {
    if (this.#current?.isUsable) return this.#current;
    this.#connecting ??= this.#connect().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async #connect(): Promise<Connection> {
    const old = this.#current;
    this.#current = undefined;
    if (old) {
      this.#host.logger?.warn({ server: this.#settings.name }, "MCP connection has ended, and is made again");
      this.#retiring.add(old);
      void old.retire().then(() => this.#retiring.delete(old));
    }
    const onTools = (definitions: unknown[]): Promise<void> => this.#catalog.update(definitions);
    const options = { settings: this.#settings, host: this.#host, secrets: this.#secrets, onTools };
    this.#current = await Connection.open(options, this.#closing.signal);
    return this.#current;
  }
}
