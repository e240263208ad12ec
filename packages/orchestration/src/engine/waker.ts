import type { Scope } from "@agent/contracts/sharing";
import type { Semaphore } from "../driver/semaphore.ts";
import type { EngineContext } from "./context.ts";
import type { Sessions } from "./sessions.ts";

/** `foreign` means that this process cannot drive the session. */
type WakeResult = Awaited<ReturnType<Sessions["wake"]>>;

/** A wake-up. `begun` resolves once its turn has come, and `ended` once the session has been dealt with. */
export type Waking = { isWaiting: boolean; begun: Promise<void>; ended: Promise<WakeResult> };

/**
 * Wakes sessions for the dispatcher and the sweep: no more at once than can be driven, and fairly among scopes. A
 * session's journal is read only when its turn has come, so one that waits here takes almost no memory.
 */
export class Waker {
  readonly #context: EngineContext;
  readonly #sessions: Sessions;
  readonly #turns: Semaphore;
  /** The sessions that wait for their turn, each with the function that ends its wait. */
  readonly #waiting = new Map<string, () => void>();
  #dispatched = 0;
  #isStopped = false;

  constructor(context: EngineContext, sessions: Sessions) {
    this.#context = context;
    this.#sessions = sessions;
    this.#turns = context.slots.wakeUps;
  }

  /** How many of the dispatcher's wake-ups are waiting or under way. */
  get dispatched(): number {
    return this.#dispatched;
  }

  /**
   * Takes a wake-up from the dispatcher. A queue hands over only so many at once, so when scopes are in use this
   * resolves at once for a session that must wait. Otherwise one scope's wake-ups would keep all others in the queue.
   * If this process stops before the session's turn, the sweep finds the session.
   */
  async onWakeUp(session: string, given: Scope): Promise<void> {
    const { slots } = this.#context;
    const scope = given ?? (slots.isShared ? await this.#scopeOf(session) : undefined);
    const waking = this.wake(session, scope);
    if (!waking) return;
    this.#dispatched++;
    const ended = waking.ended.then(() => void this.#dispatched--);
    if (!waking.isWaiting || !slots.isShared) await ended;
  }

  /** Whether this process is driving the session, or has it waiting for its turn. */
  isSeenTo(session: string): boolean {
    return this.#waiting.has(session) || this.#sessions.isAdvancing(session);
  }

  /** Wakes the session when its turn comes. Returns undefined if it is already being seen to. Nothing rejects. */
  wake(session: string, scope: Scope): Waking | undefined {
    if (this.#isStopped || this.isSeenTo(session)) return undefined;
    let begin = (): void => {};
    const begun = new Promise<void>((resolve) => {
      begin = resolve;
    });
    const turn = this.#turns.take(begin, scope);
    if (turn.granted) begin();
    else this.#waiting.set(session, begin);
    const ended = begun
      .then(() => {
        this.#waiting.delete(session);
        return this.#isStopped ? "done" : this.#sessions.wake(session);
      })
      .finally(turn.release);
    return { isWaiting: !turn.granted, begun, ended };
  }

  /** Drops the wake-ups that are waiting. Their sessions are still due in the store. */
  stop(): void {
    this.#isStopped = true;
    for (const begin of this.#waiting.values()) begin();
  }

  /** For a dispatcher that does not pass scopes on. If the store fails, the wake-up itself reports that. */
  async #scopeOf(session: string): Promise<Scope> {
    const [latest] = await this.#context.store.runs({ session, limit: 1 }).catch(() => []);
    return latest?.scope;
  }
}
