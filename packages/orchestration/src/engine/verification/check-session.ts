import {
  type Damage,
  isBelayError,
  isRecord,
  isSameJson,
  type SessionHead,
  type Store,
  yieldIfDue,
} from "@agent/contracts";
import { lost } from "../../core/errors.ts";
import { historyOf, itemsOf } from "../../core/history.ts";
import { hasEnded } from "../../core/phases.ts";
import { type SessionState, withConversation } from "../../core/state.ts";
import { isDamage, orDamaged } from "../../journal/damage.ts";
import type { Change } from "../../journal/index-rows.ts";
import { fromSnapshot, isOutdated } from "../../journal/snapshot.ts";
import { publicEvents } from "../../views/public-events.ts";
import { RunTrees } from "../../views/run-trees.ts";
import { BlobCheck } from "./blob-check.ts";
import { foldRows } from "./expected-rows.ts";
import { IndexCheck, type IndexRepair } from "./index-check.ts";

/** What would put a session right, as its journal stood at `head`. */
export type SessionRepair = IndexRepair & { head: SessionHead; snapshot: boolean; manifests: string[] };

/** There is no `repair` if the journal cannot be read. `isNewer` means that a newer Belay could read it. */
export type Findings = { problems: Damage[]; repair?: SessionRepair; isNewer?: boolean };

const mostProblems = 20;

/**
 * Folds a session's journal from its start, and compares all else that the session has stored with that. It only reads,
 * and others may append meanwhile. Undefined if there is no such session.
 */
export async function checkSession(store: Store, session: string): Promise<Findings | undefined> {
  let findings: Findings | undefined;
  try {
    findings = await compare(store, session);
  } catch (error) {
    if (!isDamage(error) && !(isBelayError(error) && /^(newer_format|store_damaged)$/.test(error.code))) throw error;
    // The sentences after the first give a next step, which the report gives by itself.
    const message = error.message.replace(/(?<=(damaged|missing|Belay|\))\.) [A-Z].*/s, "");
    findings = { problems: [{ part: "journal", message }], isNewer: error.code === "newer_format" };
    if (error.code === "store_damaged") return findings;
  }
  // A session that is deleted while it is being read looks damaged.
  return findings?.problems.length && !(await store.head(session)) ? undefined : findings;
}

async function compare(store: Store, session: string): Promise<Findings | undefined> {
  // The snapshot is read first, so that it cannot be of a later event than the last that is folded.
  const snapshot = await store.snapshot(session);
  const head = await store.head(session);
  if (!head) return undefined;
  const saved = snapshot && (await fromSnapshot(snapshot));
  let isSnapshotRight = !snapshot || (!saved && isOutdated(snapshot));
  const [index, blobs, tryViews] = [new IndexCheck(store, session, head.seq), new BlobCheck(store), viewCheck()];
  await foldRows(store, session, head.seq, {
    async onChange(change, text) {
      tryViews(change);
      await blobs.onChange(change, text);
      if (change.after.seq === saved?.seq) isSnapshotRight = await isSameState(saved, change.after);
    },
    onRun: (row, seq, isOptional) => index.onRun(row, seq, isOptional),
    onInterrupt: (row, seq) => index.onInterrupt(row, seq),
  });
  if (saved && saved.seq > head.seq) throw lost(`Event ${head.seq + 1}`, session);
  await index.compare();

  const listed = (part: Damage["part"], messages: string[]): Damage[] =>
    messages.slice(0, mostProblems).map((message) => ({ part, message }));
  const ofSnapshot = isSnapshotRight ? [] : [`The snapshot ${saved ? "differs from the journal" : "is damaged"}.`];
  return {
    problems: [
      ...listed("index", index.problems),
      ...listed("snapshot", ofSnapshot),
      ...listed("blob", blobs.problems),
    ],
    repair: { ...index.repair, head, snapshot: !isSnapshotRight, manifests: blobs.damagedManifests },
  };
}

/** Returns a function that throws `journal_damaged` at an event that can be folded, but not shown or counted. */
function viewCheck(): (change: Change) => void {
  const project = publicEvents();
  let trees: RunTrees | undefined;
  return ({ session, before, event, after: { seq } }) => {
    // The trees of runs that have ended are dropped, so that memory does not grow with the session.
    if (event.type === "run.queued" && before.runs.every(({ phase }) => hasEnded(phase)))
      trees = new RunTrees(() => undefined, { texts: false });
    orDamaged({ session, seq }, () => {
      project(event, seq);
      trees?.onEvent(event, seq);
    });
  };
}

async function isSameState(a: SessionState, b: SessionState): Promise<boolean> {
  const [ofA, ofB] = [itemsOf(a.conversation.history), itemsOf(b.conversation.history)];
  for (const [at, message] of ofA.entries()) {
    if (!isSameJson(message, ofB[at])) return false;
    await yieldIfDue();
  }
  return ofA.length === ofB.length && isSameJson(withoutHistory(a), withoutHistory(b));
}

/** The rest of the state. Each other `History` in it is cut to its own items, since it may share a longer array. */
function withoutHistory(state: SessionState): unknown {
  const own = (_key: string, value: unknown): unknown =>
    isRecord(value) && Array.isArray(value.shared) && typeof value.length === "number"
      ? value.shared.slice(0, value.length)
      : value;
  return JSON.parse(JSON.stringify(withConversation(state, { history: historyOf([]) }), own));
}
