import { type Clock, type ExecutionResult, type ToolTask, textPart } from "@agent/contracts";
import type { Draft } from "../journal/draft.ts";
import type { CallResult } from "../journal/events.ts";
import { findDoubt, isUnfinished } from "../machine/state.ts";
import { callResult } from "./call-result.ts";

/** How far ahead an attempt is vouched for: as long as it has lingered, within these. If its process dies, that runs out. */
export const shortestVouchMs = 3000;
const longestVouchMs = 60_000;

/** Appends to the task's session without a lease. Never rejects. */
type Append = (task: ToolTask, plan: (draft: Draft) => void) => Promise<void>;

/**
 * The writes still running in this process that no driver waits for, after a timeout or a lost lease.
 * Each keeps saying so in its journal, so that no process retries it meanwhile, and its end is always recorded.
 */
export class Stragglers {
  readonly #clock: Clock;
  readonly #append: Append;
  readonly #timers = new Map<string, () => void>();
  #beingRecorded = 0;
  #onEmpty: (() => void) | undefined;

  constructor(clock: Clock, append: Append) {
    this.#clock = clock;
    this.#append = append;
  }

  has(idempotencyKey: string): boolean {
    return this.#timers.has(idempotencyKey);
  }

  add(task: ToolTask): void {
    const key = task.input.idempotencyKey;
    const since = this.#clock.now();
    const vouch = (): void => {
      const ms = Math.min(Math.max(shortestVouchMs, this.#clock.now() - since), longestVouchMs);
      this.#timers.set(key, this.#clock.after(ms / 3, vouch, { keepsAlive: false }));
      void this.#append(task, (draft) => this.has(key) && linger(draft, task, ms));
    };
    if (!this.has(key)) this.#timers.set(key, this.#clock.after(shortestVouchMs / 3, vouch, { keepsAlive: false }));
  }

  async end(task: ToolTask, result: ExecutionResult): Promise<void> {
    this.#timers.get(task.input.idempotencyKey)?.();
    this.#timers.delete(task.input.idempotencyKey);
    const known = knownResult(task, result);
    this.#beingRecorded++;
    await this.#append(task, (draft) =>
      known ? late(draft, task, known, result.usage.durationMs) : linger(draft, task, 0),
    );
    if (this.#timers.size + --this.#beingRecorded === 0) this.#onEmpty?.();
  }

  /** Resolves once the last has ended, which may be never. Undefined if there are none. */
  ended(): Promise<void> | undefined {
    if (this.#timers.size + this.#beingRecorded === 0) return undefined;
    return new Promise((resolve) => {
      this.#onEmpty = resolve;
    });
  }
}

/** Undefined if the outcome is as unknown as before. */
function knownResult(task: ToolTask, result: ExecutionResult): CallResult | undefined {
  if (result.status !== "success")
    return result.error.noEffect ? callResult(task, [textPart(result.error.message)], true) : undefined;
  return result.output.type === "result" ? callResult(task, result.output.content) : undefined;
}

function linger(draft: Draft, { input: { idempotencyKey: key }, attempt }: ToolTask, ms: number): void {
  const doubt = findDoubt(draft.state, key);
  if (doubt?.attempt === attempt)
    draft.add({ type: "tool.lingering", run: doubt.run, key, attempt, until: draft.now + ms });
}

function late(draft: Draft, task: ToolTask, result: CallResult, durationMs: number): void {
  const { idempotencyKey: key, callId, tool } = task.input;
  // The model may have asked for it again, and then the result is that call's.
  const doubt = findDoubt(draft.state, key);
  let about = { run: doubt?.run ?? task.contextRef.runId, call: doubt?.call ?? callId };
  for (const run of doubt ? [] : [...draft.state.runs, ...draft.state.children]) {
    const call = run.calls.find((other) => other.idempotencyKey === key && isUnfinished(other));
    if (call) about = { run: run.id, call: call.id };
  }
  draft.add({ type: "tool.late", ...about, tool, key, attempt: task.attempt, result, durationMs });
}
