import { check, identifier } from "@agent/interface/host";
import * as z from "zod";
import type { Run } from "../access/access.ts";
import { forkIdForKey, startOnce } from "../access/idempotency-key.ts";
import { type Route, route } from "../http/route.ts";
import { damageFrame, eventsOf, frame, sse } from "../http/sse.ts";
import { reported } from "./run-report.ts";
import {
  answerSchema,
  byIdQuery,
  forkSchema,
  limitsSchema,
  pageSchema,
  paging,
  runSchema,
  startSchema,
  statusSchema,
  whole,
} from "./shapes.ts";

export const eventId = z.string().regex(/^\d+$/, "give the id of an event.");

/** The parts shared by the routes that start or continue a run. */
const advancing = {
  method: "POST",
  query: z.strictObject({ wait: z.stringbool().optional().describe("Answer only once the run has ended or paused.") }),
  responses: { 200: runSchema, 202: runSchema },
} as const;

export const runRoutes: Route[] = [
  route({
    ...advancing,
    path: "/v1/runs",
    summary:
      "Start a run. Once it is accepted, it will be finished. Takes the headers X-Belay-Session and Idempotency-Key.",
    body: startSchema,
    async handle({ service, access, request: { headers }, query, body }) {
      const key = headers.get("idempotency-key");
      const start = { session: headers.get("x-belay-session") || undefined, ...body };
      const run = key && body.runId === undefined ? startOnce(access, key, start) : access.start(start);
      return reported(service, await run, query);
    },
  }),
  route({
    method: "GET",
    path: "/v1/runs",
    summary: "List runs, newest first.",
    query: z.strictObject({
      ...paging,
      status: statusSchema.optional(),
      agent: identifier.optional(),
      user: identifier.optional(),
      session: identifier.optional(),
      text: z
        .string()
        .optional()
        .describe("Words that must all be in the input or the answer, in any case and with any accents."),
      since: z.string().optional().describe("Started from then on: an ISO 8601 time or date, or an age such as 7d."),
      until: z.string().optional().describe("Started before then, or up to the end of that date."),
    }),
    responses: { 200: pageSchema(runSchema) },
    handle: ({ access, query }) => access.runs(query),
  }),
  route({
    method: "GET",
    path: "/v1/runs/:id",
    summary: "Get a run.",
    query: byIdQuery,
    responses: { 200: runSchema },
    handle: async ({ access, param }) => (await access.run(param("id"))).info(),
  }),
  route({
    method: "GET",
    path: "/v1/runs/:id/events",
    summary: "Stream a run's events, after any Last-Event-ID, until it ends or pauses. 204 if there are no more.",
    query: z.strictObject({ after: eventId.optional() }),
    responses: { 200: "text/event-stream", 204: null },
    async handle({ service, access, param, query, request }) {
      const given = request.headers.get("last-event-id") || query.after;
      const after = check(eventId.optional(), given, "Last-Event-ID", "invalid_input");
      const run = await access.run(param("id"));
      // An EventSource reconnects for ever, unless it is given 204.
      if (after !== undefined && (await hasNoMoreEvents(run, after))) return new Response(null, { status: 204 });
      service.reserveStream(access);
      async function* frames(signal: AbortSignal): AsyncGenerator<string> {
        for await (const event of eventsOf(run, after, signal)) yield frame(event, event.id);
      }
      return sse(service, frames, { access, failed: damageFrame });
    },
  }),
  route({
    method: "GET",
    path: "/v1/runs/:id/tree",
    summary: "Get all that has happened in a run, as a tree.",
    query: byIdQuery,
    responses: { 200: z.looseObject({ runId: z.string(), nodes: z.array(z.looseObject({ type: z.string() })) }) },
    handle: async ({ access, param }) => (await access.run(param("id"))).explain(),
  }),
  route({
    method: "GET",
    path: "/v1/runs/:id/steps/:step/request",
    summary: "Get exactly what the model was given in a step.",
    query: z.strictObject({ child: identifier.optional() }),
    responses: { 200: z.looseObject({ messages: z.array(z.looseObject({ role: z.string() })) }) },
    handle: async ({ access, param, query }) =>
      (await access.run(param("id"))).request(check(whole, param("step"), "The step", "invalid_input"), query),
  }),
  route({
    ...advancing,
    path: "/v1/runs/:id/cancel",
    summary: "Cancel a run. A write that has started is let finish.",
    handle: async ({ service, access, param, query }) => reported(service, await access.cancel(param("id")), query),
  }),
  route({
    ...advancing,
    path: "/v1/runs/:id/resume",
    summary: "Continue a failed run.",
    body: z.strictObject({ limits: limitsSchema.optional() }),
    handle: async ({ service, access, param, query, body }) =>
      reported(service, await access.resume(param("id"), body.limits), query),
  }),
  route({
    ...advancing,
    path: "/v1/runs/:id/fork",
    summary: "Go on from one of a run's steps, as a new run. Takes the header Idempotency-Key.",
    body: forkSchema,
    async handle({ service, access, param, request: { headers }, query, body }) {
      const key = headers.get("idempotency-key");
      const runId = body.runId ?? (key ? forkIdForKey(access, key, param("id")) : undefined);
      return reported(service, await access.fork(param("id"), { ...body, runId }), query);
    },
  }),
  route({
    ...advancing,
    path: "/v1/interrupts/:id/answer",
    summary: "Answer an interrupt, and continue its run. The first answer wins, and repeating it is harmless.",
    body: answerSchema,
    handle: async ({ service, access, param, query, body }) =>
      reported(service, await access.answer(param("id"), body), query),
  }),
];

async function hasNoMoreEvents(run: Run, after: string): Promise<boolean> {
  const { status, imported } = await run.info();
  if ((status === "queued" || status === "running") && !imported) return false;
  for await (const _ of run.events({ after, follow: false })) return false;
  return true;
}
