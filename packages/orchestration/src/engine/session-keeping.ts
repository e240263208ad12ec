import {
  BelayError,
  type Message,
  noSuchPage,
  type RowQuery,
  type RunInfo,
  type SessionInfo,
  type SessionRow,
  type Store,
} from "@agent/contracts";
import { conversationOf, readyToSend } from "../core/conversation.ts";
import { itemsOf } from "../core/history.ts";
import { isCorrection } from "../core/model-calls.ts";
import { hasEnded } from "../core/phases.ts";
import { emptySession, findRun, runOf } from "../core/state.ts";
import { compactedIn } from "../features/compaction/compaction.ts";
import type { GuardedState } from "../features/guards/guards.ts";
import type { Draft } from "../journal/draft.ts";
import { recordOf } from "../journal/index-rows.ts";
import { applyStored } from "../journal/journal.ts";

// Listing, reading, clearing and pruning whole sessions.

export type PruneOptions = { olderThanMs: number; scope?: string; dryRun?: boolean };

const page = 500;

export async function listSessions(store: Store, query: Omit<RowQuery, "session">): Promise<SessionInfo[]> {
  if (query.after !== undefined && !(await store.head(query.after))) throw noSuchPage("session", query.after);
  const infos: SessionInfo[] = [];
  for (const { session, scope, updatedAt } of await store.sessions(query)) {
    const latest = await latestTurn(store, session);
    if (!latest) continue;
    const { agent, title, status } = latest;
    infos.push({ session, scope, agent, title, status, updatedAt: new Date(updatedAt).toISOString() });
  }
  return infos;
}

/** A consolidation is no part of the conversation. */
async function latestTurn(store: Store, session: string): Promise<RunInfo | undefined> {
  for (let after: string | undefined; ; ) {
    const [row] = await store.runs({ session, after, limit: 1 });
    const record = row && recordOf(row);
    if (!record?.consolidates) return record?.info;
    after = record.info.runId;
  }
}

/** Everything since the session was last cleared. Once it has been compacted, that takes the whole journal. */
export async function wholeConversation(store: Store, session: string, latest: GuardedState): Promise<Message[]> {
  if (compactedIn(latest.conversation).count === 0 && !latest.hasRefusedReply) return conversationOf(latest);
  let state = emptySession;
  let earlier: Message[][] = [];
  let taken = 0;
  /** The places of each reply that a guard refused, and of what the model was told about it. */
  const refused = new Set<number>();
  for (const text of await store.read(session, 0)) {
    const { state: next, event } = applyStored(state, text, session);
    if (event.type === "session.cleared") {
      [earlier, taken] = [[], 0];
      refused.clear();
    }
    if (event.type === "model.replied" && isCorrection(event.problem)) {
      const offset = earlier.reduce((sum, { length }) => sum + length, -taken);
      for (let at = state.conversation.history.length; at < next.conversation.history.length; at++)
        refused.add(offset + at);
    }
    if (event.type === "context.compacted" && !findRun(state, event.run)?.parent) {
      earlier.push(itemsOf(readyToSend(state, runOf(state, event.run)).conversation.history).slice(taken));
      taken = next.conversation.history.length;
    }
    state = next;
  }
  return [...earlier, conversationOf(state).slice(taken)].flat().filter((_, at) => !refused.has(at));
}

/** Returns whether there is such a session. */
export function clear(draft: Draft, session: string): boolean {
  const { seq, runs } = draft.state;
  if (runs.some(({ phase }) => !hasEnded(phase))) throw sessionBusy(session, "clear");
  if (seq > 0) draft.add({ type: "session.cleared", run: "" });
  return seq > 0;
}

export function sessionBusy(session: string, verb: string): BelayError {
  return new BelayError(
    "session_busy",
    `Session "${session}" has a run that has not ended. Cancel it or wait for it, then ${verb} again.`,
  );
}

/** Deletes the sessions that have been still for that long and wait for nothing, and returns their ids. */
export async function prune(
  store: Store,
  { olderThanMs, scope, dryRun }: PruneOptions,
  now: number,
): Promise<string[]> {
  const updatedBefore = now - olderThanMs;
  const pruned: string[] = [];
  // A page is found by a session that is still there.
  for (let after: string | undefined, isLast = false; !isLast; ) {
    const rows = await store.sessions({ scope, updatedBefore, after, limit: page });
    for (const row of rows) {
      const isIdle = await waitsForNothing(store, row);
      // Anything that has happened since the row was read has moved the journal.
      const isGone = isIdle && !dryRun && (await store.deleteSession(row.session, row.seq)) === "deleted";
      if (isGone || (isIdle && dryRun)) pruned.push(row.session);
      if (!isGone) after = row.session;
    }
    isLast = rows.length < page;
  }
  return pruned;
}

async function waitsForNothing(store: Store, { session }: SessionRow): Promise<boolean> {
  for (const status of ["queued", "running", "paused"]) {
    const [row] = await store.runs({ session, status, limit: 1 });
    if (row && !recordOf(row).info.imported) return false;
  }
  return (await store.interrupts({ session, limit: 1 })).length === 0;
}
