import { isBelayError, messageOf } from "@agent/contracts";
import { isDamage } from "../journal/damage.ts";
import { isOutage } from "../journal/store-failure.ts";
import type { EngineContext } from "./context.ts";

/** A session that has failed twice is left alone for the shorter time, which doubles with each further failure. */
const [shortestRestMs, longestRestMs] = [2_000, 60_000];
const mostRemembered = 10_000;

type Fault = { error: string; times: number; at: number };

/**
 * The sessions that could not be loaded or driven for a reason of their own, such as a damaged event. Each is named in
 * the log once, and is woken less and less often. An outage of the store is no session's own fault.
 */
export class SessionFaults {
  readonly #context: EngineContext;
  readonly #faults = new Map<string, Fault>();

  constructor(context: EngineContext) {
    this.#context = context;
  }

  report(message: string, cause: unknown, about: { session: string; traceId?: string }): void {
    if (isOutage(cause)) {
      this.#context.outages.note(about.session, cause);
      return;
    }
    const error = messageOf(cause);
    const last = this.#faults.get(about.session);
    if (last?.error !== error) this.#context.report(message, { ...about, error });
    this.forget(about.session);
    if (isBelayError(cause) && !isUnreadable(cause)) return;
    this.#faults.set(about.session, { error, times: (last?.times ?? 0) + 1, at: this.#context.clock.now() });
    const [oldest] = this.#faults.keys();
    if (oldest !== undefined && this.#faults.size > mostRemembered) this.forget(oldest);
  }

  /** Whether it is too soon to wake the session again. */
  isResting(session: string): boolean {
    const fault = this.#faults.get(session);
    if (!fault || fault.times < 2) return false;
    const restMs = Math.min(shortestRestMs * 2 ** (fault.times - 2), longestRestMs);
    return Math.abs(this.#context.clock.now() - fault.at) < restMs;
  }

  forget(session: string): void {
    this.#faults.delete(session);
  }
}

/** Whether the error says that this version of Belay cannot read what the session has stored. */
export function isUnreadable(error: unknown): boolean {
  return isDamage(error) || (isBelayError(error) && error.code === "newer_format");
}
