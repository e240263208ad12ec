import type { Store } from "@agent/contracts";
import type { SessionState } from "../core/state.ts";
import { fromSnapshot, toSnapshot } from "./snapshot.ts";

/** The state in the session's snapshot. Undefined if it has none that can be used. */
export async function loadSnapshot(store: Store, session: string): Promise<SessionState | undefined> {
  const snapshot = await store.snapshot(session);
  return snapshot && fromSnapshot(snapshot);
}

export async function saveSnapshot(store: Store, session: string, state: SessionState): Promise<void> {
  await store.saveSnapshot(session, await toSnapshot(state));
}
