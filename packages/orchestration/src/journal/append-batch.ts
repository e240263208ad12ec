import type { AppendResult, Batch, Store } from "@agent/contracts";
import { commitUnknown, storeFailure } from "./store-failure.ts";

// An append that rejects may have been stored, since the answer can be lost after the commit. The journal is read back
// to find out. Sending a batch again is safe: its `expectedSeq` lets it be stored only once.

/**
 * Appends the batch. `wasSent` says that an earlier call with it ended in `commit_unknown`. Rejects with that code if
 * the batch may be stored. After any other rejection it is not.
 */
export function appendBatch(store: Store, session: string, batch: Batch, wasSent: boolean): Promise<AppendResult> {
  return wasSent ? sendAgain(store, session, batch, true) : sendFirst(store, session, batch);
}

async function sendFirst(store: Store, session: string, batch: Batch): Promise<AppendResult> {
  try {
    return await store.append(session, batch);
  } catch (cause) {
    const failure = storeFailure(cause);
    if (failure.code === "closed") throw failure;
    if (await isStored(store, session, batch)) return "stored";
    // After a broken connection, the commit may still be on its way. Only another append can settle that.
    if (failure.code !== "store_unreachable" && failure.code !== "store_failed") throw failure;
    return sendAgain(store, session, batch, failure.code === "store_unreachable");
  }
}

/** `mayCommitLater` says that an earlier try may yet be stored, even if the journal does not hold it now. */
async function sendAgain(store: Store, session: string, batch: Batch, mayCommitLater: boolean): Promise<AppendResult> {
  const answer = await store.append(session, batch).catch(storeFailure);
  if (typeof answer !== "string" && answer.code === "closed") throw commitUnknown(answer);
  if (answer === "stored" || (await isStored(store, session, batch))) return "stored";
  if (typeof answer === "string") return answer;
  throw mayCommitLater || answer.code === "store_unreachable" ? commitUnknown(answer) : answer;
}

/** Whether the journal holds the batch. Throws `commit_unknown` if it cannot be read. */
async function isStored(store: Store, session: string, { expectedSeq, events }: Batch): Promise<boolean> {
  try {
    const found = await store.read(session, expectedSeq, events.length);
    return events.every((event, at) => event === found[at]);
  } catch (cause) {
    throw commitUnknown(storeFailure(cause));
  }
}
