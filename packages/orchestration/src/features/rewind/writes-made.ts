import { briefInput } from "../../core/conversation.ts";
import type { CallResult, CoreEvents, NewEvent } from "../../core/events.ts";
import { findCall, findRun } from "../../core/lookups.ts";
import type { SessionState } from "../../core/state.ts";
import { answerResult, withheldResult } from "../../core/wording.ts";
import type { GuardEvents } from "../guards/guards.ts";
import { actionsIn, emptyReceipt, receiptAfter } from "../receipt/receipt.ts";
import type { UnknownOutcomeEvents } from "../unknown-outcomes/state.ts";
import { identityAcrossRuns, type RewoundWrite, textOnly } from "./rewound-writes.ts";

export type WriteEvent = NewEvent<CoreEvents & UnknownOutcomeEvents & Pick<GuardEvents, "tool.held">>;

/** Collects the writes of some runs, from the events of those runs and their children given in order. */
export class WritesMade {
  #receipt = emptyReceipt;
  readonly #identities = new Map<string, Pick<RewoundWrite, "identity" | "inputHash">>();
  readonly #results = new Map<string, CallResult>();
  /** The call that each interrupt asks about. */
  readonly #askedAbout = new Map<string, string>();

  /** `after` is the state after the event. */
  onEvent(event: WriteEvent, after: SessionState): void {
    this.#receipt = receiptAfter(this.#receipt, event);
    if (event.type === "interrupt.opened") this.#askedAbout.set(event.interrupt.id, event.call);
    const id = event.type === "interrupt.answered" ? this.#askedAbout.get(event.interrupt) : callIn(event);
    if (id === undefined) return;
    const result = resultIn(event, after);
    if (result && !result.isError && this.#identities.has(id)) this.#results.set(id, textOnly(result));

    const run = findRun(after, event.run);
    const call = findCall(run, id);
    if (!run || !call?.prepared || call.prepared.effect === "read" || call.prepared.action) return;
    // A call that a person has edited is known by both its old arguments and its new ones.
    const { identity, inputHash } = identityAcrossRuns(run, call);
    const earlier = this.#identities.get(id)?.identity ?? [];
    this.#identities.set(id, { identity: [...new Set([...earlier, ...identity])], inputHash });
  }

  /** The calls that took effect or may have, in order. */
  list(): RewoundWrite[] {
    return actionsIn(this.#receipt).flatMap(({ callId: call, tool, input, status }) => {
      const known = this.#identities.get(call);
      if (!known || (status !== "done" && status !== "unknown")) return [];
      const result = status === "done" ? (this.#results.get(call) ?? withheldResult) : undefined;
      return { call, tool, input: briefInput(input), ...known, result };
    });
  }
}

function callIn(event: WriteEvent): string | undefined {
  return "call" in event ? event.call : undefined;
}

/** The result that the event gives a call. A result that a guard has held back is never taken from here. */
function resultIn(event: WriteEvent, after: SessionState): CallResult | undefined {
  if (event.type === "tool.finished" || event.type === "tool.late") return event.result;
  if (event.type === "tool.reconciled") return event.finding.happened ? event.finding.result : undefined;
  if (event.type !== "interrupt.answered" || event.answer.type !== "happened") return undefined;
  return answerResult(findRun(after, event.run), event.answer.output);
}
