import type { Clock, ExecutionResult, Store, ToolTask } from "@agent/contracts";
import { heartbeat, isQuiet } from "../features/unknown-outcomes/heartbeats.ts";
import { afterOverdue } from "../features/unknown-outcomes/results.ts";
import type { Draft } from "../journal/draft.ts";
import type { AnyEvent } from "../machine/features.ts";
import type { StoreOutages } from "./store-outages.ts";

/** How often a write's journal is looked at. A heartbeat is good for three times as long at the least. */
const lookEveryMs = 1000;

/** Tries to append to a task's session, without a lease. After an `outage` it can be called again. Never rejects. */
export type LateAppend = () => Promise<"done" | "outage" | "failed">;

type Parts = {
  clock: Clock;
  store: Pick<Store, "head">;
  outages: StoreOutages;
  lateAppend(task: ToolTask, events: (draft: Draft) => AnyEvent[]): LateAppend;
};

/**
 * The writes still running in this process that no driver waits for, after a timeout or a lost lease. Each sends
 * heartbeats to its journal whenever a retry depends on them, so that no process retries it meanwhile. Its end is
 * always recorded, after any outage of the store. If this process dies, the heartbeats stop.
 */
export class OverdueWrites {
  readonly #parts: Parts;
  /** By idempotency key, the function that stops each write's heartbeats. */
  readonly #running = new Map<string, () => void>();
  #beingRecorded = 0;
  #onEmpty: (() => void) | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  has(idempotencyKey: string): boolean {
    return this.#running.has(idempotencyKey);
  }

  add(task: ToolTask): void {
    const key = task.input.idempotencyKey;
    if (!this.has(key)) this.#running.set(key, this.#startHeartbeats(task));
  }

  /**
   * Stops the write's heartbeats, and records its result. Resolves after the first try. If the store is failing, the
   * tries go on, and keep the process alive unless the engine has closed.
   */
  end(task: ToolTask, result: ExecutionResult): Promise<void> {
    const { clock, outages, lateAppend } = this.#parts;
    this.#running.get(task.input.idempotencyKey)?.();
    this.#running.delete(task.input.idempotencyKey);
    this.#beingRecorded++;
    const append = lateAppend(task, ({ state, now }) => afterOverdue(state, task, result, now));
    const record = async (): Promise<void> => {
      if ((await append()) === "outage") clock.after(lookEveryMs, record, { keepsAlive: !outages.isClosing });
      else if (this.#running.size + --this.#beingRecorded === 0) this.#onEmpty?.();
    };
    return record();
  }

  /** Resolves once the last write has ended and been recorded, which may be never. Undefined if there are none. */
  ended(): Promise<void> | undefined {
    if (this.#running.size + this.#beingRecorded === 0) return undefined;
    return new Promise((resolve) => {
      this.#onEmpty = resolve;
    });
  }

  /** Returns the function that stops them. */
  #startHeartbeats(task: ToolTask): () => void {
    const { clock, store, lateAppend } = this.#parts;
    let isRunning = true;
    /** The journal's length when it last needed no heartbeats. It is not loaded again until that has changed. */
    let quietAt: number | undefined;
    const look = async (): Promise<void> => {
      const seq = await store.head(task.contextRef.session).then(
        (head) => head?.seq ?? 0,
        () => quietAt,
      );
      if (seq !== quietAt) {
        let needsMore = false;
        const result = await lateAppend(task, ({ state, now }) => {
          needsMore = !isQuiet(state, task);
          return isRunning ? heartbeat(state, task, now) : [];
        })();
        quietAt = result === "outage" || (result === "done" && needsMore) ? undefined : seq;
      }
      if (isRunning) cancel = clock.after(lookEveryMs, look, { keepsAlive: false });
    };
    let cancel = clock.after(lookEveryMs, look, { keepsAlive: false });
    return () => {
      isRunning = false;
      cancel();
    };
  }
}
