import { copyJson, type Message, type Store } from "@agent/contracts";
import { conversationOf, readyToSend, takeTurn } from "../core/conversation.ts";
import { itemsOf } from "../core/history.ts";
import { findRun, runOf } from "../core/lookups.ts";
import { isCorrection } from "../core/model-calls.ts";
import { mapInSlices } from "../core/slices.ts";
import { emptySession } from "../core/state.ts";
import { compactedIn } from "../features/compaction/compaction.ts";
import type { GuardedState } from "../features/guards/guards.ts";
import type { OmissionState } from "../features/refusals/omit.ts";
import { attachmentBudgetCode } from "../features/refusals/pieces.ts";
import { type RewoundSpan, rewoundSpansIn } from "../features/rewind/rewind.ts";
import { applyStored } from "../journal/journal.ts";
import { readEvents } from "../journal/pages.ts";

/** Of the first `before` messages, the newest that fit in `longest` characters, and always at least one. */
export type HistoryBounds = { before?: number; longest?: number };

/** `first` is how many messages come before these. */
export type HistoryPage = { messages: Message[]; first: number };

/**
 * The session's messages since it was last cleared, without those that have been rewound. The state has them unless the
 * history has been compacted, holds a refused reply, or has notes in place of what a vendor refused. In those cases the
 * whole journal is folded again.
 */
export async function historyPage(
  store: Store,
  session: string,
  latest: GuardedState & OmissionState,
  bounds: HistoryBounds,
): Promise<HistoryPage> {
  let newest = new Newest(bounds);
  const isWhole = compactedIn(latest.conversation).count === 0 && !latest.hasRefusedReply && !latest.hasOmissions;
  if (isWhole) return (await newest.add(conversationOf(latest))).page();

  let state = emptySession;
  /** How many messages at the start of the state's history have been dealt with. */
  let taken = 0;
  /** Where that history has a reply that a guard refused, or the correction that followed. Readers see neither. */
  const refused = new Set<number>();
  const take = async (history: readonly Message[], kept: number): Promise<void> => {
    await newest.add(history.filter((_, at) => at >= taken && !refused.has(at)));
    taken = kept;
    refused.clear();
  };
  const spans = new Map(rewoundSpansIn(latest).map((span) => [span.since, span]));
  let rewound: RewoundSpan | undefined;
  await readEvents(store, session, { until: latest.seq }, (text, seq) => {
    const before = state;
    const { state: next, event } = applyStored(before, text, session);
    state = next;
    if (rewound && seq <= rewound.until) return undefined;
    rewound = spans.get(seq);
    if (rewound) {
      // The history starts with these same messages once the rewind has restored it.
      const { history } = takeTurn(before, event.run).conversation;
      return take(itemsOf(history), history.length);
    }
    if (event.type === "session.cleared") {
      [newest, taken] = [new Newest(bounds), 0];
      refused.clear();
    }
    if (event.type === "model.replied" && isCorrection(event.problem))
      for (let at = before.conversation.history.length; at < next.conversation.history.length; at++) refused.add(at);
    if (event.type === "context.compacted" && !findRun(before, event.run)?.parent) {
      const { history } = readyToSend(before, runOf(before, event.run)).conversation;
      return take(itemsOf(history), next.conversation.history.length);
    }
    if (event.type !== "context.omitted") return undefined;
    const run = findRun(before, event.run);
    const closesStep = event.code === attachmentBudgetCode && run && !run.parent;
    const { history } = (closesStep ? readyToSend(before, run) : before).conversation;
    return take(itemsOf(history), history.length);
  });
  await take(conversationOf(state), 0);
  return newest.page();
}

/** Is given messages in order, and holds only those within its bounds. */
class Newest {
  readonly #bounds: HistoryBounds;
  readonly #held = new Map<number, { message: Message; length: number }>();
  #first = 0;
  #length = 0;

  constructor(bounds: HistoryBounds) {
    this.#bounds = bounds;
  }

  async add(messages: readonly Message[]): Promise<this> {
    const { before = Infinity, longest } = this.#bounds;
    await mapInSlices(messages.slice(0, before - this.#first - this.#held.size), (message) => {
      const length = longest === undefined ? 0 : JSON.stringify(message).length;
      this.#held.set(this.#first + this.#held.size, { message, length });
      this.#length += length;
      while (this.#length > (longest ?? 0) && this.#held.size > 1) {
        this.#length -= this.#held.get(this.#first)?.length ?? 0;
        this.#held.delete(this.#first++);
      }
    });
    return this;
  }

  async page(): Promise<HistoryPage> {
    return { messages: await mapInSlices(this.#held.values(), ({ message }) => copyJson(message)), first: this.#first };
  }
}
