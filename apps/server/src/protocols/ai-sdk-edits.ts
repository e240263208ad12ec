import { BelayError, type RunInfo } from "@agent/contracts";
import type { Access } from "../access/access.ts";
import type { ClientMessage } from "./chat-request.ts";

/** The most runs that one list can hold. */
const mostRuns = 10_000;

/**
 * What to tell the model when a client has edited a message, and so dropped the turns from there on. The session keeps
 * those turns. Throws `conflict` if one of them has written or still may, since the edit could ask for that write again.
 */
export async function editNotes(
  access: Access,
  session: string,
  messages: readonly ClientMessage[],
): Promise<string[]> {
  // An assistant's message has the id of its run.
  const shown = new Set(messages.map(({ id }) => id));
  const runs = await access.runsOf(session, "run", mostRuns);
  const kept = runs.findIndex(({ runId }) => shown.has(runId));
  const dropped = kept === -1 ? runs : runs.slice(0, kept);
  const writer = dropped.find(mayHaveWritten);
  if (writer)
    throw new BelayError(
      "conflict",
      `This message cannot be edited or answered again, because run ${writer.runId} has acted on the conversation since, or is still going. Send a new message that says what should change.`,
    );
  if (dropped.length === 0) return [];
  const turns = dropped.length === 1 ? "message, and your reply to it" : `${dropped.length} messages, and your replies`;
  return [`I have taken back my last ${turns}. The next message stands in their place.`];
}

function mayHaveWritten({ status, actions }: RunInfo): boolean {
  return /^(queued|running|paused)$/.test(status) || actions.some((action) => action.status !== "denied");
}
