import { BelayError, type RunInfo } from "@agent/contracts";
import type { Access } from "../access/access.ts";
import { mayWrite } from "./actions.ts";
import { type ChatRequest, isNewMessage, runsOfMessage } from "./chat-request.ts";

// A client that edits a message, or asks for an earlier answer again, drops the turns from there on. The session keeps
// those turns, so the model has to be told, and a write in them must not vanish from view or be made again.

/** The most runs that one list can hold. */
const mostRuns = 10_000;

/**
 * How a message is to be started. `joins` means that it was sent again, and has the session's latest run. Otherwise it
 * gets a new run, and `preface` tells the model of any turns that were dropped.
 */
type Placing = { version: number; preface: string[]; joins: boolean };

/**
 * Works out where a request's last message stands in its session. `isRedo` means that the client has marked the request
 * as an edit or a regeneration. Throws `conflict` if a dropped turn has written or still may.
 */
export async function placeMessage(
  access: Access,
  request: ChatRequest & { session: string },
  isRedo: boolean,
): Promise<Placing> {
  const earlier = await runsOfMessage(access, request);
  const own = earlier.at(-1);
  if (!own && !(isRedo && (await isNewMessage(access, request)))) return { version: 0, preface: [], joins: false };

  const runs = await access.runsOf(request.session, "run", mostRuns);
  const since = own ? runsAfter(runs, new Set([own.runId])) : runsAfter(runs, shownIn(request));
  if (own && since.length === 0 && !(isRedo && own.status === "cancelled"))
    return { version: earlier.length - 1, preface: [], joins: true };
  return { version: earlier.length, preface: await takeBack(access, own ? [...since, own] : since), joins: false };
}

/** The runs whose answers the client still shows. In the AI SDK, an assistant's message has the id of its run. */
function shownIn({ messages }: ChatRequest): Set<string | undefined> {
  return new Set(messages.map(({ id }) => id));
}

/** The turns that came after all of the runs in `kept`. Both lists of runs are newest first. */
function runsAfter(runs: RunInfo[], kept: Set<string | undefined>): RunInfo[] {
  const at = runs.findIndex(({ runId }) => kept.has(runId));
  // A consolidation is listed among the session's runs, but is no part of the conversation.
  const isTurn = ({ title, actions }: RunInfo): boolean => title !== "(consolidation)" || actions.length > 0;
  return (at === -1 ? runs : runs.slice(0, at)).filter(isTurn);
}

/** What to tell the model of the dropped turns. */
async function takeBack(access: Access, dropped: RunInfo[]): Promise<string[]> {
  const writer = dropped.find(mayWrite);
  if (writer)
    throw new BelayError(
      "conflict",
      `This message cannot be edited or answered again, because run ${writer.runId} has acted on the conversation since, or is still going. Send a new message that says what should change.`,
    );
  let count = 0;
  for (const run of dropped) if (await reachedModel(access, run)) count++;
  if (count === 0) return [];
  const turns = count === 1 ? "message, and your reply to it" : `${count} messages, and your replies`;
  return [`I have taken back my last ${turns}. The next message stands in their place.`];
}

/** A message that a guard refused, or that was cancelled in the queue, is not in the model's history. */
async function reachedModel(access: Access, { runId, status }: RunInfo): Promise<boolean> {
  if (status === "done") return true;
  const found = await access.find(runId, "run");
  for await (const { type } of found?.run.events({ follow: false }) ?? []) if (type === "model.started") return true;
  return false;
}
