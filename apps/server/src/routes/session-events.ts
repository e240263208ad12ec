import { setTimeout as sleep } from "node:timers/promises";
import { check } from "@agent/interface/host";
import * as z from "zod";
import { feedOf } from "../access/session-feed.ts";
import { whileAuthorized } from "../access/while-authorized.ts";
import { type Route, route } from "../http/route.ts";
import { damageFrame, frame, sse } from "../http/sse.ts";

const position = z.string().regex(/^(\d+|latest)$/, "give the id of an event, or latest.");

/** A stream asks whether its session has begun ever more seldom, since most visitors to a page never write. */
const [firstWaitMs, longestWaitMs] = [100, 3_000];

export const sessionEventsRoute: Route = route({
  method: "GET",
  path: "/v1/sessions/:id/events",
  summary:
    "Stream the events of every run of a session, after any Last-Event-ID, until the session is deleted. It waits for a session that has not begun. 204 if the session of that id is gone.",
  query: z.strictObject({ after: position.optional().describe("The id of an event, or latest for only new ones.") }),
  responses: { 200: "text/event-stream", 204: null },
  async handle({ service, access, param, query, request }) {
    const given = check(
      position,
      request.headers.get("last-event-id") || query.after || "0",
      "Last-Event-ID",
      "invalid_input",
    );
    let feed = await feedOf(access, param("id"));
    const lastId = feed?.lastId ?? 0;
    const after = given === "latest" ? lastId : Number(given);
    // An EventSource reconnects for ever, unless it is given 204.
    if (after > lastId) return new Response(null, { status: 204 });
    service.reserveStream(access);

    async function* frames(signal: AbortSignal): AsyncGenerator<string> {
      const checkedAt = Date.now();
      // An EventSource notes this id, so it misses nothing if it is cut off before its first event.
      if (given === "latest") yield `id: ${after}\n\n`;
      for (let waitMs = firstWaitMs; !feed; waitMs = Math.min(waitMs * 1.25, longestWaitMs)) {
        await sleep(waitMs, undefined, { signal, ref: false }).catch(() => {});
        if (signal.aborted) return;
        feed = await feedOf(access, param("id"));
      }
      const events = whileAuthorized(feed.follow(after, signal), { service, access, request }, checkedAt);
      for await (const event of events) yield frame(event, event.id);
    }
    return sse(service, frames, { access, failed: damageFrame, isEndless: true });
  },
});
