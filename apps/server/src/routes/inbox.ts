import { answerFilter, identifier, interruptFilter } from "@agent/interface/host";
import * as z from "zod";
import { whileAuthorized } from "../access/while-authorized.ts";
import { type Route, route } from "../http/route.ts";
import { frame, sse } from "../http/sse.ts";
import { answerSchema, byIdQuery, interruptSchema, pageSchema, paging } from "./shapes.ts";

const listed = { ...paging, session: identifier.optional(), user: identifier.optional() };

const infoSchema = interruptSchema.extend({
  agent: z.string(),
  scope: z.string().optional(),
  user: z.string().optional(),
  openedAt: z.string(),
  answer: answerSchema.optional(),
  closed: z.enum(["expired", "withdrawn", "stopped", "reconciled", "late-result"]).optional(),
  closedAt: z.string().optional(),
  result: z
    .object({
      status: z.enum(["done", "failed", "denied", "pending", "unknown", "undone"]),
      output: z.string().optional().describe("It needs the permission read."),
    })
    .optional(),
});

const line = z.object({
  role: z.enum(["user", "assistant", "tool"]),
  name: z.string().optional(),
  text: z.string(),
  isRequest: z.literal(true).optional(),
});

const detailSchema = infoSchema.extend({
  inputSchema: z.looseObject({}).optional(),
  conversation: z
    .object({ lines: z.array(line), isPartial: z.boolean() })
    .optional()
    .describe("It needs the permission read."),
});

const mostFollowed = 50;

function areIds(list: string): boolean {
  return z.array(identifier).max(mostFollowed).safeParse(list.split(",")).success;
}

/** What a reviewer reads. The route that takes an answer is with the others that continue a run. */
export const inboxRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/interrupts",
    summary: "List open interrupts, oldest first.",
    query: z.strictObject({ ...listed, ...interruptFilter }),
    responses: { 200: pageSchema(interruptSchema) },
    handle: ({ access, query }) => access.interrupts(query),
  }),
  route({
    method: "GET",
    path: "/v1/interrupts/events",
    summary: "Stream { open }, the number of open interrupts: at once, and whenever one opens or closes.",
    query: z.strictObject({
      scope: paging.scope,
      follow: z
        .string()
        .refine(areIds, `give at most ${mostFollowed} ids, with commas between them.`)
        .optional()
        .describe("Ids of interrupts, separated by commas. An event is also sent when their results may have changed."),
    }),
    responses: { 200: "text/event-stream" },
    handle({ service, access, query, request }) {
      const states = access.inboxStates(query.scope, query.follow?.split(","));
      service.reserveStream(access);
      async function* frames(signal: AbortSignal): AsyncGenerator<string> {
        for await (const state of whileAuthorized(states(signal), { service, access, request })) yield frame(state);
      }
      return sse(service, frames, { access, isEndless: true });
    },
  }),
  route({
    method: "GET",
    path: "/v1/interrupts/:id",
    summary: "Get an interrupt, open or not, with the conversation that led to it, its answer and its call's result.",
    query: byIdQuery,
    responses: { 200: detailSchema },
    handle: ({ access, param }) => access.interruptDetail(param("id")),
  }),
  route({
    method: "GET",
    path: "/v1/answers",
    summary: "List the interrupts that have been answered or closed, the latest first.",
    query: z.strictObject({ ...listed, ...answerFilter }),
    responses: { 200: pageSchema(infoSchema) },
    handle: ({ access, query }) => access.answers(query),
  }),
];
