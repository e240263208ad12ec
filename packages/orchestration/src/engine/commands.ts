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

// The commands that any process may give a session. Each checks a draft's state and adds its events to the same draft,
// so no other append can come between the check and the events.

type Queued = Extract<NewEvent, { type: "run.queued" }>;

/** The most unfinished runs in one session. Applying an event takes time in proportion to their number. */
const mostUnfinishedRuns = 500;

/**
 * Adds a new run to the session. Throws if the session is full or belongs to another scope, and with `isForOwnerOnly`
 * also if it does not belong to the run's user.
 */
export function queue(draft: Draft, session: string, event: Queued, isForOwnerOnly = false): undefined {
  const { state } = draft;
  if (state.seq > 0) {
    if (event.scope !== state.scope && (event.scope !== undefined || isForOwnerOnly)) throw notOwn(session, "scope");
    if (isForOwnerOnly && event.user?.id !== state.owner) throw notOwn(session, "user");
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

function notOwn(session: string, owner: "scope" | "user"): BelayError {
  const message = `Session "${session}" belongs to another ${owner}. Use another session id, or give each ${owner} names of its own with namespace: "${owner}".`;
  return new BelayError("scope_mismatch", message);
}

/** Queues a run under an id of the caller's choosing, or returns the row of the run that already has it. */
export async function queueOnce(
  journal: Journal,
  store: Store,
  event: Queued,
  isForOwnerOnly = false,
): Promise<RunRow | undefined> {
  for (;;) {
    // Finding no row proves nothing if the session is appended to after the look-up, so the loop then looks again. If
    // another session takes the id meanwhile, the store refuses the append as `taken`.
    const { seq } = journal.state;
    const row = await store.run(event.run);
    if (row) return row;
    try {
      const isQueued = await journal.commit((draft) => {
        if (draft.state.seq !== seq) return false;
        queue(draft, journal.session, event, isForOwnerOnly);
        return true;
      });
      if (isQueued) return undefined;
    } catch (error) {
      if (!isBelayError(error) || error.code !== "taken") throw error;
    }
  }
}

/**
 * Sets a failed or paused run going again, with its descendants. `hasFailed` comes from the run's index row, because a
 * failed run leaves the state once another run has taken its turn.
 */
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
    // A tool's `reconcile` is asked again, since it may now know what it did not before. A flow's steps are known only
    // while it runs, so any of them is taken to have a `reconcile`.
    const reconcile = reconcilable(draft.state, one, isFlow(one) ? undefined : agents.get(one.agent)?.toolsFor());
    // A row can say `failed` of a run that is going on in its journal, if it was set aside without being loaded.
    const isAsked = one === run && (run.phase === "failed" || hasFailed || limits !== undefined);
    if (isAsked || (one.phase === "awaiting_answer" && reconcile.length > 0))
      draft.add({ type: "run.resumed", run: one.id, limits: one === run ? limits : undefined, reconcile });
  }
  for (const { event, at } of deadlines(draft.state)) {
    const isOwn = event.type !== "interrupt.reminded" && rootIdOf(draft.state, event.run) === id;
    if (isOwn && at <= draft.now) draft.add(event);
  }
}

/** Cancels the run, unless it has ended, already has its final answer, or is already being cancelled. */
export function cancel(draft: Draft, id: string): void {
  const run = findRun(draft.state, id);
  if (!run || hasEnded(run.phase) || (run.ending && run.ending.status !== "failed")) return;
  const ending = { status: "cancelled" } as const;
  draft.add({ type: "run.stopping", run: id, ending });
  // The run can end here, without a driver, unless it or a child is at work or a person must be asked about a write.
  const needsDriver =
    draft.state.active === id ||
    childrenOf(draft.state, run).some(({ phase }) => !hasEnded(phase)) ||
    unknownOutcomesIn(draft.state).some((unknown) => unknown.run === id && unknown.next);
  if (!needsDriver) draft.add({ type: "run.finished", run: id, ending, usage: run.usage });
}

/**
 * Throws `invalid_input` if a run is to be limited to a tool that its agent does not have. Patterns are not checked.
 */
export function assertChosen(agent: AgentPlan, chosen: readonly string[] | undefined): void {
  if (!chosen) return;
  const names = agent.toolsFor().map(({ name }) => name);
  const stray = chosen.find((name) => !name.includes("*") && !names.includes(name) && !agent.ownTools?.mayList(name));
  if (stray === undefined) return;
  const known = names.length === 0 ? "It has none" : `Its tools are: ${names.join(", ")}`;
  throw new BelayError("invalid_input", `Agent "${agent.name}" has no tool "${stray}". ${known}.`);
}
