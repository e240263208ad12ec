import * as z from "zod";
import { type Route, route } from "../http/route.ts";
import { assertMcpSize } from "./mcp-size.ts";

/** MCP's streamable HTTP transport, with no state between requests. The MCP SDK is loaded on the first request. */
export const mcpRoutes: Route[] = [
  route({
    method: "POST",
    path: "/mcp",
    summary: "Use the agents as MCP tools.",
    body: z.unknown(),
    responses: { 200: "text/event-stream", 202: null },
    userIn: ({ params }) => Object(Object(params).arguments).user,
    async handle({ service, access, request, body }) {
      assertMcpSize(body);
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
