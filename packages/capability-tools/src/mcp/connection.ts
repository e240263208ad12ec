import {
  BelayError,
  type Host,
  type JsonSchema,
  longestTimerMs,
  messageOf,
  type Secrets,
  version,
} from "@agent/contracts";
import { withDeadline } from "@agent/infra";
import type { CallToolRequestOptions, Client } from "@modelcontextprotocol/client";
import * as z from "zod";
import { httpLink } from "./http-link.ts";
import { type Link, Undelivered } from "./link.ts";
import type { McpSettings } from "./settings.ts";
import { stdioLink } from "./stdio-link.ts";
import { subscribeToTools } from "./subscription.ts";

export type ConnectionOptions = {
  settings: McpSettings;
  host: Host;
  secrets: Secrets;
  /**
   * Receives the server's whole list of tools and its instructions: first before `open` resolves, and then after each
   * change. Calls never overlap.
   */
  onTools(definitions: unknown[], instructions?: string): Promise<void>;
};

/** One call. `name` is the server's own name for the tool, without the prefix. */
export type ToolCall = {
  name: string;
  inputSchema: JsonSchema;
  input: unknown;
  signal: AbortSignal;
  onProgress?: () => void;
};

/** How opening a connection ended. `handshake` is set if it got no further than that, and holds the original error. */
export type Attempt =
  { ok: true; connection: Connection } | { ok: false; error: BelayError; handshake?: { error: unknown } };

/** The SDK's names for the revisions of MCP before 2026-07-28, and for that one. */
const modes = { legacy: "legacy", modern: { pin: "2026-07-28" } } as const;

// These are looser than the SDK's own schemas, under which one malformed tool fails the whole list, and one malformed
// part fails a call that has already run. In revision 2026-07-28 the SDK applies its own as well.
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const resultSchema = z.record(z.string(), z.unknown());

const maxPages = 1000;
/** How long a call's result waits for a refresh of the tool list that is under way. */
const refreshWaitMs = 1000;

/**
 * A connection to an MCP server: one process, or one HTTP session. It never retries a request, and is never reopened.
 */
export class Connection {
  readonly #client: Client;
  readonly #link: Link;
  readonly #options: ConnectionOptions;
  #listing: Promise<void> | undefined;
  #listIsStale = false;
  #calls = 0;
  #retired = false;
  #onIdle: (() => void) | undefined;

  private constructor(client: Client, link: Link, options: ConnectionOptions) {
    this.#client = client;
    this.#link = link;
    this.#options = options;
  }

