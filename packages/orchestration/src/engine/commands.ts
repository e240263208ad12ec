import {
  type Answer,
  BelayError,
  canonicalJson,
  isBelayError,
  type Limits,
  type RunRow,
  type Store,
} from "@agent/contracts";
import type { Draft } from "../journal/draft.ts";
import type { NewEvent } from "../journal/events.ts";
import type { InterruptRecord } from "../journal/index-rows.ts";
import type { Journal } from "../journal/journal.ts";
import type { AgentPlan } from "../journal/manifest.ts";
import { hasEnded } from "../machine/phases.ts";
import { findRun } from "../machine/state.ts";

type Queued = Extract<NewEvent, { type: "run.queued" }>;

/** Every event costs time in proportion to their number. */
const mostUnfinishedRuns = 500;

// What any process may ask of a session. Each checks the state and adds to the same draft, so no race comes between.

export function queue(draft: Draft, session: string, event: Queued): undefined {
  const { state } = draft;
  if (state.seq > 0 && event.scope !== undefined && event.scope !== state.scope) {
    throw new BelayError("scope_mismatch", `Session "${session}" belongs to another scope. Use another session id.`);
  }
  if (
    state.runs.length >= mostUnfinishedRuns &&
    state.runs.filter((run) => !hasEnded(run.phase)).length >= mostUnfinishedRuns
  ) {
    const message = `Session "${session}" has ${mostUnfinishedRuns} unfinished runs. Wait for some, or use another session.`;
    throw new BelayError("session_full", message);
  }
  draft.add(event);
}

/** Queues a run under an id of the caller's choosing, or returns the row of the run that already has it. */
export async function queueOnce(journal: Journal, store: Store, event: Queued): Promise<RunRow | undefined> {
  for (;;) {
    // The row's absence holds only for the journal as it was before the look-up. The store guards against other sessions.
    const { seq } = journal.state;
    const row = await store.run(event.run);
    if (row) return row;
    try {
      const isQueued = await journal.commit((draft) => {
        if (draft.state.seq !== seq) return false;
        queue(draft, journal.session, event);
        return true;
      });
      if (isQueued) return undefined;
    } catch (error) {
      if (!isBelayError(error) || error.code !== "taken") throw error;
    }
  }
}

/** `hasFailed` is from the run's row: a failed run leaves the state once another has taken its turn. */
export function resume(draft: Draft, id: string, hasFailed: boolean, limits: Limits | undefined): void {
  const run = findRun(draft.state, id);
  const hasNewer = draft.state.runs.some(
    (other) => other.input && other.queued.seq > (run?.queued.seq ?? 0) && !hasEnded(other.phase),
  );
  if (run ? run.phase === "failed" && hasNewer : hasFailed) {
    throw new BelayError("superseded", `Run ${id} failed, and its session has gone on since. Start a new run instead.`);
  }
  if (run && (run.phase === "failed" || (limits && !hasEnded(run.phase))))
    draft.add({ type: "run.resumed", run: id, limits });
}

/** Does nothing to a run that has ended, or has its answer. */
export function cancel(draft: Draft, id: string): void {
  const run = findRun(draft.state, id);
  if (!run || hasEnded(run.phase) || (run.ending && run.ending.status !== "failed")) return;
  const ending = { status: "cancelled" } as const;
  draft.add({ type: "run.stopping", run: id, ending });
  // Nothing is running for it, so it need not wait for a driver.
  if (draft.state.active !== id) draft.add({ type: "run.finished", run: id, ending, usage: run.usage });
}

/** Returns false if the interrupt is no longer open. */
export function answer(draft: Draft, id: string, given: Answer): boolean {
  const doubt = draft.state.doubts.find(({ interrupt }) => interrupt?.id === id);
  if (doubt) draft.add({ type: "interrupt.answered", run: doubt.run, interrupt: id, answer: given });
  return doubt !== undefined;
}

/** The first answer wins. A repeat of it, by anyone, is harmless. */
export function assertSameAnswer({ interrupt, answer: first }: InterruptRecord, given: Answer): void {
  const substance = ({ by: _, ...rest }: Answer): string => canonicalJson(rest);
  if (first && substance(first) === substance(given)) return;
  const how = first
    ? `answered "${first.type}"${first.by ? ` by ${first.by}` : ""}`
    : "settled by the tool's own late result";
  const message = `Interrupt ${interrupt.id} was already ${how}. Nothing was changed. See: belay show ${interrupt.runId}`;
  throw new BelayError("already_answered", message);
}

export function assertPriced({ name, model }: AgentPlan, limits: Limits | undefined): void {
  if (limits?.costUsd === undefined || model.price) return;
  const message = `Agent "${name}" has a cost limit, but the price of "${model.provider}/${model.id}" is not known. Give the model a price, or limit tokens instead.`;
  throw new BelayError("invalid_config", message);
}
