import { BelayError, isRecord } from "@agent/contracts";
import { check } from "@agent/interface/host";
import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import { routePath } from "hono/route";
import type { Access } from "../access/access.ts";
import { invalid } from "../errors.ts";
import type { Body, Intake } from "../intake/intake.ts";
import { most, written } from "../intake/limits.ts";
import { agUiRoutes } from "../protocols/ag-ui.ts";
import { aiSdkRoutes } from "../protocols/ai-sdk.ts";
import { mcpRoutes } from "../protocols/mcp.ts";
import { openAiRoutes } from "../protocols/openai.ts";
import { erasureRoute } from "../routes/erasures.ts";
import { inboxRoutes } from "../routes/inbox.ts";
import { longJson } from "../routes/long-json.ts";
import { overviewRoutes } from "../routes/overview.ts";
import { rewindRoutes } from "../routes/rewind.ts";
import { runRoutes } from "../routes/runs.ts";
import { sessionEventsRoute } from "../routes/session-events.ts";
import type { Service } from "../service.ts";
import { openApi } from "./openapi.ts";
import type { Route, RouteCall } from "./route.ts";
import { studioFile } from "./studio-files.ts";
import { whenSent } from "./when-sent.ts";

export const routes: readonly Route[] = [
  ...runRoutes,
  ...inboxRoutes,
  ...overviewRoutes,
  erasureRoute,
  sessionEventsRoute,
  ...rewindRoutes,
  ...openAiRoutes,
  ...agUiRoutes,
  ...aiSdkRoutes,
  ...mcpRoutes,
];

/** Every route but the WebSocket's. Only health, the API's description and the Studio's files need no key. */
export function httpApp(service: Service, intake: Intake, basePath = ""): Hono {
  const top = new Hono();
  const app = top.basePath(basePath);
  const sharing = cors({
    origin: (origin) => (service.settings.cors?.includes(origin) ? origin : null),
    exposeHeaders: ["retry-after", "x-belay-run", "x-belay-session", "x-should-retry"],
    maxAge: 600,
  });
  app.use(async (c, next) => {
    const began = performance.now();
    await next();
    c.res.headers.set("x-content-type-options", "nosniff");
    if (!c.res.headers.has("cache-control")) c.res.headers.set("cache-control", "no-store");
    service.metrics.countRequest(c.req.method, routePath(c, -1), c.res.status, (performance.now() - began) / 1000);
  });
  app.use((c, next) => {
    service.assertHostAndOrigin(c.req.raw);
    if (c.req.url.length > most.urlLength)
      throw new BelayError("too_large", `The URL is over ${written(most.urlLength)} characters. Shorten it.`);
    return service.settings.cors?.length ? sharing(c, next) : next();
  });

  app.get("/healthz", async (c) => {
    const status = await service.health();
    return c.json({ status }, status === "ok" ? 200 : 503);
  });
  for (const one of routes)
    if (!service.onlyMetrics || one.path === "/metrics")
      app.on(one.method, one.path, (c) => service.trackReply(handled(service, intake, one, c)));
  if (!service.onlyMetrics) {
    let description: object | undefined;
    app.get("/openapi.json", (c) => {
      description ??= openApi(routes);
      return c.json(description);
    });
    // The Studio's addresses are relative, so its own must end in a slash.
    top.get(`${basePath}/`, () => studioFile("index.html"));
    if (basePath) top.get(basePath, (c) => c.redirect(`.${basePath.slice(basePath.lastIndexOf("/"))}/`));
    app.get("/assets/:name", (c) => studioFile(`assets/${c.req.param("name")}`));
  }

  const refuse = (thrown: unknown, c: Context): Response => {
    const { status, error, retryAfter } = service.refusal(thrown, c.get("access"));
    const headers = {
      ...(retryAfter && { "retry-after": String(retryAfter) }),
      // OpenAI's clients would retry a 409 or a 504.
      ...(/^(ambiguous_retry|conflict|commit_unknown)$/.test(error.code) && { "x-should-retry": "false" }),
      ...(error.runId !== undefined && { "x-belay-run": encodeURIComponent(error.runId) }),
      ...(status === 401 && { "www-authenticate": "Bearer" }),
    };
    return Response.json({ error }, { status, headers });
  };
  const hint = service.onlyMetrics ? "This is a worker." : "/openapi.json lists them.";
  app.notFound((c) =>
    refuse(new BelayError("not_found", `There is no ${c.req.method} route at this path. ${hint}`), c),
  );
  return app.onError(refuse);
}

/** Authorizes and validates a request, then gives it to its route. */
async function handled(service: Service, intake: Intake, route: Route, c: Context): Promise<Response> {
  const request = c.req.raw;
  const bodyFor = async (access: Access, body: Body): Promise<unknown> => {
    const given = await body.read(request);
    if (isRecord(given)) access.actFor(route.userIn ? route.userIn(given, access) : given.user);
    return given;
  };
  const callFor = async (access: Access, body: Body): Promise<RouteCall<unknown, unknown>> => ({
    service,
    access,
    request,
    query: route.query && check(route.query, queryOf(c), "The query", "invalid_input"),
    body: route.body && check(route.body, await bodyFor(access, body), "The body", "invalid_input"),
    param: (name) => c.req.param(name) ?? "",
  });
  const noteRateLimited = async (access: Access): Promise<void> => {
    const body = intake.open(access.caller.scope);
    try {
      await route.onRateLimited?.(await callFor(access, body));
    } finally {
      body.release();
    }
  };
  const access = await service.authorize(request, route.onRateLimited && noteRateLimited);
  c.set("access", access);
  const body = intake.open(access.caller.scope);
  access.onStarted = (run, attachedBytes) => body.onStarted(run, attachedBytes);
  try {
    const handle = async (): Promise<unknown> => route.handle(await callFor(access, body));
    // A GET never waits for a run, only for the store.
    const read = (): Promise<unknown> => service.hosted.slots.atStore("reads", access.caller.scope, handle);
    const result = await service.whileOpen(access, route.method === "GET" ? read : handle);
    const response = result instanceof Response ? result : await longJson(result);
    // Nobody will read the stream of a client that has gone, or that asked only for the headers.
    if (result === response && (request.signal.aborted || request.method === "HEAD")) await response.body?.cancel();
    return body.holdsRoom ? whenSent(response, () => body.release()) : response;
  } catch (error) {
    body.release();
    throw error;
  }
}

/** The query's parameters. An empty one counts as absent, because an HTML form sends its empty fields too. */
function queryOf(c: Context): Record<string, string> {
  const entries = Object.entries(c.req.queries()).flatMap(([name, values]) => {
    const given = [...new Set(values)].filter((value) => value !== "");
    if (given.length > 1) throw invalid(`The query has several values for "${name}". Give one.`);
    return given.map((value) => [name, value]);
  });
  return Object.fromEntries(entries);
}
