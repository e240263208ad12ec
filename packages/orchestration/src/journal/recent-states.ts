import { hash } from "node:crypto";
import type { Store } from "@agent/contracts";
import { matching } from "../core/paged.ts";
import type { SessionState } from "../core/state.ts";
import { isLongFlow } from "../kinds/flow/flow.ts";

// Loading a flow of a thousand steps costs far more than storing an answer to one of them. So when such a session is let
// go, its state can be taken up again for as long as the garbage collector has left it. That never holds memory back.

/** A state, the stored text of its last event, and the seq of the session's last snapshot. */
export type RecentState = { state: SessionState; lastEvent: string; snapshotSeq: number };

type Entry = Omit<RecentState, "state"> & { state: WeakRef<SessionState> };

const mostSessions = 256;
const recent = new WeakMap<Store, Map<string, Entry>>();
const longFlows = matching(isLongFlow);

/** Notes the state if the session has a long flow and is not being driven. */
export function rememberState(store: Store, session: string, { state, ...rest }: RecentState): void {
  if (state.active !== undefined) return;
  if (!state.runs.some(isLongFlow) && longFlows(state.children, 1).length === 0) return;
  const sessions = recent.get(store) ?? new Map<string, Entry>();
  recent.set(store, sessions);
  sessions.delete(session);
  sessions.set(session, { ...rest, lastEvent: digest(rest.lastEvent), state: new WeakRef(state) });
  const [oldest] = sessions.keys();
  if (sessions.size > mostSessions && oldest !== undefined) sessions.delete(oldest);
}

/** The state that was last noted, if it is still in memory and the store still has the journal that led to it. */
export async function recentState(store: Store, session: string): Promise<Omit<RecentState, "lastEvent"> | undefined> {
  const entry = recent.get(store)?.get(session);
  const state = entry?.state.deref();
  if (!entry || !state) return undefined;
  // The session may have been deleted since, and its id used again.
  const [stored = ""] = await store.read(session, state.seq - 1, 1);
  return digest(stored) === entry.lastEvent ? { state, snapshotSeq: entry.snapshotSeq } : undefined;
}

function digest(text: string): string {
  return hash("sha256", text, "base64url");
}
