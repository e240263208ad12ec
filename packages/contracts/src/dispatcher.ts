/** Wakes sessions, and holds no run state. It is a hint: a lost wake-up waits for the sweep, and an extra one does nothing. */
export interface Dispatcher {
  /** `onWake` resolves once the session has been dealt with. Returns the function that stops the wake-ups. */
  listen(onWake: (session: string) => Promise<void>): () => void | Promise<void>;
  /** `at` is in Unix milliseconds, and may have passed. It may replace the session's earlier wake-up. */
  wake(session: string, at: number): void | Promise<void>;
}
