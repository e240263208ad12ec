import { hash } from "node:crypto";
import { canonicalJson, type RunInfo } from "@agent/contracts";
import { identifier } from "@agent/interface/host";
import * as z from "zod";
import type { Access } from "../access/access.ts";
import { type Route, route } from "../http/route.ts";
import { userField } from "../routes/shapes.ts";
import type { Service } from "../service.ts";
import { messageIdsOf, turnsOf } from "./turns.ts";
import { isGoing } from "./ui-messages/history.ts";

// A closed connection cancels nothing, so a chat's Stop button makes a request of its own. That can overtake the
// request that it is meant to stop, even on another node, so it also leaves a note in the store.

/**
 * `count` is how many stops have been noted, and `message` is a hash of the id of the message that the last one named.
 * Up to the time `awaitsUntil`, a request for that message is taken to be the one that was stopped.
 */
type StopNote = { count: number; message?: string; awaitsUntil?: number };

/** How long a stop waits for a request that it has overtaken. */
const overtakesByMs = 10_000;

export const stopRoute: Route = route({
  method: "POST",
  path: "/v1/agents/:agent/chat/:id/stop",
  summary: "Stop a chat's reply, even one whose request has yet to arrive. A write that has started is let finish.",
  body: z.strictObject({
    messageId: identifier
      .optional()
      .describe("The id of the client's last message. Without it, every queued or running run of the chat is stopped."),
    user: userField,
  }),
  responses: { 200: z.object({ runs: z.array(z.string()) }) },
  async handle({ service, access, param, body: { messageId } }) {
    const session = param("id");
    await access.reaches(session, "run");
    access.agent(param("agent"));
    // Once a reply has begun, it is the client's last message, and has the id of its run.
    const reply = messageId === undefined ? undefined : (await access.find(messageId, "run"))?.info;
    const turns = reply?.session === session ? [reply] : await stopByMessage(service, access, session, messageId);
    const runs = turns.filter(isUnfinished).map(({ runId }) => runId);
    for (const runId of runs) await access.cancel(runId);
    return { runs };
  },
});

/** Notes the stop for any request that has yet to start its run, and gives the runs that have started. */
async function stopByMessage(service: Service, access: Access, session: string, id?: string): Promise<RunInfo[]> {
  const key = noteKey(access, session);
  const awaits = id === undefined ? {} : { message: digest(id), awaitsUntil: Date.now() + overtakesByMs };
  await service.hosted.updateNote<StopNote>(key, (note) => ({ count: (note?.count ?? 0) + 1, ...awaits }));
  const unfinished = (await turnsOf(access, session)).filter(isUnfinished);
  if (id === undefined) return unfinished.filter(({ status }) => isGoing(status));

  const own: RunInfo[] = [];
  for (const turn of unfinished) if ((await messageIdsOf(access, turn.runId)).ids.includes(id)) own.push(turn);
  if (own.length > 0) await service.hosted.updateNote<StopNote>(key, noLongerAwaiting);
  return own;
}

/**
 * Call this as the request for a message arrives. It gives a function that says whether that request has been stopped.
 * Ask it before starting the run, and again afterwards, since a stop that came in between has found no run to cancel.
 */
export async function watchForStop(
  { hosted }: Service,
  access: Access,
  session: string,
  messageId = "",
): Promise<() => Promise<boolean>> {
  const [key, message] = [noteKey(access, session), digest(messageId)];
  let [count, wasOvertaken] = [0, false];
  await hosted.updateNote<StopNote>(key, (note) => {
    count = note?.count ?? 0;
    wasOvertaken = note?.message === message && (note.awaitsUntil ?? 0) > Date.now();
    return wasOvertaken ? noLongerAwaiting(note) : note;
  });
  return async () => {
    let isStopped = false;
    await hosted.updateNote<StopNote>(key, (note) => {
      isStopped = note !== undefined && note.count !== count && (note.message ?? message) === message;
      return isStopped ? noLongerAwaiting(note) : note;
    });
    return isStopped || wasOvertaken;
  };
}

/** The stop has met its request, so the next one for that message is the user asking again. */
function noLongerAwaiting(note: StopNote | undefined): StopNote | undefined {
  return note?.awaitsUntil === undefined ? note : { count: note.count, message: note.message };
}

function isUnfinished({ status }: RunInfo): boolean {
  return isGoing(status) || status === "paused";
}

/** The session may not exist yet, so the note belongs to whoever asks, and stops only their own requests. */
function noteKey({ caller, user }: Access, session: string): string {
  return digest(canonicalJson(["stop", caller.scope, user?.id, session]));
}

function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
