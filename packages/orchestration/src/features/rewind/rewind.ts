import type { Message } from "@agent/contracts";
import { withNotices } from "../../core/conversation.ts";
import type { EventOf, OfCall } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { historyOf, itemsOf } from "../../core/history.ts";
import { listOf, paged } from "../../core/paged.ts";
import { type Notice, type SessionState, withConversation } from "../../core/state.ts";
import { failure, noticeOf } from "../../core/wording.ts";
import { type Compacted, type CompactedConversation, compactedIn } from "../compaction/compaction.ts";
import type { InnerReadState } from "../guards/known-results.ts";
import type { RefusalState } from "../refusals/refusals.ts";
import {
  noticeOfWrites,
  type RewoundWrite,
  withoutReuse,
  withReuseNoted,
  withRewoundWrites,
} from "./rewound-writes.ts";

// A rewind takes back a run and all the runs that were queued after it. The model forgets what they said, and is told
// what they changed. The state no longer holds the conversation as it was, so the event carries all that is needed to
// restore it, which plan-rewind.ts works out from the journal.

/** How to turn the session's conversation into the one that is left after a rewind. */
export type Restoration = {
  /** The seq of the event with which the first of the rewound runs took its turn. */
  since: number;
  /** The history becomes its first `keeps` messages, followed by `messages`. */
  keeps: number;
  messages: Message[];
  /** The positions of the waiting notices that stay. */
  keepsNotices: number[];
  /** The pending calls of earlier runs that a rewound run withdrew. They stay withdrawn, so the model is told. */
  withdrawn: OfCall[];
  /** How many of the kept results of children's and flows' reads stay. */
  keepsReads: number;
  /** The ids of the rewound calls that were denied, and so are no longer worth a mention. */
  deniedCalls: string[];
  opening?: string;
  compacted: Omit<Compacted, "shelved">;
  distilled?: number;
};

export type RewindEvents = {
  /** `runs` are top-level runs, all of which have ended. There is no `conversation` if none of them had a turn. */
  "session.rewound": { runs: string[]; writes: RewoundWrite[]; conversation?: Restoration };
};

/** A stretch of the journal whose messages a rewind has replaced: from the event `since` to the rewind's own. */
export type RewoundSpan = Readonly<{ since: number; until: number }>;

/** No two of the `rewoundSpans` overlap, and they are in order. */
export type RewindState = SessionState & { rewoundRuns?: readonly string[]; rewoundSpans?: readonly RewoundSpan[] };

export const rewinds: Feature<RewindEvents> = {
  events: { "session.rewound": { required: ["runs", "writes"], applyToSession: rewound } },
  on: {
    "tool.finished": (state, _run, { call, mark }, before) =>
      mark === "reused" ? withReuseNoted(state, before.run, call) : state,
  },
  onResult: withoutReuse,
};

/** The ids of the session's runs that have been rewound since it was last cleared. */
export function rewoundRunsIn({ rewoundRuns = [] }: RewindState): readonly string[] {
  return rewoundRuns;
}

export function rewoundSpansIn({ rewoundSpans = [] }: RewindState): readonly RewoundSpan[] {
  return rewoundSpans;
}

/** The runs leave the state, so a failed one can no longer be resumed. Their unknown outcomes stay. */
function rewound(before: SessionState, event: EventOf<"session.rewound", RewindEvents>): RewindState {
  const { runs, writes, conversation } = event;
  const gone = new Set(runs);
  const { speaker } = before.conversation;
  const remaining: RewindState = {
    ...withConversation(before, { speaker: speaker !== undefined && gone.has(speaker) ? undefined : speaker }),
    runs: before.runs.filter(({ id }) => !gone.has(id)),
    children: paged(listOf(before.children).filter(({ parent }) => !gone.has(parent?.root ?? ""))),
    rewoundRuns: [...rewoundRunsIn(before), ...runs],
  };
  const state = withRewoundWrites(conversation ? restored(remaining, conversation) : remaining, writes, gone);
  if (writes.length === 0) return state;
  return withNotices(state, [noticeOfWrites(writes)]);
}

/**
 * The session stays marked if it has held untrusted content, since that may have steered the writes of which the model
 * is told. What was learnt about a vendor's refusals goes, because it names positions in the history.
 */
function restored(state: InnerReadState, restoration: Restoration): RewindState & InnerReadState & RefusalState {
  const { since, keeps, messages, keepsNotices, keepsReads, deniedCalls, opening, compacted, distilled } = restoration;
  const { history, notices, writes } = state.conversation;
  const denied = new Set(deniedCalls);
  const conversation: CompactedConversation & Pick<Restoration, "distilled"> = {
    ...state.conversation,
    history: historyOf(itemsOf(history).slice(0, keeps).concat(messages)),
    notices: [
      ...notices.filter((_, at) => keepsNotices.includes(at)),
      ...restoration.withdrawn.map(noticeOfWithdrawal),
    ],
    writes: writes.filter(({ call }) => !denied.has(call)),
    opening,
    compacted: { ...compacted, shelved: compactedIn(state.conversation).shelved },
    distilled,
    measured: undefined,
  };
  return {
    ...state,
    conversation,
    innerReads: state.innerReads?.slice(0, keepsReads),
    lastFailure: undefined,
    openSearches: undefined,
    rewoundSpans: [...rewoundSpansIn(state).filter((span) => span.since < since), { since, until: state.seq + 1 }],
  };
}

function noticeOfWithdrawal({ call: id, tool }: OfCall): Notice {
  return { message: noticeOf({ id, tool }, failure("This call was withdrawn, and did not run.")) };
}
