import { type CallNode, type InterruptInfo, nodesIn, type RunAction, type RunNode, type Store } from "@agent/contracts";
import { lost } from "../../core/errors.ts";
import { iso } from "../../core/time.ts";
import { familyFilter } from "../../journal/codec.ts";
import type { InterruptRecord, RunRecord } from "../../journal/index-rows.ts";
import { readKnownEvents } from "../../journal/pages.ts";
import { RunTrees } from "../../views/run-trees.ts";

/** Where an interrupt lies in the journal. `manifest` is the one that its run had then. */
export type Opening = { seq: number; at: number; call: string; manifest?: string };

/** `isElsewhere` means that a later run had taken the unknown outcome over, by repeating its call. */
type Closing = { at: number; isElsewhere: boolean };

/** What a top-level run's journal says about its interrupts, beyond what their index rows hold. */
export type RunInterrupts = {
  openingOf(id: string): Opening;
  infoOf(record: InterruptRecord): InterruptInfo;
};

const statuses: Record<CallNode["status"], RunAction["status"]> = {
  open: "pending",
  ok: "done",
  reused: "done",
  error: "failed",
  invalid: "failed",
  denied: "denied",
  withdrawn: "denied",
  cancelled: "failed",
  unknown: "unknown",
};

export async function readRunInterrupts(store: Store, { info, firstSeq, seq }: RunRecord): Promise<RunInterrupts> {
  const { runId, session, agent, scope, user } = info;
  const trees = new RunTrees(() => undefined);
  const isInFamily = familyFilter(runId);
  const manifests = new Map<string, string>();
  const openings = new Map<string, Opening>();
  const closings = new Map<string, Closing>();
  // A row lists its run's actions only if no later event can change them.
  const until = info.status === "done" && info.actions ? seq : undefined;
  await readKnownEvents(store, session, { after: firstSeq - 1, until }, (event, seq) => {
    const { at, run } = event;
    const isElsewhere = !isInFamily(event);
    if (event.type === "interrupt.answered" || event.type === "interrupt.closed")
      closings.set(event.interrupt, { at, isElsewhere });
    if (isElsewhere) return;
    trees.onEvent(event, seq);
    if ("terms" in event) manifests.set(run, event.terms.manifest);
    if (event.type === "interrupt.opened" && !openings.has(event.interrupt.id))
      openings.set(event.interrupt.id, { seq, at, call: event.call, manifest: manifests.get(run) });
  });
  const results = resultsIn(trees.roots.get(runId));

  function openingOf(id: string): Opening {
    const opening = openings.get(id);
    if (opening) return opening;
    throw lost(`Interrupt ${id}`, session);
  }
  return {
    openingOf,
    infoOf({ interrupt, answer, reason }) {
      const { at, call } = openingOf(interrupt.id);
      const open = { ...interrupt, agent, scope, user, openedAt: iso(at) };
      const closing = closings.get(interrupt.id);
      if (!answer && !reason) return open;
      const hasResult = interrupt.kind !== "question" && !closing?.isElsewhere;
      const result = hasResult ? results.get(call) : undefined;
      return { ...open, answer, closed: reason, closedAt: closing && iso(closing.at), result };
    },
  };
}

/** What has become of each call, by its id. The receipt knows best, but it lists no reads. */
function resultsIn(tree: RunNode | undefined): Map<string, InterruptInfo["result"]> {
  const results = new Map<string, InterruptInfo["result"]>();
  if (!tree) return results;
  const receipt = new Map(tree.actions.map(({ callId, status }) => [callId, status]));
  for (const node of nodesIn(tree)) {
    if (node.type !== "call") continue;
    const isStopped = node.status === "cancelled" || (node.status === "open" && tree.status === "failed");
    const status = receipt.get(node.callId) ?? (isStopped && node.attempts === 0 ? "denied" : statuses[node.status]);
    results.set(node.callId, { status, output: node.output });
  }
  return results;
}
