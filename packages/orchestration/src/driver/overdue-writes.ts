import type { Clock, ExecutionResult, ToolTask } from "@agent/contracts";
import { afterOverdue, shortestHeartbeatMs, stillRunning } from "../features/unknown-outcomes/results.ts";
import type { Draft } from "../journal/draft.ts";
import type { AnyEvent } from "../machine/features.ts";

/**
 * Each heartbeat says that the write will run for as long again as it has been overdue, but for no longer than this.
 */
const longestHeartbeatMs = 60_000;

/** Appends these events to the task's session, without a lease. Never rejects. */
type Append = (task: ToolTask, events: (draft: Draft) => AnyEvent[]) => Promise<void>;

/**
 * The writes still running in this process that no driver waits for, after a timeout or a lost lease. Each sends
 * heartbeats to its journal, so that no process retries it meanwhile, and its end is always recorded. If this process
 * dies, the last heartbeat runs out.
 */
export class OverdueWrites {
  readonly #clock: Clock;
  readonly #append: Append;
  /** By idempotency key, the function that cancels each write's next heartbeat. */
  readonly #heartbeats = new Map<string, () => void>();
  #beingRecorded = 0;
  #onEmpty: (() => void) | undefined;

  constructor(clock: Clock, append: Append) {
    this.#clock = clock;
    this.#append = append;
  }

  has(idempotencyKey: string): boolean {
    return this.#heartbeats.has(idempotencyKey);
  }

  add(task: ToolTask): void {
    const key = task.input.idempotencyKey;
    const since = this.#clock.now();
    const beatWithin = (ms: number): void =>
      void this.#heartbeats.set(key, this.#clock.after(ms / 3, beat, { keepsAlive: false }));
    const beat = (): void => {
      const ms = Math.min(Math.max(shortestHeartbeatMs, this.#clock.now() - since), longestHeartbeatMs);
      beatWithin(ms);
      void this.#append(task, ({ state, now }) => (this.has(key) ? stillRunning(state, task, now + ms) : []));
    };
    if (!this.has(key)) beatWithin(shortestHeartbeatMs);
  }

  /** Stops the write's heartbeats, and records its result. */
  async end(task: ToolTask, result: ExecutionResult): Promise<void> {
    this.#heartbeats.get(task.input.idempotencyKey)?.();
    this.#heartbeats.delete(task.input.idempotencyKey);
    this.#beingRecorded++;
    await this.#append(task, ({ state, now }) => afterOverdue(state, task, result, now));
    if (this.#heartbeats.size + --this.#beingRecorded === 0) this.#onEmpty?.();
  }

  /** Resolves once the last write has ended and been recorded, which may be never. Undefined if there are none. */
  ended(): Promise<void> | undefined {
    if (this.#heartbeats.size + this.#beingRecorded === 0) return undefined;
    return new Promise((resolve) => {
      this.#onEmpty = resolve;
    });
  }
}
