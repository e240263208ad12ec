import type { Message } from "@agent/contracts";
import { readyToSend, takeTurn } from "../../core/conversation.ts";
import type { NewEvent, OfCall } from "../../core/events.ts";
import { itemsOf } from "../../core/history.ts";
import { findRun } from "../../core/lookups.ts";
import { isCorrection } from "../../core/model-calls.ts";
import type { Conversation, SessionState } from "../../core/state.ts";
import { callOfNotice } from "../../core/wording.ts";
import type { ChildEvents } from "../children/children.ts";
import { type CompactionEvents, compactedIn } from "../compaction/compaction.ts";
import type { InnerReadState } from "../guards/known-results.ts";
import type { WithdrawalEvents } from "../pending-calls/withdraw.ts";
import type { RecallEvents } from "../recall/recall.ts";
import { attachmentBudgetCode } from "../refusals/pieces.ts";
import type { RefusalEvents } from "../refusals/refusals.ts";
import { type Restoration, type RewindEvents, rewoundRunsIn } from "./rewind.ts";
import { type WriteEvent, WritesMade } from "./writes-made.ts";

/** The events that a plan looks into. It must be given all the others too. */
type Heard =
  | WriteEvent
  | NewEvent<ChildEvents & CompactionEvents & RecallEvents & RefusalEvents & RewindEvents & WithdrawalEvents>
  | NewEvent<{ "session.cleared": object }>;

type Step = { before: SessionState; event: Heard; after: SessionState };

/** What is known of the journal from the event `since`, with which the first of the rewound runs took its turn. */
type Cut = {
  since: number;
  /** The state as that run found it. */
  start: InnerReadState;
  /** What runs that are not rewound have added to the history since. They had paused, and have gone on. */
  kept: Message[];
  /** The calls of such runs that a rewound run has withdrawn. */
  withdrawn: OfCall[];
  /** What earlier rewinds since then have told the model. The new rewind tells it all again. */
  outdated: Set<Message>;
};

/** Works out the event that rewinds a session, from all of that session's events given in order. */
export class RewindPlan {
  readonly #before: string;
  /** The top-level runs from `before` on, whether or not they have been rewound already. */
  readonly #runs: string[] = [];
  /** The ids of those runs, of their descendants, and of all their calls. */
  readonly #rewound = { runs: new Set<string>(), calls: new Set<string>() };
  #writes = new WritesMade();
  #cut: Cut | undefined;

  constructor(before: string) {
    this.#before = before;
  }

  /** Whether any of the rewound runs has had a turn, so that the conversation must change. */
  get changesConversation(): boolean {
    return this.#cut !== undefined;
  }

  onEvent(before: SessionState, given: { type: string; run: string }, after: SessionState): void {
    const event = given as Heard;
    const { runs, calls } = this.#rewound;
    if (event.type === "run.queued" && (runs.size > 0 || event.run === this.#before)) {
      this.#runs.push(event.run);
      runs.add(event.run);
    }
    if (event.type === "child.queued" && runs.has(event.parent)) runs.add(event.run);
    // What a clearing has made the model forget must not come back.
    if (event.type === "session.cleared") [this.#cut, this.#writes] = [undefined, new WritesMade()];

    if (runs.has(event.run)) {
      if ("call" in event) calls.add(event.call);
      this.#writes.onEvent(event as WriteEvent, after);
      if (event.type === "run.started" && !this.#cut) {
        const start = takeTurn(before, event.run);
        this.#cut = { since: after.seq, start, kept: [], withdrawn: [], outdated: new Set() };
      }
    }
    if (this.#cut) this.#follow(this.#cut, { before, event, after });
  }

  /** `state` is the one after the last event that was given. */
  event(state: SessionState): NewEvent<RewindEvents> {
    const already = new Set(rewoundRunsIn(state));
    const runs = this.#runs.filter((id) => !already.has(id));
    const conversation = this.#cut && this.#restoration(this.#cut, state);
    return { type: "session.rewound", run: "", runs, writes: this.#writes.list(), conversation };
  }

  /** Sorts what one event has added to the history into what stays and what goes. */
  #follow(cut: Cut, step: Step): void {
    const { before, event, after } = step;
    if (event.type === "session.rewound") {
      for (const notice of after.conversation.notices)
        if (!before.conversation.notices.includes(notice)) cut.outdated.add(notice.message);
      return;
    }
    const isRewound = this.#rewound.runs.has(event.run);
    if (event.type === "tool.withdrawn" && !isRewound && this.#rewound.runs.has(before.conversation.speaker ?? ""))
      cut.withdrawn.push({ call: event.call, tool: event.tool });
    const from = after.seq === cut.since ? cut.start : before;
    const waiting = new Set(before.conversation.notices.map(({ message }) => message));
    for (const message of addedBy(step, from.conversation.history.length)) {
      // Results and notices can enter the history in another run's turn, so they go by their calls.
      const goesByCall = message.role === "tool" || waiting.has(message) || callOfNotice(message) !== undefined;
      if (goesByCall ? this.#stays(cut, message) : !isRewound) cut.kept.push(message);
      else for (const part of message.content) if (part.type === "call") this.#rewound.calls.add(part.id);
    }
  }

  /** Whether a result or a notice is about something that is not rewound. */
  #stays({ outdated }: Cut, message: Message): boolean {
    const call = message.role === "tool" ? message.content[0]?.callId : callOfNotice(message);
    return !outdated.has(message) && !this.#rewound.calls.has(call ?? "");
  }

  #restoration(cut: Cut, { conversation, innerReads = [] }: InnerReadState): Restoration {
    const start: Conversation & Pick<Restoration, "distilled"> = cut.start.conversation;
    const [earlier, now] = [itemsOf(start.history), itemsOf(conversation.history)];
    const differsAt = earlier.findIndex((message, at) => message !== now[at]);
    const keeps = differsAt === -1 ? earlier.length : differsAt;
    const { count, head, summary } = compactedIn(start);
    const { calls } = this.#rewound;
    return {
      since: cut.since,
      keeps,
      messages: [...earlier.slice(keeps), ...cut.kept],
      keepsNotices: conversation.notices.flatMap(({ message }, at) => (this.#stays(cut, message) ? at : [])),
      withdrawn: cut.withdrawn,
      keepsReads: innerReads.filter((read) => cut.start.innerReads?.includes(read)).length,
      deniedCalls: conversation.writes.flatMap(({ call, status }) =>
        status === "denied" && calls.has(call) ? call : [],
      ),
      opening: start.opening,
      compacted: { count, head, summary },
      distilled: start.distilled,
    };
  }
}

/**
 * The messages that an event has added to the end of the session's history, which had `length` before it. Recalled
 * memories and a reply that a guard refused are left out: they served only the step that they came in.
 */
function addedBy({ before, event, after }: Step, length: number): Message[] {
  if (event.type === "memory.recalled" || (event.type === "model.replied" && isCorrection(event.problem))) return [];
  const run = findRun(before, event.run);
  // These two first add the results that are waiting, and then rewrite the history.
  const rewrites =
    event.type === "context.compacted" || (event.type === "context.omitted" && event.code === attachmentBudgetCode);
  const { history } = (rewrites && run && !run.parent ? readyToSend(before, run) : after).conversation;
  return history.shared.slice(length, history.length);
}