  /** Connects and lists the tools. On failure it leaves nothing running. */
  static async open(
    options: ConnectionOptions,
    era: keyof typeof modes,
    timeoutMs: number,
    signal: AbortSignal,
  ): Promise<Attempt> {
    const { settings, host, secrets } = options;
    const { name, server } = settings;
    const debug = (text: string, message: string): void => host.logger?.debug({ server: name, text }, message);
    const onStderr = (text: string): void => debug(text, "MCP server wrote to standard error");
    const { Client } = await import("@modelcontextprotocol/client");
    const link = await ("url" in server
      ? httpLink(server, secrets)
      : stdioLink(server, { baseDir: host.baseDir, secrets, onStderr }));
    const client = new Client({ name: "belay", version }, { versionNegotiation: { mode: modes[era] } });
    const connection = new Connection(client, link, options);
    const onError = (error: unknown): void => debug(messageOf(error), "MCP connection reported an error");
    client.onerror = onError;
    client.setNotificationHandler("notifications/tools/list_changed", () => connection.#toolsChanged());

    let isConnected = false;
    const started = await withDeadline(timeoutMs, signal, async () => {
      await client.connect(link.transport, { timeout: longestTimerMs });
      isConnected = true;
      await connection.#refresh();
    });
    if (started.status === "returned") {
      if (era === "modern" && client.getServerCapabilities()?.tools?.listChanged) {
        const [isWanted, onOpen] = [() => connection.isUsable, () => connection.#toolsChanged()];
        void subscribeToTools(client, { isWanted, onOpen, onError });
      }
      return { ok: true, connection };
    }
    await connection.close();
    const late = `it was not ready within ${timeoutMs} ms; if it is just slow, raise its startTimeoutMs`;
    const error = started.status === "threw" ? started.error : started.status === "timeout" ? late : "it was closed";
    return { ok: false, error: startFailure(options, link, error), handshake: isConnected ? undefined : { error } };
  }

  get isUsable(): boolean {
    return !this.#retired && this.#link.isUsable();
  }

  /** Whether the server says that its tools can change, but has no session in which an older revision could tell. */
  get missesChanges(): boolean {
    const isSessionless = "url" in this.#options.settings.server && this.#link.transport.sessionId === undefined;
    return isSessionless && this.#client.getServerCapabilities()?.tools?.listChanged === true;
  }

  /**
   * Calls a tool. It rejects with `Undelivered` only if the server cannot have acted. While the call waits, the SDK's
   * timer keeps this process alive.
   */
  async call(call: ToolCall): Promise<Record<string, unknown>> {
    const { signal } = call;
    if (signal.aborted) throw new Undelivered("the call was stopped");
    if (!this.isUsable) throw new Undelivered("the connection has ended");
    // A server of revision 2026-07-28 can ask for a call to be continued in another request. The SDK does so, and reports
    // it as progress. If that request is turned away, the server has acted all the same.
    let hasBegun = false;
    const onProgress = (): void => {
      hasBegun = true;
      call.onProgress?.();
    };
    this.#calls++;
    try {
      const result = await this.#send({ ...call, onProgress });
      // If this call changed the server's tools, wait for the new list, so that the next call is checked against it.
      if (this.#listing) await withDeadline(refreshWaitMs, signal, () => this.#listing);
      return result;
    } catch (error) {
      if (error instanceof Undelivered) throw hasBegun ? new Error(error.message) : error;
      const { exit } = this.#link.exitReport();
      throw exit ? new Error(exit) : error;
    } finally {
      if (--this.#calls === 0) this.#onIdle?.();
    }
  }

  /**
   * Takes no more calls, and closes once those in flight have ended. Cutting them off would make their outcomes
   * unknown.
   */
  async retire(): Promise<void> {
    this.#retired = true;
    if (this.#calls > 0) {
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
      });
    }
    await this.close();
  }

  close(): Promise<void> {
    this.#retired = true;
    return this.#link.end();
  }

  #send({ name, inputSchema, input, signal, onProgress }: ToolCall): Promise<Record<string, unknown>> {
    const params = { name, arguments: input as Record<string, unknown> };
    const options = { signal, timeout: longestTimerMs, onprogress: onProgress };
    if (this.#client.getProtocolEra() !== "modern") {
      return this.#client.request({ method: "tools/call", params }, resultSchema, options);
    }
    // `callTool` copies into HTTP headers the arguments that the schema marks with `x-mcp-header`. Given the definition,
    // it does not retry a call whose headers were refused.
    const toolDefinition = { name, inputSchema } as CallToolRequestOptions["toolDefinition"];
    return this.#client.callTool(params, { ...options, toolDefinition });
  }

  #toolsChanged(): void {
    const { host, settings } = this.#options;
    // A change that is announced during the handshake can be ignored, because the first listing is still to come.
    if (!this.#client.getServerCapabilities()) return;
    this.#refresh().catch((error) => {
      if (!this.isUsable) return;
      host.logger?.warn({ server: settings.name, problem: messageOf(error) }, "MCP server's tools were not refreshed");
    });
  }

  #refresh(): Promise<void> {
    this.#listIsStale = true;
    this.#listing ??= this.#listUntilFresh();
    return this.#listing;
  }

  async #listUntilFresh(): Promise<void> {
    try {
      // The rounds are limited, because some servers announce a change whenever they are asked for the list.
      for (let round = 0; round < 5 && this.#listIsStale; round++) {
        this.#listIsStale = false;
        const definitions = await this.#list();
        if (!this.#retired) await this.#options.onTools(definitions, this.#client.getInstructions());
      }
    } finally {
      this.#listing = undefined;
    }
  }

  async #list(): Promise<unknown[]> {
    const definitions: unknown[] = [];
    if (!this.#client.getServerCapabilities()?.tools) return definitions;
    const timeout = Math.min(this.#options.settings.startTimeoutMs, longestTimerMs);
    let params: { cursor?: string } = {};
    for (let pages = 0; pages < maxPages; pages++) {
      const page = await this.#client.request({ method: "tools/list", params }, pageSchema, { timeout });
      definitions.push(...page.tools);
      if (!page.nextCursor) return definitions;
      params = { cursor: page.nextCursor };
    }
    throw new Error(`its list of tools has more than ${maxPages} pages`);
  }
}

/** The error for a server that did not start. It has no `cause`, because the original error could hold a credential. */
function startFailure({ settings, secrets }: ConnectionOptions, link: Link, error: unknown): BelayError {
  const { exit, stderr } = link.exitReport();
  // The SDK wraps what goes wrong with `server/discover`.
  const refused = [error, Object(error).cause].find((one) => one instanceof Undelivered);
  const status = refused?.refusal.status;
  const isDenied = status === 401 || status === 403;
  let next = "Check its command, args and env.";
  if ("url" in settings.server) next = "Check its url, and that it is running and speaks streamable HTTP.";
  if (isDenied) next = "Check the credentials in its headers; OAuth sign-in is not supported.";
  const output = stderr ? ` Its standard error ended with:\n${stderr}` : "";
  const message = `MCP server "${settings.name}" is not available: ${exit ?? messageOf(error)}. ${next}${output}`;
  return new BelayError(isDenied ? "mcp_unauthorized" : "mcp_unavailable", secrets.scrub(message));
}
