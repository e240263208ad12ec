import { type CallNode, textOf } from "@agent/contracts";
import type { JournalEvent } from "../../machine/features.ts";

/** How a tool call went. `hasTimedOut` is set if any attempt did, however the call ended. */
export type CallOutcome = { status: CallNode["status"]; hasTimedOut: boolean; durationMs?: number };

/** `setback` is how the latest attempt ended, if that gave the call no result, and `durationMs` how long it had run. */
type Attempts = { startedAt?: number; setback?: "error" | "unknown"; durationMs?: number; hasTimedOut: boolean };

/** A call's result has no error code, so only its words tell that the last attempt timed out. */
const timeoutResult = /^\S+ did not finish in \d+ ms\./;

/**
 * Follows the attempts of a session's tool calls. A run's tree says only how a call stands now, which hides a timeout
 * that was settled later, and an attempt that ended the run without giving a result.
 */
export class CallAttempts {
  readonly #calls = new Map<string, Attempts>();

  onEvent(event: JournalEvent): void {
    switch (event.type) {
      case "tool.started":
        Object.assign(this.#of(event.call), { startedAt: event.at, setback: undefined });
        return;
      case "tool.failed":
      case "tool.doubted": {
        const call = this.#of(event.call);
        call.setback = event.type === "tool.failed" ? "error" : "unknown";
        call.hasTimedOut ||= event.error.code === "timeout" && call.startedAt !== undefined;
        if (call.startedAt !== undefined) call.durationMs = Math.max(0, event.at - call.startedAt);
        return;
      }
      case "interrupt.opened":
        // After a crash, this is the first event to say that a write's outcome is unknown.
        if (event.interrupt.kind === "unknown-outcome") this.#of(event.call).setback = "unknown";
        return;
      case "tool.held":
      case "tool.finished": {
        const call = this.#of(event.call);
        const { isError, content } = event.result;
        call.hasTimedOut ||= isError && call.startedAt !== undefined && timeoutResult.test(textOf(content));
      }
    }
  }

  outcomeOf({ callId, status, attempts, durationMs }: CallNode): CallOutcome {
    const call = this.#of(callId);
    return {
      status: status === "ok" || status === "error" ? status : (call.setback ?? status),
      hasTimedOut: call.hasTimedOut,
      // A result that a person or `reconcile` gave took no time, but the attempt before it did.
      durationMs: attempts > 0 ? durationMs || (call.durationMs ?? durationMs) : undefined,
    };
  }

  #of(id: string): Attempts {
    const call = this.#calls.get(id) ?? { hasTimedOut: false };
    this.#calls.set(id, call);
    return call;
  }
}
