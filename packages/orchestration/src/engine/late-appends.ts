import { messageOf, type ToolTask } from "@agent/contracts";
import type { LateAppend } from "../driver/overdue-writes.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";
import type { Draft } from "../journal/draft.ts";
import { recordOf } from "../journal/index-rows.ts";
import type { Commit, Journal } from "../journal/journal.ts";
import { isOutage, throwStoreFailure } from "../journal/store-failure.ts";
import { hasWork } from "../machine/decide.ts";
import type { AnyEvent } from "../machine/features.ts";
import type { EngineContext } from "./context.ts";
import type { Sessions } from "./sessions.ts";

/**
 * Makes the function that records what has become of a write that no driver waits for, and drives the run if that has
 * made it due.
 */
export function lateAppend(
  { store, report, outages }: EngineContext,
  sessions: Sessions,
  { traceId, contextRef: { session, runId, rootRunId = runId } }: ToolTask,
  events: (draft: Draft) => AnyEvent[],
): LateAppend {
  const commit: Commit<string | undefined> = {
    plan(draft) {
      draft.addAll(events(draft));
      return draft.entries[0] && rootIdOf(draft.state, draft.entries[0].run);
    },
  };
  const append = async (journal: Journal): Promise<void> => {
    // The session may have been deleted, and its id and the run's id used again. The trace id tells the two runs apart.
    const row = await store.run(rootRunId).catch(throwStoreFailure);
    if (!row || recordOf(row).info.traceId !== traceId) return;
    const woken = await journal.attempt(commit);
    if (woken !== undefined && hasWork(journal.state)) sessions.advance(session, woken);
  };
  return async () => {
    try {
      await sessions.use(session, append);
      return "done";
    } catch (error) {
      if (isOutage(error)) {
        outages.note(session, error);
        return "outage";
      }
      report("a write's late result could not be stored", { traceId, session, runId, error: messageOf(error) });
      return "failed";
    }
  };
}
