import type { RunInfo } from "@agent/contracts";
import type { Access } from "../access/access.ts";

// A chat client knows a conversation as messages with ids, and the server knows it as runs. A turn is one such run.

/** The most runs that one list can hold. */
const mostRuns = 10_000;

/** A session's turns, newest first, with those that have been rewound. */
export async function turnsOf(access: Access, session: string, limit = mostRuns): Promise<RunInfo[]> {
  return (await access.runsOf(session, "run", limit)).filter((run) => !run.consolidates);
}

/**
 * The ids of the messages that a turn was started with. If the client gave none, `areGiven` is false, and they are the
 * ids that the chat's history gives those messages.
 */
export async function messageIdsOf(access: Access, runId: string): Promise<{ ids: string[]; areGiven: boolean }> {
  const found = await access.find(runId, "run");
  for await (const { type, data } of found?.run.events({ follow: false }) ?? []) {
    if (type !== "run.queued") continue;
    const given = data.messageIds?.filter((id) => id !== null);
    return { ids: given ?? data.input.map((_, at) => `${runId}:${at}`), areGiven: given !== undefined };
  }
  return { ids: [], areGiven: false };
}
