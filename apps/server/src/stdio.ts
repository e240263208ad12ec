import type { Writable } from "node:stream";
import type { RuntimeOptions, User } from "@agent/interface";
import { Access } from "./access/access.ts";
import { linesWithinLimits } from "./protocols/mcp-lines.ts";
import { Service, type ServiceOptions } from "./service.ts";

/**
 * Serves MCP on standard input and `output`. Whoever started the process is trusted to run and read, and needs no key.
 */
export async function serveMcp(
  config: RuntimeOptions,
  { output, scope, user, refresh }: { output: Writable; scope?: string; user?: User } & Pick<ServiceOptions, "refresh">,
): Promise<Service> {
  const [{ serveStdio, StdioServerTransport }, { mcpServer }] = await Promise.all([
    import("@modelcontextprotocol/server/stdio"),
    import("./protocols/mcp-server.ts"),
  ]);
  const service = await Service.open(withoutKeys(config), { isLocal: true, refresh }, false);
  const access = new Access(service, { name: "mcp", scope, user, can: ["run", "read"] });
  const input = process.stdin.pipe(linesWithinLimits((line) => output.write(line)));
  serveStdio(() => mcpServer(service, access), { transport: new StdioServerTransport(input, output) });
  return service;
}

/**
 * Drops the keys whose variables are not set. Standard input uses no keys, so those must not stop the server from
 * starting.
 */
function withoutKeys({ server, ...config }: RuntimeOptions): RuntimeOptions {
  return { ...config, server: { ...server, keys: server?.keys?.filter(({ key }) => key) } };
}
