import { BelayError } from "@agent/contracts";
import { check, identifier } from "@agent/interface/host";
import * as z from "zod";
import { type Route, route } from "../http/route.ts";
import { saidMessages } from "./said-messages.ts";
import { byIdQuery, pageSchema, paging, statusSchema, whole } from "./shapes.ts";

const named = { name: z.string(), description: z.string().optional() };
const tool = z.object({ ...named, effect: z.enum(["read", "idempotent", "write"]) });
const session = z.object({
  session: z.string(),
  scope: z.string().optional(),
  user: z.string().optional().describe("The id of the session's owner, who is the user of its first run."),
  agent: z.string(),
  title: z.string(),
  status: statusSchema,
  updatedAt: z.string(),
});

/** Agents, sessions and totals. */
export const overviewRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/me",
    summary: "Get the key's name, scope, user and permissions.",
    responses: {
      200: z.object({
        name: z.string(),
        scope: z.string().optional(),
        user: z.object({ id: z.string() }).optional(),
        can: z.array(z.string()),
      }),
    },
    handle: ({ access: { caller } }) => ({
      name: caller.name,
      scope: caller.scope,
      user: caller.user && { id: caller.user.id },
      can: caller.can,
    }),
  }),
  route({
    method: "GET",
    path: "/v1/agents",
    summary: "List the agents that can be started.",
    responses: { 200: pageSchema(z.object({ ...named, kind: z.enum(["agent", "flow"]), tools: z.array(tool) })) },
    handle: ({ access }) => ({ items: access.agents(), nextCursor: null }),
  }),
  route({
    method: "GET",
    path: "/v1/sessions",
    summary: "List sessions, newest first.",
    query: z.strictObject({
      ...paging,
      user: identifier.optional().describe("The id of the sessions' owner."),
      title: z.enum(["latest", "first"]).default("latest").describe("Which run gives a session its title."),
    }),
    responses: { 200: pageSchema(session) },
    async handle({ access, query: { title, ...query } }) {
      const page = await access.sessions(query);
      if (title === "first")
        for (const one of page.items) one.title = (await access.sessionReader.firstTitle(one.session)) ?? one.title;
      return page;
    },
  }),
  route({
    method: "GET",
    path: "/v1/sessions/:id",
    summary: "Get a session's messages. Of a very large one, it gives the newest, and a nextCursor for those before.",
    query: byIdQuery.safeExtend({ cursor: identifier.optional().describe("The nextCursor of the page before.") }),
    responses: {
      200: z.object({
        session: z.string(),
        messages: z.array(z.looseObject({ role: z.string() })),
        nextCursor: z.string().optional(),
      }),
    },
    async handle({ access, param, query: { cursor } }) {
      const session = param("id");
      if (access.isCustomer) return { session, ...(await saidMessages(access, session, cursor)) };
      const before = check(whole.optional(), cursor, "The cursor", "invalid_input");
      return { session, ...(await access.history(session, before)) };
    },
  }),
  route({
    method: "DELETE",
    path: "/v1/sessions/:id",
    summary: "Delete a session and its runs.",
    query: z.strictObject({}),
    responses: { 204: null },
    async handle({ access, param }) {
      await access.deleteSession(param("id"));
      return new Response(null, { status: 204 });
    },
  }),
  route({
    method: "GET",
    path: "/v1/stats",
    summary: "Get totals by agent, model, tool and period, of up to 10,000 runs, or 250,000 with sample.",
    query: z
      .strictObject({
        agent: identifier,
        scope: identifier,
        user: identifier,
        withinMs: whole,
        periods: whole,
        sample: whole.describe(
          "The most runs whose journals are read, up to 10,000. The rest are counted from the index.",
        ),
      })
      .partial(),
    responses: {
      200: z.looseObject({ runs: z.number(), isPartial: z.boolean() }),
    },
    handle: ({ access, query }) => access.stats(query),
  }),
  route({
    method: "GET",
    path: "/metrics",
    summary: "Get metrics for Prometheus.",
    responses: { 200: "text/plain" },
    handle({ service, access }) {
      access.need("read");
      if (access.caller.scope === undefined) return service.metricsResponse();
      throw new BelayError("forbidden", "Metrics cover every scope. Use a key that has none.");
    },
  }),
];
