import { BelayError } from "@agent/contracts";
import { readOnly } from "../core/errors.ts";
import { wantsTurn } from "../core/phases.ts";
import { emptySession, type Run } from "../core/state.ts";
import { RewindPlan } from "../features/rewind/plan-rewind.ts";
import { rewoundRunsIn } from "../features/rewind/rewind.ts";
import type { Draft } from "../journal/draft.ts";
import { recordOf } from "../journal/index-rows.ts";
import { applyStored, sessionDeleted } from "../journal/journal.ts";
import { readEvents } from "../journal/pages.ts";
import { throwStoreFailure } from "../journal/store-failure.ts";
import { cancel } from "./commands.ts";
import type { EngineContext } from "./context.ts";
import { runHandle } from "./run-handle.ts";
import type { Sessions } from "./sessions.ts";

/** What one try at a rewind came to. Without `rewound`, it is tried again once the runs in `awaits` are at rest. */
type Try = { rewound?: string[]; awaits?: Run[] };

/**
 * Rewinds the session to before the run `before`, and gives the ids of the runs that this took back. Those runs are
 * cancelled first, and the event is stored only once they have ended, so that it knows of all their writes. After a
 * crash in between, they are only cancelled, and calling this again finishes the work.
 */
export async function rewind(
  context: EngineContext,
  sessions: Sessions,
  session: string,
  before: string,
): Promise<string[]> {
  const firstSeq = await firstSeqOf(context, session, before).catch(throwStoreFailure);
  const isRewound = ({ queued }: Run): boolean => queued.seq >= firstSeq;
  const plan = new RewindPlan(before);
  /** The state after the events that the plan has been given. */
  let planned = emptySession;

  const attempt = (draft: Draft): Try => {
    if (draft.state.origin === "imported") throw readOnly(session);
    if (rewoundRunsIn(draft.state).includes(before)) return { rewound: [] };
    for (const { id } of draft.state.runs.filter(isRewound)) cancel(draft, id);
    // An earlier run that is at work has the rewound words in its request, so it must come to rest too.
    const awaits = draft.state.runs.filter((run) => wantsTurn(run) && (isRewound(run) || plan.changesConversation));
    if (awaits.length > 0 || draft.state.seq !== planned.seq) return { awaits };
    const event = plan.event(planned);
    draft.add(event);
    return { rewound: event.runs };
  };

  return sessions.use(session, async (journal) => {
    for (;;) {
      const { rewound, awaits = [] } = await journal.commit(attempt);
      if (rewound) return rewound;
      const { seq } = planned;
      const drives = !context.handsOver;
      if (awaits[0]) sessions.advance(session, awaits[0].id);
      await Promise.all(awaits.map(({ id }) => runHandle({ context, sessions, session, runId: id, drives }).outcome()));
      await journal.refresh();
      const until = journal.state.seq;
      await readEvents(context.store, session, { after: planned.seq, until }, (text) => {
        const { state, event } = applyStored(planned, text, session);
        plan.onEvent(planned, event, state);
        planned = state;
      }).catch(throwStoreFailure);
      if (planned.seq < Math.max(until, firstSeq)) throw sessionDeleted(session);
      if (awaits[0] && planned.seq === seq) throw stuck(session, awaits[0].id);
    }
  });
}

/** A run that has been set aside looks as if it had ended, though its journal still has it at work. */
function stuck(session: string, runId: string): BelayError {
  const message = `Session "${session}" cannot be rewound, because run ${runId} is not moving. Resume or cancel it, then rewind again.`;
  return new BelayError("session_busy", message);
}

/** The seq of the run's first event. Throws unless the run is one of the session's. */
async function firstSeqOf({ store }: EngineContext, session: string, runId: string): Promise<number> {
  const row = await store.run(runId);
  if (row?.session === session) return recordOf(row).firstSeq;
  if (!(await store.head(session)))
    throw new BelayError("unknown_session", `There is no session "${session}". belay sessions lists them.`);
  const message = `Session "${session}" has no run "${runId}". Give one of its top-level runs: belay runs --session lists them.`;
  throw new BelayError("unknown_run", message);
}
