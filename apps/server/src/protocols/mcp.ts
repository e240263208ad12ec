import * as z from "zod";
import { invalid } from "../errors.ts";
import { type Route, route } from "../http/route.ts";
import { assertMcpSize } from "./mcp-size.ts";

/** The `user` among the arguments of a tool's call. */
function userIn(message: unknown): unknown {
  return Object(message).params?.arguments?.user;
}

/** MCP's streamable HTTP transport, with no state between requests. The MCP SDK is loaded on the first request. */
export const mcpRoutes: Route[] = [
  route({
    method: "POST",
    path: "/mcp",
    summary: "Use the agents as MCP tools.",
    body: z.unknown(),
    responses: { 200: "text/event-stream", 202: null },
    userIn,
    async handle({ service, access, request, body }) {
      assertMcpSize(body);
      const inBatch = (Array.isArray(body) ? body : []).map(userIn).find((user) => user !== undefined && user !== null);
      if (inBatch !== undefined) {
        access.actFor(inBatch);
        throw invalid("A call in a batch cannot name a user. Send each call in a request of its own.");
      }
      const [{ createMcpHandler }, { mcpServer }] = await Promise.all([
        import("@modelcontextprotocol/server"),
        import("./mcp-server.ts"),
      ]);
      const handler = createMcpHandler(() => mcpServer(service, access), { maxSubscriptions: 0 });
      return handler.fetch(
        new Request(request.url, { method: "POST", headers: request.headers, signal: request.signal }),
        { parsedBody: body },
      );
    },
  }),
  route({
    method: "GET",
    path: "/mcp",
    summary: "Tells MCP clients that there is no stream of notifications.",
    responses: { 405: null },
    handle: () => new Response(null, { status: 405, headers: { allow: "POST" } }),
  }),
];
