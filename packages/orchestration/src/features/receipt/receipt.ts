import { isSameJson, type RunAction } from "@agent/contracts";
import type { CallEvents, CoreEvents, NewEvent } from "../../core/events.ts";
import { grouped, keyedBy, listOf, noItems, type Paged, paged, plusItem } from "../../core/paged.ts";
import type { Run } from "../../core/state.ts";
import type { GuardEvents } from "../guards/guards.ts";
import { alreadyPendingResult } from "../pending-calls/repeats.ts";
import type { WithdrawalEvents } from "../pending-calls/withdraw.ts";
import type { UnknownOutcomeEvents } from "../unknown-outcomes/state.ts";

// A receipt lists the calls of a run and its children that are not reads, and what became of each. It is built from the
// events alone, so the machine and a reader who folds no state get the same one.

/** One call in a receipt. The fields beyond `RunAction` are needed to understand later events. */
export type ReceiptLine = RunAction & {
  run: string;
  /** Absent while the call only holds its place in a reply: it is not yet known to be more than a read. */
  identity?: string[];
  /** How many of its attempts may have taken effect. */
  unsettled: number;
  /** The id of the interrupt that last asked about it. */
  interrupt?: string;
  /** The call's run has ended, so the call will not run unless that run is resumed. */
  isStopped?: boolean;
  /** A person or `reconcile` said that an attempt did not happen. A late result could still overturn that. */
  isRuledOut?: boolean;
};

export type Receipt = Paged<ReceiptLine>;

export type ReceiptRun = Run & { receipt?: Receipt };

type ReceiptEvent = NewEvent<CoreEvents & UnknownOutcomeEvents & GuardEvents & WithdrawalEvents>;

function canChangeReceipt(event: { type: string }): event is ReceiptEvent {
  return /^(tool\.|step\.|interrupt\.(opened|answered|closed)|model\.replied|run\.(recovered|finished))/.test(
    event.type,
  );
}

export const emptyReceipt: Receipt = noItems;

const byCall = keyedBy<ReceiptLine>(({ callId }) => callId);
const byInterrupt = grouped<ReceiptLine>(({ interrupt }) => interrupt);
const openByRun = grouped<ReceiptLine>(({ run, status }) =>
  status === "pending" || status === "unknown" ? run : undefined,
);

export function actionsIn(receipt: Receipt = emptyReceipt): RunAction[] {
  return listOf(receipt)
    .filter(({ identity }) => identity)
    .map(({ callId, tool, input, status }) => ({ callId, tool, input, status }));
}

/** Whether an answer or a late result can change the receipt even while its run is at rest. */
export function canStillChange(receipt: Receipt = emptyReceipt): boolean {
  return listOf(receipt).some(({ status, isRuledOut }) => status === "unknown" || (isRuledOut && status !== "done"));
}

/** The receipt after an event of its run or of a descendant. It is the same object if the event changes nothing. */
export function receiptAfter(receipt: Receipt, event: { type: string }): Receipt {
  if (!canChangeReceipt(event)) return receipt;
  if (event.type === "model.replied") return withPlaces(receipt, event);
  if (event.type === "tool.prepared" || event.type === "step.reached") return withPrepared(receipt, event);
  if (receipt.pages.length === 0) return receipt;
  if (event.type === "run.recovered" || event.type === "run.finished") {
    const open = openByRun(receipt, event.run);
    return open.reduce((next, { callId }) => byCall.change(next, callId, (line) => interrupted(line, event)), receipt);
  }
  const line = lineFor(receipt, event);
  if (!line || line.status === "done") return receipt;
  if (event.type === "tool.finished" && isDuplicate(event)) return byCall.remove(receipt, line.callId);
  const next = byCall.change(receipt, line.callId, () => ({ ...line, ...changeOf(line, event) }));
  return event.type === "tool.doubted" && event.reason === "repeated" ? withoutEarlierTry(next, line) : next;
}

/** Whether the call only repeated an earlier one and never ran. The earlier call's line then stands for both. */
function isDuplicate({ mark, result }: CallEvents["tool.finished"]): boolean {
  return mark === "reused" || isSameJson(result, alreadyPendingResult);
}

/** The line of the call that the event is about. */
function lineFor(receipt: Receipt, event: ReceiptEvent): ReceiptLine | undefined {
  if ("call" in event) return byCall.find(receipt, event.call);
  return "interrupt" in event ? byInterrupt(receipt, event.interrupt).at(-1) : undefined;
}

