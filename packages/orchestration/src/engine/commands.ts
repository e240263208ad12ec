import { BelayError, isBelayError, type Limits, type RunRow, type Store } from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import type { NewEvent } from "../core/events.ts";
import { childrenOf, descendantsOf, findRun, isFlow } from "../core/lookups.ts";
import { hasEnded } from "../core/phases.ts";
import { reconcilable } from "../features/unknown-outcomes/asking.ts";
import { rootIdOf, unknownOutcomesIn } from "../features/unknown-outcomes/state.ts";
import type { Draft } from "../journal/draft.ts";
import type { Journal } from "../journal/journal.ts";
import { deadlines } from "../machine/consequences.ts";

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
export function resume(
  draft: Draft,
  id: string,
  agents: ReadonlyMap<string, AgentPlan>,
  hasFailed: boolean,
  limits: Limits | undefined,
): void {
  const run = findRun(draft.state, id);
  const hasNewer = draft.state.runs.some(
    (other) => other.input && other.queued.seq > (run?.queued.seq ?? 0) && !hasEnded(other.phase),
  );
  if (run ? run.phase === "failed" && hasNewer : hasFailed) {
    throw new BelayError("superseded", `Run ${id} failed, and its session has gone on since. Start a new run instead.`);
  }
  if (!run || run.phase === "done" || run.phase === "cancelled") return;

  for (const one of [run, ...descendantsOf(draft.state, run)]) {
    // What `reconcile` could not tell before, it may now. A flow's steps and agents are known only once it runs.
    const reconcile = reconcilable(draft.state, one, isFlow(one) ? undefined : agents.get(one.agent)?.toolsFor());
    const isAsked = one === run && (run.phase === "failed" || limits !== undefined);
    if (isAsked || (one.phase === "awaiting_answer" && reconcile.length > 0))
      draft.add({ type: "run.resumed", run: one.id, limits: one === run ? limits : undefined, reconcile });
  }
  for (const { event, at } of deadlines(draft.state)) {
    const isOwn = event.type !== "interrupt.reminded" && rootIdOf(draft.state, event.run) === id;
    if (isOwn && at <= draft.now) draft.add(event);
  }
}

/** Does nothing to a run that has ended, or has its answer. */
export function cancel(draft: Draft, id: string): void {
  const run = findRun(draft.state, id);
  if (!run || hasEnded(run.phase) || (run.ending && run.ending.status !== "failed")) return;
  const ending = { status: "cancelled" } as const;
  draft.add({ type: "run.stopping", run: id, ending });
  // Unless something is running for it, or a person must still be asked, it need not wait for a driver.
  const needsDriver =
    draft.state.active === id ||
    childrenOf(draft.state, run).some(({ phase }) => !hasEnded(phase)) ||
    unknownOutcomesIn(draft.state).some((unknown) => unknown.run === id && unknown.next);
  if (!needsDriver) draft.add({ type: "run.finished", run: id, ending, usage: run.usage });
}

export function assertChosen(agent: AgentPlan, chosen: readonly string[] | undefined): void {
  if (!chosen) return;
  const names = agent.toolsFor().map(({ name }) => name);
  const stray = chosen.find((name) => !name.includes("*") && !names.includes(name));
  if (stray === undefined) return;
  const known = names.length === 0 ? "It has none" : `Its tools are: ${names.join(", ")}`;
  throw new BelayError("invalid_input", `Agent "${agent.name}" has no tool "${stray}". ${known}.`);
}
