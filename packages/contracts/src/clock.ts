/** The source of time and timers for orchestration. Tests pass a fake clock, which moves only when they advance it. */
export interface Clock {
  /** In Unix milliseconds. */
  now(): number;
  /**
   * Calls `callback` once, in about `ms`, and returns a function that cancels that. A very long wait may end early.
   * With `keepsAlive: false`, the process may exit while it waits.
   */
  after(ms: number, callback: () => void, options?: { keepsAlive?: boolean }): () => void;
}