/**
 * Reserves a line for each call of a reply. The calls are prepared side by side, but must be listed in the model's
 * order.
 */
function withPlaces(receipt: Receipt, { run, content }: NewEvent<Pick<CoreEvents, "model.replied">>): Receipt {
  const calls = content.filter((part) => part.type === "call");
  if (calls.length < 2) return receipt;
  return calls.reduce((next, { id, name }) => plusItem(next, newLine(run, id, name)), receipt);
}

function withPrepared(receipt: Receipt, event: NewEvent<Pick<CoreEvents, "tool.prepared" | "step.reached">>): Receipt {
  const { effect, input, identity } = event.prepared;
  // A step is reached only once, so it has no line yet.
  const known = event.type === "step.reached" ? undefined : lineFor(receipt, event);
  if (effect === "read") return known ? byCall.remove(receipt, event.call) : receipt;
  const earlier = known ?? newLine(event.run, event.call, event.tool);
  const line: ReceiptLine = { ...earlier, input, identity, status: "pending", isStopped: false };
  return known ? byCall.change(receipt, event.call, () => line) : plusItem(receipt, line);
}

function newLine(run: string, callId: string, tool: string): ReceiptLine {
  return { callId, tool, input: null, status: "pending", run, unsettled: 0 };
}

/** The line of a call that was still open when its process died, or when its run ended. */
function interrupted(
  line: ReceiptLine,
  event: NewEvent<Pick<CoreEvents, "run.recovered" | "run.finished">>,
): ReceiptLine {
  if (event.type === "run.recovered") return line.unsettled > 0 ? { ...line, status: "unknown" } : line;
  const neverRan = event.ending.status === "cancelled" ? "denied" : "failed";
  return { ...line, isStopped: true, status: line.unsettled > 0 ? "unknown" : neverRan };
}

/**
 * Removes the line of the earlier call that this one repeats. The two share an idempotency key, so they are one action.
 */
function withoutEarlierTry(receipt: Receipt, { callId, identity = [] }: ReceiptLine): Receipt {
  return paged(
    listOf(receipt).filter(
      (line) =>
        line.callId === callId || line.status !== "unknown" || !line.identity?.some((one) => identity.includes(one)),
    ),
  );
}

/** How an event changes the line of the call that it is about. */
function changeOf(line: ReceiptLine, event: ReceiptEvent): Partial<ReceiptLine> | undefined {
  const oneFewer = Math.max(0, line.unsettled - 1);
  const notHappened = { status: line.isStopped ? "failed" : "pending", unsettled: 0, isRuledOut: true } as const;
  const refused = { status: line.unsettled > 0 ? "unknown" : "denied" } as const;
  switch (event.type) {
    case "tool.started":
      return { status: "pending", unsettled: line.unsettled + 1, isStopped: false };
    case "tool.failed":
      return event.error.noEffect ? { unsettled: oneFewer } : undefined;
    case "tool.doubted":
      return { status: "unknown", unsettled: 1 };
    case "tool.held":
      return { status: "done" };
    case "tool.finished":
    case "tool.late": {
      if (!event.result.isError) return { status: "done" };
      // An error settles its own attempt at most, and an earlier one may have taken effect.
      const mark = event.type === "tool.finished" ? event.mark : undefined;
      const unsettled = mark ? line.unsettled : oneFewer;
      return { status: unsettled > 0 ? "unknown" : "failed", unsettled };
    }
    case "tool.reconciled": {
      const { finding } = event;
      if (finding.happened) return { status: "done" };
      return finding.happened === false && finding.againAt === undefined && !finding.running ? notHappened : undefined;
    }
    case "tool.withdrawn":
      return refused;
    case "interrupt.opened":
      if (event.interrupt.kind === "unknown-outcome")
        return { interrupt: event.interrupt.id, status: "unknown", unsettled: Math.max(1, line.unsettled) };
      return { interrupt: event.interrupt.id, ...(event.interrupt.kind === "approval" && { status: "pending" }) };
    case "interrupt.closed":
      return event.reason === "expired" ? refused : undefined;
    case "interrupt.answered":
      if (event.answer.type === "deny") return refused;
      if (event.answer.type === "happened") return { status: "done" };
      if (event.answer.type === "not-happened") return notHappened;
      return event.edited && { input: event.edited.input };
    default:
      return undefined;
  }
}
