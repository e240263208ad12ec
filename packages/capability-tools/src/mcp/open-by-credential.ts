import { hash } from "node:crypto";
import {
  type CredentialOwner,
  type CredentialRef,
  type Host,
  isBelayError,
  isCredentialRef,
  lacksCredential,
  type OpenTools,
  type ReservedCall,
  type Tool,
  ToolError,
  type ToolList,
} from "@agent/contracts";
import { requiredCredentials, withCredentials } from "@agent/infra";
import { fingerprintOf } from "../call-identity.ts";
import { toToolName } from "../tool.ts";
import { credentialsOf } from "./credentials.ts";
import { connectFailure } from "./failures.ts";
import { openServer } from "./open-server.ts";
import { type Lease, Pool } from "./pool.ts";
import type { McpSettings } from "./settings.ts";

/** An unused connection is closed after this long, so that none outlives its credential by much. */
const idleMs = 300_000;

/** `fields` are the server's headers or environment variables, which `settings` is still without. */
type Options = { fields: Record<string, string | CredentialRef>; maxConnections: number };

/**
 * An MCP server that each scope and user reaches with credentials of their own. Nothing connects at the start. There is
 * one connection for each credential, with its own list of tools, and each call fetches the credential again.
 */
export function openByCredential(settings: McpSettings, { fields, maxConnections }: Options, host: Host): OpenTools {
  const { name, server, prefix, include, exclude, visible } = settings;
  const first = Object.values(fields).find(isCredentialRef) as CredentialRef;
  const credentials = requiredCredentials(host.credentials, `MCP server "${name}"`, first);
  const serverWith = (values: Record<string, string>): McpSettings["server"] =>
    "url" in server ? { ...server, headers: values } : { ...server, env: { ...server.env, ...values } };
  const plain = Object.entries(fields).filter((field): field is [string, string] => !isCredentialRef(field[1]));
  host.addSecrets(credentialsOf(serverWith(Object.fromEntries(plain))));
  const pool = new Pool<OpenTools>({ max: maxConnections, idleMs });

  async function connect(owner: CredentialOwner, signal: AbortSignal): Promise<Lease<OpenTools>> {
    const loan = credentials.borrow(owner);
    try {
      const values = await withCredentials(fields, loan, { signal, anyText: !("url" in server) });
      const fetched = Object.entries(fields).flatMap(([field, given]) =>
        isCredentialRef(given) ? (values[field] as string).slice(given.prefix?.length) : [],
      );
      const open = (signal: AbortSignal): Promise<OpenTools> =>
        openServer({ ...settings, server: serverWith(values) }, host, { fetched, signal });
      const key = hash("sha256", JSON.stringify(values), "base64url");
      const { resource, release } = await pool.lease(key, open, { scope: owner.scope, signal });
      const end = (): void => {
        release();
        loan.end();
      };
      return { resource, release: end };
    } catch (error) {
      loan.end();
      throw error;
    }
  }

  async function listFor(owner: CredentialOwner, signal: AbortSignal): Promise<ToolList> {
    const { resource, release } = await connect(owner, signal);
    release();
    /** The connection that was last used. It may have been closed since, and its list is then as it was left. */
    let latest = resource;
    const offered = new WeakMap<Tool, Tool>();

    async function reserve(tool: Tool, signal: AbortSignal): Promise<ReservedCall> {
      const { resource, release } = await connect(owner, signal).catch((error) => {
        throw isBelayError(error) && lacksCredential(error) ? error : connectFailure(error);
      });
      latest = resource;
      // With a new credential, the server may offer something other than what was checked and approved.
      const same = resource.list().find((other) => fingerprintOf(other) === fingerprintOf(tool));
      if (same) return { execute: same.execute, release };
      release();
      throw new ToolError(`${tool.name} changed before it could run.`, { code: "tool_changed", class: "transient" });
    }

    function offer(tool: Tool): Tool {
      const known = offered.get(tool) ?? {
        ...tool,
        reserve: (signal) => reserve(tool, signal),
        async execute(input, context) {
          const { execute, release } = await reserve(tool, context.signal);
          return Promise.resolve(execute(input, context)).finally(release);
        },
      };
      offered.set(tool, known);
      return known;
    }

    return { list: () => latest.list().map(offer) };
  }

  const isAmong = (names: readonly string[], tool: string): boolean =>
    names.some((one) => toToolName(prefix + one) === tool);
  const mayList = (tool: string): boolean =>
    !isAmong(exclude, tool) && (include ? isAmong(include, tool) : tool.startsWith(prefix));
  const shows = (tool: string): boolean => (typeof visible === "boolean" ? visible : isAmong(visible, tool));

  return { list: () => [], byOwner: { listFor, mayList, shows }, close: () => pool.close() };
}
