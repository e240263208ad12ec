import { identifier } from "@agent/interface/host";
import * as z from "zod";
import { turnsOf } from "../../access/session-feed.ts";
import { type Route, route } from "../../http/route.ts";
import { whole } from "../../routes/shapes.ts";
import { chatHistory, isGoing } from "./history.ts";
import { sdkOf, streamed } from "./message-stream.ts";

const historySchema = z.object({
  messages: z.array(z.looseObject({ id: z.string(), role: z.string(), parts: z.array(z.looseObject({})) })),
  streaming: z.string().optional().describe("The id of the reply that is being written, which resumeStream gives."),
  nextCursor: z.string().optional(),
});

/** The routes by which `useChat` gets a chat back, as after a reload. */
export const chatHistoryRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/agents/:agent/chat/:id",
    summary: "Get a chat's newest messages as the AI SDK's UIMessages, and a nextCursor if there are earlier ones.",
    query: z.strictObject({
      limit: whole.pipe(z.int().min(1).max(1_000)).optional().describe("The most turns. The default is 100."),
      cursor: identifier.optional().describe("The nextCursor of the page before."),
    }),
    responses: { 200: historySchema },
    async handle({ access, param, query: { limit = 100, cursor }, request: { headers } }) {
      access.agent(param("agent"));
      const page = await turnsOf(access, param("id"), { limit, before: cursor });
      return chatHistory(page, { sdk: sdkOf(headers), isCustomer: access.isCustomer }, cursor === undefined);
    },
  }),
  route({
    method: "GET",
    path: "/v1/agents/:agent/chat/:id/stream",
    summary: "Stream a chat's unfinished run again from its start. 204 if it has none.",
    responses: { 200: "text/event-stream", 204: null },
    async handle({ service, access, param, request: { headers } }) {
      const [latest] = (await turnsOf(access, param("id"), { limit: 1 })).turns;
      if (!latest || !isGoing(latest.status)) return new Response(null, { status: 204 });
      service.reserveStream(access);
      return streamed(service, access, { run: await access.run(latest.runId), sdk: sdkOf(headers) });
    },
  }),
];
