import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { BelayError } from "@agent/contracts";
import { getRequestListener } from "@hono/node-server";
import type { App } from "../create-app.ts";
import { hostRequests } from "./host-request.ts";
import { type Parsed, restoredBody, wasRead } from "./node-body.ts";

/** Express and Connect take a mount's prefix off `url`, and keep the whole in `originalUrl`. */
type NodeRequest = IncomingMessage & Parsed & { originalUrl?: string };
type FastifyRequest = Parsed & { raw: IncomingMessage; routeOptions: { url?: string } };
type FastifyReply = {
  raw: ServerResponse;
  /** Tells Fastify not to answer. */
  hijack(): unknown;
  /** The headers that have been set so far. */
  getHeaders(): object;
};

/**
 * Answers a request of `node:http`, Express or Fastify. It resolves once the response has been handed over. `parsedBody`
 * is for a framework that has read the body, and keeps it elsewhere than in `request.body`.
 */
export type NodeHandler = (
  request: NodeRequest | FastifyRequest,
  response: ServerResponse | FastifyReply,
  parsedBody?: unknown,
) => Promise<void>;

/**
 * Makes a handler for `node:http`, Express or Fastify. It can be mounted under a prefix, and behind body parsers.
 *
 * @example
 * ```ts
 * import { createServer } from "node:http";
 * import { loadConfig } from "belay-agent";
 * import { createApp, toNodeHandler } from "belay-agent/server";
 *
 * const belay = await createApp(await loadConfig());
 * createServer(toNodeHandler(belay)).listen(3000);
 * // In Express: app.use("/agents", toNodeHandler(belay));
 * // In Fastify: app.all("/agents/*", toNodeHandler(belay));
 * ```
 */
export function toNodeHandler(app: Pick<App, "fetch"> & Partial<Pick<App, "basePath">>): NodeHandler {
  if (typeof app?.fetch !== "function")
    throw new BelayError("invalid_config", "toNodeHandler takes an app, as in toNodeHandler(await createApp(config)).");

  return (request, response, parsedBody) => {
    // Express gives every handler its `next` there.
    const parsed = parsedBody === undefined || typeof parsedBody === "function" ? request : { body: parsedBody };
    const outgoing = "hijack" in response ? takenOver(response) : response;
    const incoming: NodeRequest = "routeOptions" in request ? request.raw : request;
    // A client can leave during earlier middleware. No event would then end a stream that was begun for it.
    if (incoming.socket.destroyed) return Promise.resolve();

    async function answer(received: Request): Promise<Response> {
      const url = new URL(received.url);
      const whole = new URL(url.origin + (incoming.originalUrl?.match(/^\/.*/)?.[0] ?? url.pathname)).pathname;
      const inner = "routeOptions" in request ? pathInRoute(url.pathname, request.routeOptions.url) : url.pathname;
      // The Studio's addresses are relative, so its own must end in a slash.
      if (inner === "/" && !whole.endsWith("/"))
        return new Response(null, { status: 302, headers: { location: `./${whole.split("/").at(-1)}/` } });
      const { basePath = "" } = app;
      const isMounted = inner !== whole;
      url.pathname = !isMounted || (basePath && `${whole}/`.startsWith(`${basePath}/`)) ? whole : basePath + inner;

      const passed = withBody(url, received, wasRead(incoming) ? parsed : undefined);
      hostRequests.set(passed, request);
      return app.fetch(passed);
    }

    // Tools share this process, and must keep the standard Request and Response.
    return getRequestListener(answer, { overrideGlobalObjects: false })(incoming, outgoing);
  };
}

/** Tells Fastify not to answer, and keeps the headers that its hooks have set. */
function takenOver(reply: FastifyReply): ServerResponse {
  reply.hijack();
  for (const [name, value] of Object.entries(reply.getHeaders() as OutgoingHttpHeaders))
    if (value !== undefined) reply.raw.setHeader(name, value);
  return reply.raw;
}

/** The part of a path that the `*` of a Fastify route such as `/agents/*` matched. */
function pathInRoute(path: string, route = ""): string {
  if (!route.endsWith("/*")) return path;
  return `/${path
    .split("/")
    .slice(route.split("/").length - 1)
    .join("/")}`;
}

/** The request at another URL, with the body that a parser has left if there is one. */
function withBody(url: URL, received: Request, parsed: Parsed | undefined): Request {
  const { method, signal } = received;
  const headers = new Headers(received.headers);
  const hasBody = method !== "GET" && method !== "HEAD";
  const body = hasBody ? (parsed ? restoredBody(parsed, headers) : received.body) : null;
  // The signal is set directly, since a copied one stops following when its request is collected.
  return Object.defineProperty(new Request(url, { method, headers, body, duplex: "half" }), "signal", {
    value: signal,
  });
}
