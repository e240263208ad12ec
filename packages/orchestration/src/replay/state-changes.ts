import type { Recording, StateChange } from "@agent/contracts";
import { findRun } from "../core/state.ts";
import { iso } from "../core/time.ts";
import type { JournalEvent } from "../machine/features.ts";
import { changesIn } from "./recording.ts";

/** Folds the recording afresh, and gives what each of its run's events did. Throws at one that cannot follow. */
export function stateChanges(recording: Recording): StateChange[] {
  const changes: StateChange[] = [];
  for (const { before, event, after, isOwn } of changesIn(recording)) {
    if (!isOwn) continue;
    const from = findRun(before, event.run)?.phase;
    // A late result can come after its run has left the state.
    const { agent = "", phase = "ended" } = findRun(after, event.run) ?? {};
    const moved = from !== undefined && from !== phase ? { from } : {};
    const place = { seq: after.seq, at: iso(event.at), runId: event.run, agent };
    changes.push({ ...place, event: event.type, detail: detailOf(event), ...moved, phase });
  }
  return changes;
}

function detailOf(event: JournalEvent): string | undefined {
  if ("tool" in event) return event.tool;
  if ("step" in event) return `step ${event.step}`;
  if ("error" in event) return event.error?.code;
  if ("ending" in event) return event.ending.status === "failed" ? event.ending.error.code : event.ending.status;
  if (event.type === "interrupt.opened") return event.interrupt.kind;
  return event.type === "interrupt.answered" ? event.answer.type : undefined;
}
